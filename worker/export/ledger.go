package export

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// ledgerFile is where a folder's ledger is kept.
const ledgerFile = ".eventsmith/exported.json"

// ledger lists the files that exports have written in a folder, so that no other is ever replaced
// or removed. Its paths are relative to the folder.
type ledger struct {
	dir string
	// parts is keyed by the path of a file or folder that is replaced as one, such as models/odee.
	parts map[string]part
}

type part struct {
	// Source names the result that the files came from, and is empty while they are being replaced.
	Source string           `json:"source,omitempty"`
	Files  map[string]stamp `json:"files"`
}

// stamp tells whether a file has been changed since it was written.
type stamp struct {
	Size     int64 `json:"size"`
	Modified int64 `json:"modified"`
}

func stampOf(path string) (stamp, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return stamp{}, err
	}
	return stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()}, nil
}

func openLedger(dir string) (*ledger, error) {
	l := &ledger{dir: dir, parts: map[string]part{}}
	text, err := os.ReadFile(l.path(ledgerFile))
	if errors.Is(err, fs.ErrNotExist) {
		return l, nil
	}
	if err == nil {
		err = json.Unmarshal(text, &l.parts)
	}
	if err != nil {
		return nil, fmt.Errorf("read %s: %w; remove it with the results of earlier runs, or choose another --out", l.path(ledgerFile), err)
	}
	for _, p := range l.parts {
		maps.DeleteFunc(p.Files, func(name string, _ stamp) bool { return !filepath.IsLocal(name) })
	}
	return l, nil
}

func (l *ledger) path(name string) string { return filepath.Join(l.dir, name) }

func (l *ledger) save() error {
	text, err := json.Marshal(l.parts)
	if err != nil {
		return err
	}
	file := l.path(ledgerFile)
	if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file+".new", text, 0o666)); err != nil {
		return err
	}
	return os.Rename(file+".new", file)
}

// claim fails if something that no export wrote stands at a path.
func (l *ledger) claim(name string, ours bool) error {
	if _, err := os.Lstat(l.path(name)); err == nil && !ours {
		return inTheWay(l.path(name))
	}
	return nil
}

// current reports whether a part came from this source and is still as it was written.
func (l *ledger) current(name, source string) bool {
	p := l.parts[name]
	for file, written := range p.Files {
		if now, err := stampOf(l.path(file)); err != nil || now != written {
			return false
		}
	}
	return p.Source == source
}

// replace moves the file or folder at staged into place as the named part.
func (l *ledger) replace(name, source, staged string) error {
	files, from := map[string]stamp{}, map[string]string{}
	err := filepath.WalkDir(staged, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file := filepath.Join(name, path[len(staged):])
		_, ours := l.parts[name].Files[file]
		from[file] = path
		files[file], err = stampOf(path)
		return errors.Join(err, l.claim(file, ours))
	})
	if err != nil {
		return err
	}
	if err := l.remove(name); err != nil {
		return err
	}
	// Files are listed before they appear, so that a kill leaves none unaccounted for.
	l.parts[name] = part{Files: files}
	if err := l.save(); err != nil {
		return err
	}
	for file, path := range from {
		if err := errors.Join(os.MkdirAll(filepath.Dir(l.path(file)), 0o777), os.Rename(path, l.path(file))); err != nil {
			return err
		}
	}
	l.parts[name] = part{Source: source, Files: files}
	return l.save()
}

// remove deletes a part's files, and the folders that this leaves empty.
func (l *ledger) remove(name string) error {
	for _, file := range slices.Sorted(maps.Keys(l.parts[name].Files)) {
		if err := os.Remove(l.path(file)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for dir := filepath.Dir(file); dir != "." && os.Remove(l.path(dir)) == nil; {
			dir = filepath.Dir(dir)
		}
	}
	delete(l.parts, name)
	if _, err := os.Lstat(l.path(name)); err == nil {
		// The folder stays for the user's files in it, and may be filled again.
		l.parts[name] = part{}
	}
	return l.save()
}
