package record

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io/fs"

	"eventsmith.dev/eventsmith/experiment/store"
)

// missingError is an fs.ErrNotExist in words of its own.
type missingError string

func (e missingError) Error() string { return string(e) }

func (missingError) Unwrap() error { return fs.ErrNotExist }

func lookup(ctx context.Context, s store.Store, key string) (store.Manifest, error) {
	manifest, found, err := store.Lookup(ctx, s, key)
	if err == nil && !found {
		err = missingError(fmt.Sprintf("%s is not in %s; run the experiment again to make it", key, s))
	}
	return manifest, err
}

// ReadJSON decodes a file of a result, with no need for a disk. If the key is not committed, the error
// is fs.ErrNotExist.
func ReadJSON[T any](ctx context.Context, s store.Store, key, file string) (value T, err error) {
	manifest, err := lookup(ctx, s, key)
	if err != nil {
		return value, err
	}
	object, found := manifest.Object(file)
	if !found {
		return value, fmt.Errorf("%s in %s has no file %s", key, s, file)
	}
	text, err := store.ReadAll(ctx, s, object)
	if err != nil {
		return value, err
	}
	if sum := sha256.Sum256(text); hex.EncodeToString(sum[:]) != manifest.Select(file)[0].SHA256 {
		return value, fmt.Errorf("%s of %s in %s: %w", file, key, s, store.ErrDamaged)
	}
	err = json.Unmarshal(text, &value)
	return value, err
}
