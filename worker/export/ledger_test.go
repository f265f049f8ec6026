package export

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func write(t *testing.T, dir string, files map[string]string) string {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func reopen(t *testing.T, dir string) *ledger {
	t.Helper()
	l, err := openLedger(dir)
	if err != nil {
		t.Fatal(err)
	}
	return l
}

func wantFiles(t *testing.T, dir string, want map[string]string) {
	t.Helper()
	got, tree := map[string]string{}, os.DirFS(dir)
	err := fs.WalkDir(tree, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := fs.ReadFile(tree, name)
		got[name] = string(text)
		return err
	})
	if err != nil || !maps.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, err, want)
	}
}

func TestOnlyExportedFilesAreReplacedOrRemoved(t *testing.T) {
	dir := t.TempDir()
	model := filepath.Join(dir, "m")
	replace := func(source string, files map[string]string) error {
		return reopen(t, dir).replace("m", source, write(t, t.TempDir(), files))
	}
	if err := replace("first", map[string]string{"a": "1", "sub/b": "1"}); err != nil {
		t.Fatal(err)
	}
	write(t, model, map[string]string{"notes": "mine"})
	if err := replace("second", map[string]string{"a": "2"}); err != nil {
		t.Fatal(err)
	}
	if err := replace("third", map[string]string{"a": "3", "notes": "3"}); err == nil || !strings.Contains(err.Error(), "is in the way") {
		t.Errorf("replacing the user's file gave %v", err)
	}
	wantFiles(t, model, map[string]string{"a": "2", "notes": "mine"})
	if err := reopen(t, dir).remove("m"); err != nil {
		t.Fatal(err)
	}
	wantFiles(t, model, map[string]string{"notes": "mine"})
}

func TestAPartIsCurrentUntilItsSourceOrAFileChanges(t *testing.T) {
	dir := t.TempDir()
	if err := reopen(t, dir).replace("m", "key", write(t, t.TempDir(), map[string]string{"a": "whole"})); err != nil {
		t.Fatal(err)
	}
	if l := reopen(t, dir); !l.current("m", "key") || l.current("m", "other") {
		t.Error("the source is not told apart")
	}
	write(t, dir, map[string]string{"m/a": "cut"})
	if reopen(t, dir).current("m", "key") {
		t.Error("a changed file counts as current")
	}
}
