package hub

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"eventsmith.dev/eventsmith/experiment/store"
)

// indexName is the file in a cached folder that lists the others, so that they are hashed only once.
const indexName = "eventsmith-index.json"

type index struct {
	Files []store.File `json:"files"`
	// Modified holds each file's time when it was hashed.
	Modified map[string]time.Time `json:"modified"`
}

// cacheDir gives a path inside the cache of encoders.
func cacheDir(parts ...string) (string, error) {
	root := os.Getenv("EVENTSMITH_CACHE")
	if root == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("find a cache folder: %w; set EVENTSMITH_CACHE", err)
		}
		root = filepath.Join(user, "eventsmith")
	}
	return filepath.Abs(filepath.Join(root, "encoders", filepath.Join(parts...)))
}

// fingerprint turns any text into a short file name.
func fingerprint(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:12])
}

// cached gives the encoder in dir. If none is there, or a damaged one, fill makes it in a staging folder
// while other processes wait.
func cached(ctx context.Context, dir string, fill func(staging string) ([]store.File, error)) (Encoder, error) {
	if encoder, ok := intact(dir); ok {
		return encoder, nil
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o777); err != nil {
		return Encoder{}, fmt.Errorf("%w; set EVENTSMITH_CACHE to a folder that can be written", err)
	}
	lock := flock.New(dir + ".lock")
	if _, err := lock.TryLockContext(ctx, 100*time.Millisecond); err != nil {
		return Encoder{}, fmt.Errorf("lock %s: %w", lock.Path(), err)
	}
	defer lock.Close()
	if encoder, ok := intact(dir); ok {
		return encoder, nil
	}
	// Under the lock one name will do, so what a killed process left does not pile up.
	staging := dir + ".partial"
	if err := errors.Join(os.RemoveAll(staging), os.RemoveAll(dir)); err != nil {
		return Encoder{}, err
	}
	defer os.RemoveAll(staging)
	files, err := fill(staging)
	if err != nil {
		return Encoder{}, err
	}
	if err := writeIndex(staging, files); err != nil {
		return Encoder{}, err
	}
	return encoderOf(dir, files), os.Rename(staging, dir)
}

func writeIndex(dir string, files []store.File) error {
	x := index{Files: files, Modified: map[string]time.Time{}}
	for _, f := range files {
		info, err := os.Stat(filepath.Join(dir, f.Name))
		if err != nil {
			return err
		}
		x.Modified[f.Name] = info.ModTime()
	}
	data, err := json.MarshalIndent(x, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, indexName), data, 0o666)
}

// intact gives the encoder in dir if its files are as they were downloaded. Only those that were touched
// since, as by copying the cache to another machine, are hashed again.
func intact(dir string) (Encoder, bool) {
	var x index
	data, err := os.ReadFile(filepath.Join(dir, indexName))
	if err != nil || json.Unmarshal(data, &x) != nil || len(x.Files) == 0 {
		return Encoder{}, false
	}
	for _, f := range x.Files {
		info, err := os.Stat(filepath.Join(dir, f.Name))
		if err != nil || info.Size() != f.Size {
			return Encoder{}, false
		}
		if !info.ModTime().Equal(x.Modified[f.Name]) {
			if now, err := store.Describe(dir, f.Name); err != nil || now != f {
				return Encoder{}, false
			}
		}
	}
	return encoderOf(dir, x.Files), true
}
