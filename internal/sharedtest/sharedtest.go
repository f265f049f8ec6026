// Package sharedtest finds the public corpora, which tests may use but the repository does not hold.
package sharedtest

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"testing"
)

// Path gives the absolute path of name, such as "data/fewfc/test.json", in the folder "shared"
// beside the repository. It skips the test if there is no such folder, and fails it if the folder
// lacks name.
func Path(t testing.TB, name string) string {
	t.Helper()
	shared := filepath.Join(filepath.Dir(moduleRoot(t)), "shared")
	if _, err := os.Stat(shared); errors.Is(err, fs.ErrNotExist) {
		t.Skipf("needs the public corpora in %s", shared)
	}
	path := filepath.Join(shared, filepath.FromSlash(name))
	if _, err := os.Stat(path); err != nil {
		t.Fatal(err)
	}
	return path
}

// moduleRoot is the nearest folder with a go.mod, from the package under test upwards.
func moduleRoot(t testing.TB) string {
	t.Helper()
	dir, err := os.Getwd()
	if err != nil {
		t.Fatal(err)
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil {
			return dir
		}
	}
	t.Fatal("no go.mod above the working directory; call sharedtest.Path before t.Chdir")
	return ""
}
