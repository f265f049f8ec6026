package folder

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Seal notes in a finished model's Model file the checksums of the files beside it, for Verify.
// Safetensors has none of its own, and nothing else ties weights to their vocabulary and schema.
func Seal(dir string) error {
	file, err := read(dir, Model, new(json.RawMessage))
	if err != nil {
		return err
	}
	entries, err := os.ReadDir(dir)
	if err != nil {
		return err
	}
	file.Files = map[string]string{}
	for _, entry := range entries {
		if name := entry.Name(); name != Model && !entry.IsDir() {
			if file.Files[name], err = checksum(filepath.Join(dir, name)); err != nil {
				return err
			}
		}
	}
	return write(dir, Model, file)
}

// Verify fails if a file of a model is not the one that was sealed.
func Verify(dir string) error {
	file, err := read(dir, Model, new(json.RawMessage))
	if err != nil {
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(file.Files)) {
		path := filepath.Join(dir, filepath.Base(name))
		sum, err := checksum(path)
		if err != nil {
			return fmt.Errorf("%w; copy the whole model folder again", err)
		}
		if sum != file.Files[name] {
			return fmt.Errorf("%s is damaged, cut short or from another model: it has %s, and %s lists %s; copy the whole model folder again",
				path, sum, Model, file.Files[name])
		}
	}
	return nil
}

// checksum guards against accidents only, and so can be one that keeps up with reading.
func checksum(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
	// The limit ends a link to a device, and the buffer fits a core's cache.
	size, err := io.CopyBuffer(sum, io.LimitReader(file, info.Size()), make([]byte, 256<<10))
	return fmt.Sprintf("%d bytes, crc32c %08x", size, sum.Sum32()), err
}
