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
		group.Go(func() error { return fetchFile(ctx, s, m, f, staged(i)) })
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

// fetchFile copies a file to target, and then checks what went by.
func fetchFile(ctx context.Context, s Store, m Manifest, f File, target string) error {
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
	if err := writeFile(target, io.TeeReader(io.LimitReader(body, f.Size+1), sum)); err != nil {
		return fmt.Errorf("fetch %s: %w", where, err)
	}
	if hex.EncodeToString(sum.Sum(nil)) != f.SHA256 {
		return fmt.Errorf("%s: %w: its checksum differs from the manifest's", where, ErrDamaged)
	}
	return nil
}
