//go:build cgo && linux

package chaos_test

import (
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/bmatcuk/doublestar/v4"
)

func TestEveryTestThatThePromisesNameExists(t *testing.T) {
	root := os.DirFS("../..")
	page, err := fs.ReadFile(root, "docs/reliability.md")
	must(t, err)
	var sources strings.Builder
	must(t, doublestar.GlobWalk(root, "**/*_test.go", func(path string, _ fs.DirEntry) error {
		source, err := fs.ReadFile(root, path)
		sources.Write(source)
		return err
	}, doublestar.WithNoFollow()))
	names := regexp.MustCompile(`\b(?:Test|Benchmark)[A-Z]\w+`).FindAllString(string(page), -1)
	if len(names) == 0 {
		t.Error("the page names no test")
	}
	for _, name := range names {
		if !strings.Contains(sources.String(), "func "+name+"(") {
			t.Errorf("%s is gone; name the test that holds its promise now", name)
		}
	}
}
