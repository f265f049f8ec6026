package upload

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"eventsmith.dev/eventsmith/trainer/corpus"
)

// bundle is the files that one location stands for.
type bundle struct {
	// dir holds the files, whose names are slash-separated.
	dir   string
	names []string
	// under goes before the names in the store, so that reports name the files much as the user did.
	under string
	// entry is what a reader opens in place of the location: a file, a folder or a pattern.
	entry string
}

// dataAt gives the files that reading a corpus from a local path would open.
func dataAt(location string) (bundle, error) {
	location, err := filepath.Abs(location)
	if err != nil {
		return bundle{}, err
	}
	var b bundle
	switch info, statErr := os.Stat(location); {
	case errors.Is(statErr, fs.ErrNotExist) && corpus.IsGlob(location):
		b, err = matching(location)
	case statErr != nil:
		err = statErr
	case info.IsDir():
		b = bundle{dir: location, under: filepath.Base(location), entry: filepath.Base(location) + "/"}
		err = b.addFolder(".")
	default:
		b = bundle{dir: filepath.Dir(location), entry: filepath.Base(location)}
		if b.addFile(b.entry); len(b.names) > 1 { // a text with its annotations, which only a folder brings along
			b.under, b.entry = b.entry, b.entry+"/"
		}
	}
	if err == nil && len(b.names) == 0 {
		err = fmt.Errorf("%s: %w, or holds only hidden files; check the path", location, fs.ErrNotExist)
	}
	return b, err
}

func matching(glob string) (bundle, error) {
	// The part that exists is taken as it is, since a folder's own name may hold brackets.
	b := bundle{dir: filepath.Dir(glob), entry: filepath.Base(glob)}
	for !exists(b.dir) && b.dir != filepath.Dir(b.dir) {
		b.dir, b.entry = filepath.Dir(b.dir), filepath.Base(b.dir)+"/"+b.entry
	}
	names, err := doublestar.Glob(os.DirFS(b.dir), b.entry,
		doublestar.WithNoHidden(), doublestar.WithNoFollow(), doublestar.WithFailOnIOErrors())
	for _, name := range names {
		if info, statErr := os.Stat(b.path(name)); statErr == nil && info.IsDir() {
			err = errors.Join(err, b.addFolder(name))
		} else {
			b.addFile(name)
		}
	}
	slices.Sort(b.names)
	b.names = slices.Compact(b.names)
	return b, err
}

func (b *bundle) path(name string) string { return filepath.Join(b.dir, filepath.FromSlash(name)) }

// addFile adds a file and those that are read along with it.
func (b *bundle) addFile(name string) {
	b.names = append(b.names, name)
	for _, companion := range slices.Compact(slices.Sorted(slices.Values(corpus.Companions(name)))) {
		if companion != name && exists(b.path(companion)) {
			b.names = append(b.names, companion)
		}
	}
}

// addFolder leaves out what the readers never open: hidden files, and links to folders.
func (b *bundle) addFolder(folder string) error {
	return fs.WalkDir(os.DirFS(b.dir), folder, func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		hidden := name != folder && strings.HasPrefix(path.Base(name), ".")
		if hidden && entry.IsDir() {
			return fs.SkipDir
		}
		if hidden || entry.IsDir() {
			return nil
		}
		info, err := os.Stat(b.path(name))
		if err == nil && info.Mode().IsRegular() {
			b.names = append(b.names, name)
		}
		return err
	})
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
