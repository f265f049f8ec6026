package store

import (
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// stagingFolder holds files that are still being written. No key can start with a dot.
const stagingFolder = ".staging"

// folder is a store on a file system.
type folder struct{ root string }

func openFolder(dir string) (Store, error) {
	root, err := filepath.Abs(dir)
	if err != nil {
		return nil, fmt.Errorf("store %s: %w", dir, err)
	}
	if info, err := os.Stat(root); err == nil && !info.IsDir() {
		return nil, fmt.Errorf("store %s is a file; give a folder", dir)
	}
	return folder{root}, nil
}

func (f folder) String() string { return f.root }

func (f folder) path(ctx context.Context, name string) (string, error) {
	if err := errors.Join(ctx.Err(), checkName(name)); err != nil {
		return "", err
	}
	return filepath.Join(f.root, filepath.FromSlash(name)), nil
}

func (f folder) Put(ctx context.Context, name, localFile string) error {
	return f.write(ctx, name, os.Rename, func(staged string) error {
		// A link makes a checkpoint of any size cost nothing, but cannot cross file systems.
		if os.Link(localFile, staged) == nil {
			return flush(staged)
		}
		source, err := os.Open(localFile)
		if err != nil {
			return err
		}
		defer source.Close()
		return writeFile(staged, source)
	})
}

func (f folder) Create(ctx context.Context, name string, data []byte) error {
	// Unlike rename, link refuses to replace.
	return f.write(ctx, name, os.Link, func(staged string) error { return writeFile(staged, bytes.NewReader(data)) })
}

func (f folder) Write(ctx context.Context, name string, data []byte) error {
	return f.write(ctx, name, os.Rename, func(staged string) error { return writeFile(staged, bytes.NewReader(data)) })
}

// write has fill make a staged file, and publish give it its name.
func (f folder) write(ctx context.Context, name string, publish func(from, to string) error, fill func(string) error) error {
	target, err := f.path(ctx, name)
	if err != nil {
		return err
	}
	staged, err := f.stage()
	if err != nil {
		return err
	}
	defer os.Remove(staged)
	if err := fill(staged); err != nil {
		return err
	}
	// A concurrent Delete can take an empty parent away between making it and using it.
	for range 100 {
		if err = os.MkdirAll(filepath.Dir(target), 0o777); err == nil {
			if err = publish(staged, target); !errors.Is(err, fs.ErrNotExist) {
				break
			}
		}
	}
	if err != nil {
		return err
	}
	return f.flushParents(target)
}

// stage gives a new path in the staging folder, and clears that of what killed writers left over a day
// ago. Names carry the time because a linked file keeps its own.
func (f folder) stage() (string, error) {
	const stamp = "20060102T15"
	dir, now := filepath.Join(f.root, stagingFolder), time.Now().UTC()
	entries, _ := os.ReadDir(dir) // tidying can wait for the next write
	for _, entry := range entries {
		if entry.Name() < now.Add(-24*time.Hour).Format(stamp) {
			_ = os.Remove(filepath.Join(dir, entry.Name()))
		}
	}
	return filepath.Join(dir, now.Format(stamp)+"-"+rand.Text()), os.MkdirAll(dir, 0o777)
}

// flushParents makes a new name outlast a power cut.
func (f folder) flushParents(target string) error {
	if runtime.GOOS == "windows" { // which cannot sync a folder
		return nil
	}
	for dir := target; dir != f.root; {
		dir = filepath.Dir(dir)
		// A concurrent Delete may have taken the object, and the folder with it.
		if err := flush(dir); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}

func (f folder) Get(ctx context.Context, name string) (io.ReadCloser, error) {
	return f.GetRange(ctx, name, 0, -1)
}

func (f folder) GetRange(ctx context.Context, name string, offset, length int64) (io.ReadCloser, error) {
	path, err := f.path(ctx, name)
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	if length < 0 {
		length = math.MaxInt64
	}
	return struct {
		io.Reader
		io.Closer
	}{io.NewSectionReader(file, offset, length), file}, nil
}

func (f folder) List(ctx context.Context, below string) ([]Object, error) {
	start := "."
	if below != "" {
		start = strings.TrimSuffix(below, "/")
		if err := checkName(start); err != nil {
			return nil, err
		}
	}
	var objects []Object
	err := fs.WalkDir(os.DirFS(f.root), start, func(name string, entry fs.DirEntry, err error) error {
		if name == stagingFolder {
			return fs.SkipDir
		}
		if err == nil && !entry.IsDir() && name != start {
			var info fs.FileInfo
			if info, err = entry.Info(); err == nil {
				objects = append(objects, Object{Name: name, Size: info.Size(), Modified: info.ModTime()})
			}
		}
		if errors.Is(err, fs.ErrNotExist) { // never written, or deleted meanwhile
			err = nil
		}
		return errors.Join(err, ctx.Err())
	})
	if err != nil {
		return nil, fmt.Errorf("list %s: %w", f.root, err)
	}
	slices.SortFunc(objects, sortedByName)
	return objects, nil
}

func (f folder) Delete(ctx context.Context, name string) error {
	path, err := f.path(ctx, name)
	if err != nil {
		return err
	}
	if err := os.Remove(path); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	// Parents go too, up to the first that holds something else.
	for dir := filepath.Dir(path); dir != f.root && os.Remove(dir) == nil; {
		dir = filepath.Dir(dir)
	}
	return nil
}

// writeFile makes a new file, and returns once its content is on the disk.
func writeFile(path string, content io.Reader) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	if _, err = io.Copy(file, content); err == nil {
		err = file.Sync()
	}
	return errors.Join(err, file.Close())
}

func flush(path string) error {
	mode := os.O_RDONLY
	if runtime.GOOS == "windows" { // which syncs only what is open for writing
		mode = os.O_RDWR
	}
	file, err := os.OpenFile(path, mode, 0)
	if err != nil {
		return err
	}
	return errors.Join(file.Sync(), file.Close())
}
