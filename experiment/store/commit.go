package store

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"time"

	"golang.org/x/sync/errgroup"
)

const (
	// transfers is how many files move at once.
	transfers = 4
	// discardTimeout bounds the tidying after a failure, which also follows a cancellation.
	discardTimeout = 3 * time.Second
)

// Commit stores a local folder as the result of a key, and gives the key's manifest. If another attempt
// committed first, its result stands and the manifest is that one's.
//
// Commit consumes localDir: once the key is committed, by whichever attempt, the folder is gone, which
// lets a folder store move the files rather than copy them. After an error it is as it was.
func Commit(ctx context.Context, s Store, key, localDir string) (Manifest, error) {
	m, found, err := Lookup(ctx, s, key)
	if err == nil && !found {
		m, err = attempt(ctx, s, key, localDir)
	}
	if err != nil {
		return Manifest{}, fmt.Errorf("commit %s: %w", key, err)
	}
	return m, os.RemoveAll(localDir)
}

func attempt(ctx context.Context, s Store, key, localDir string) (Manifest, error) {
	ours := Manifest{Format: FormatVersion, Key: key, Attempt: rand.Text()}
	var err error
	if ours.Files, err = filesIn(localDir); err != nil {
		return Manifest{}, err
	}
	if err := upload(ctx, s, ours, localDir); err != nil {
		discard(ctx, s, ours)
		return Manifest{}, err
	}
	ours.Committed = time.Now().UTC()
	data, err := json.MarshalIndent(ours, "", "  ")
	if err != nil {
		return Manifest{}, err
	}
	createErr := s.Create(ctx, path.Join(key, manifestName), data)
	if createErr == nil {
		return ours, nil
	}
	// An error does not prove that we lost: the write may have landed and only its answer gone missing,
	// and a retry then finds our own manifest in the way. So our files go only once another's is seen.
	winner, found, err := Lookup(ctx, s, key)
	if !found {
		return Manifest{}, errors.Join(createErr, err)
	}
	if winner.Attempt != ours.Attempt {
		discard(ctx, s, ours)
	}
	return winner, nil
}

// filesIn names the files at any depth in a local folder.
func filesIn(dir string) ([]File, error) {
	files := []File{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		if !entry.Type().IsRegular() {
			return fmt.Errorf("%s is not a regular file", name)
		}
		files = append(files, File{Name: name})
		return checkName(name)
	})
	if err != nil {
		return nil, fmt.Errorf("read %s: %w", dir, err)
	}
	return files, nil
}

// upload stores the manifest's files, and fills in their sizes and checksums.
func upload(ctx context.Context, s Store, m Manifest, localDir string) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(transfers)
	for i, f := range m.Files {
		group.Go(func() error { return s.Put(ctx, m.object(f), filepath.Join(localDir, filepath.FromSlash(f.Name))) })
		group.Go(func() error {
			described, err := Describe(localDir, f.Name)
			m.Files[i].Size, m.Files[i].SHA256 = described.Size, described.SHA256
			return err
		})
	}
	return group.Wait()
}

// discard deletes an attempt's files as far as it can. Nothing refers to those it misses, and Remove
// takes them with the key.
func discard(ctx context.Context, s Store, m Manifest) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), discardTimeout)
	defer cancel()
	for _, f := range m.Files {
		_ = s.Delete(ctx, m.object(f))
	}
}
