package worker

import (
	"fmt"
	"os"
	"path/filepath"
)

// WriteFused makes a self-contained model folder of a fusion's ModelDir and those of its members,
// which are given by name.
func WriteFused(dir, fusionDir string, memberDirs map[string]string) error {
	for name, member := range memberDirs {
		if err := os.CopyFS(filepath.Join(dir, "members", name), os.DirFS(member)); err != nil {
			return fmt.Errorf("copy member %s: %w", name, err)
		}
	}
	return os.CopyFS(dir, os.DirFS(fusionDir))
}
