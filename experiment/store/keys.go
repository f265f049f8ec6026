package store

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
)

// Keys gives the committed keys at any depth below a prefix ("" for all), highest first: longer keys
// before shorter ones, then in falling order. Checkpoints keyed PREFIX/STEP thus come newest first,
// whatever the clocks say.
func Keys(ctx context.Context, s Store, prefix string) ([]string, error) {
	objects, err := s.List(ctx, prefix)
	if err != nil {
		return nil, err
	}
	return committed(objects, prefix), nil
}

func committed(objects []Object, prefix string) []string {
	var keys []string
	for _, object := range objects {
		key, isManifest := strings.CutSuffix(object.Name, "/"+manifestName)
		if isManifest && checkKey(key) == nil && key != strings.TrimSuffix(prefix, "/") {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, highestFirst)
	return keys
}

func highestFirst(a, b string) int { return cmp.Or(cmp.Compare(len(b), len(a)), cmp.Compare(b, a)) }

// Remove deletes a key's result, and whatever failed attempts at it left. Keys below it stay. It must not
// run beside a Commit of the same key, whose files it would take for leftovers.
func Remove(ctx context.Context, s Store, key string) error {
	if err := checkKey(key); err != nil {
		return err
	}
	files, err := s.List(ctx, path.Join(key, filesFolder))
	if err != nil {
		return err
	}
	// The manifest goes first, so that an interruption leaves no result with files missing.
	if err := s.Delete(ctx, path.Join(key, manifestName)); err != nil {
		return err
	}
	for _, file := range files {
		if err := s.Delete(ctx, file.Name); err != nil {
			return err
		}
	}
	return nil
}

// Prune removes all but the first keep of Keys(prefix), and what attempts that never committed have left
// at keys lower than those kept.
func Prune(ctx context.Context, s Store, prefix string, keep int) error {
	objects, err := s.List(ctx, prefix)
	if err != nil {
		return err
	}
	kept := committed(objects, prefix)
	if kept = kept[:min(max(keep, 0), len(kept))]; keep > 0 && len(kept) == 0 {
		return nil
	}
	// Backwards, a key's manifest comes before its files.
	for _, object := range slices.Backward(objects) {
		key, _, _ := strings.Cut(object.Name, "/_")
		if key == strings.TrimSuffix(prefix, "/") || len(kept) > 0 && highestFirst(key, kept[len(kept)-1]) <= 0 {
			continue
		}
		if err := s.Delete(ctx, object.Name); err != nil {
			return err
		}
	}
	return nil
}
