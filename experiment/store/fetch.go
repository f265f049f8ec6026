package store

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"

	"golang.org/x/sync/errgroup"
)

// Fetch copies a result's files into localDir, under their full names, replacing files of those names.
// Prefixes choose files as in Manifest.Select. No file appears until all have passed their checksums;
// one that fails or is missing gives ErrDamaged. The copies share nothing with the store.
func Fetch(ctx context.Context, s Store, m Manifest, localDir string, prefixes ...string) error {
	if err := os.MkdirAll(localDir, 0o777); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(localDir, ".fetching-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	staged := func(i int) string { return filepath.Join(staging, strconv.Itoa(i)) }

	files := m.Select(prefixes...)
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(transfers)
	for i, f := range files {
		group.Go(func() error {
			return read(ctx, s, m, f, func(content io.Reader) error { return writeFile(staged(i), content) })
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	for i, f := range files {
		target := filepath.Join(localDir, filepath.FromSlash(f.Name))
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return err
		}
		if err := os.Rename(staged(i), target); err != nil {
			return err
		}
	}
	return nil
}

// ReadFile gives one small file of a result, checked like those of Fetch, or fs.ErrNotExist if the result
// has none of that name.
func ReadFile(ctx context.Context, s Store, m Manifest, name string) ([]byte, error) {
	files := m.Select(name)
	if len(files) != 1 || files[0].Name != name {
		return nil, fmt.Errorf("%s of %s: %w", name, m.Key, fs.ErrNotExist)
	}
	var data []byte
	err := read(ctx, s, m, files[0], func(content io.Reader) (err error) {
		data, err = io.ReadAll(content)
		return err
	})
	if err != nil {
		return nil, err
	}
	return data, nil
}

// read passes a file's content to consume, and then checks what went by.
func read(ctx context.Context, s Store, m Manifest, f File, consume func(io.Reader) error) error {
	where := fmt.Sprintf("%s of %s in %s", f.Name, m.Key, s)
	body, err := s.Get(ctx, m.object(f))
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s: %w: the file is missing", where, ErrDamaged)
	}
	if err != nil {
		return err
	}
	defer body.Close()
	sum := sha256.New()
	if err := consume(io.TeeReader(io.LimitReader(body, f.Size+1), sum)); err != nil {
		return fmt.Errorf("fetch %s: %w", where, err)
	}
	if hex.EncodeToString(sum.Sum(nil)) != f.SHA256 {
		return fmt.Errorf("%s: %w: its checksum differs from the manifest's", where, ErrDamaged)
	}
	return nil
}
