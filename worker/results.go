package worker

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"eventsmith.dev/eventsmith/experiment/store"
)

// What results hold besides the files that package record names.
const (
	// documentsFile holds a split, and findingsFile what prepare found in the three.
	documentsFile = "documents.jsonl"
	findingsFile  = "findings.json"
	// candidatesDir holds a training's dev.jsonl and test.jsonl, for fusions.
	candidatesDir = "candidates"
)

// The splits that models predict on.
const (
	dev  = "dev"
	test = "test"
)

func splitFile(dir, split string) string { return dir + "/" + split + ".jsonl" }

// Results reads and commits the results of steps.
type Results struct {
	Store store.Store
	// Scratch is a local folder for files on their way. Whoever gives it removes it afterwards.
	Scratch string
}

func (r Results) newDir() (string, error) { return os.MkdirTemp(r.Scratch, "") }

// errLost marks a result that the store lacks, or held damaged and now lacks.
var errLost = errors.New("run the experiment again to make it anew")

// Has is store.Has, with an error that ExitCode knows.
func (r Results) Has(ctx context.Context, key string) (bool, error) {
	found, err := store.Has(ctx, r.Store, key)
	return found, unavailable(err)
}

// Fetch copies the named files or folders of a result, or all of it, into a new folder in Scratch.
// A damaged result is removed from the store, so that the next run makes it again.
func (r Results) Fetch(ctx context.Context, key string, names ...string) (string, error) {
	dir, err := r.newDir()
	if err != nil {
		return "", err
	}
	manifest, found, err := store.Lookup(ctx, r.Store, key)
	if err == nil && !found {
		return "", fmt.Errorf("%s has gone from the store %s; %w", key, r.Store, errLost)
	}
	if err == nil {
		err = store.Fetch(ctx, r.Store, manifest, dir, names...)
	}
	if errors.Is(err, store.ErrDamaged) {
		return "", errors.Join(fmt.Errorf("%w; %w", err, errLost), store.Remove(ctx, r.Store, key))
	}
	return dir, unavailable(err)
}

func (r Results) commit(ctx context.Context, key, dir string) error {
	if found, err := r.Has(ctx, key); found || err != nil {
		return err
	}
	_, err := store.Commit(ctx, r.Store, key, dir)
	return unavailable(err)
}

// commitContent has write fill a folder, commits that under the digest of its files, and gives the key.
func (r Results) commitContent(ctx context.Context, prefix string, write func(dir string) error) (string, error) {
	dir, err := r.newDir()
	if err == nil {
		err = write(dir)
	}
	if err != nil {
		return "", err
	}
	digest, err := store.DigestOf(dir)
	if err != nil {
		return "", err
	}
	key := prefix + "/" + digest
	return key, r.commit(ctx, key, dir)
}

// Read decodes a JSON file of a result.
func Read[T any](ctx context.Context, r Results, key, name string) (value T, err error) {
	dir, err := r.Fetch(ctx, key, name)
	if err != nil {
		return value, err
	}
	defer os.RemoveAll(dir)
	return readJSON[T](filepath.Join(dir, name))
}

// readLines decodes a JSON Lines file of a result.
func readLines[T any](ctx context.Context, r Results, key, name string) ([]T, error) {
	dir, err := r.Fetch(ctx, key, name)
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	file, err := os.Open(filepath.Join(dir, name))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var values []T
	for decoder := json.NewDecoder(file); decoder.More(); {
		var value T
		if err := decoder.Decode(&value); err != nil {
			return nil, fmt.Errorf("%s of %s: %w", name, key, err)
		}
		values = append(values, value)
	}
	return values, nil
}
