package download

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/trainer/corpus"
)

func fromS3(ctx context.Context, location, dir string, progress Progress) (string, error) {
	bucketName, name, _ := strings.Cut(strings.TrimPrefix(location, "s3://"), "/")
	bucket, err := store.Open("s3://" + bucketName)
	if err != nil {
		return "", err
	}
	target := localName(dir, name)
	// The object is tried first, because the right to read it need not come with the right to list.
	if name != "" && !strings.HasSuffix(name, "/") {
		err := Object(ctx, bucket, store.Object{Name: name, Size: -1}, target, progress)
		if !errors.Is(err, fs.ErrNotExist) {
			return target, err
		}
		name += "/"
	}
	objects, err := bucket.List(ctx, name)
	if err != nil {
		return "", err
	}
	result := target
	if len(objects) == 0 && corpus.IsGlob(name) {
		base, pattern := doublestar.SplitPattern(strings.TrimSuffix(name, "/"))
		name, target, result = strings.TrimPrefix(base+"/", "./"), dir, filepath.Join(dir, pattern)
		if objects, err = bucket.List(ctx, name); err != nil {
			return "", err
		}
		objects = matching(objects, name, pattern)
	}
	if len(objects) == 0 {
		return "", fmt.Errorf("%s: %w, as an object, a prefix or a pattern; check the name", location, fs.ErrNotExist)
	}
	for _, object := range objects {
		below, err := filepath.Localize(strings.TrimPrefix(object.Name, name))
		if err != nil {
			return "", fmt.Errorf("%s: %q cannot be a file's name here; rename the object", location, object.Name)
		}
		if err := Object(ctx, bucket, object, filepath.Join(target, below), progress); err != nil {
			return "", err
		}
	}
	return result, nil
}

// matching keeps the objects below prefix that reading the pattern from a disk would open: its
// matches, what lies below them, and the texts or annotations that go with them.
func matching(objects []store.Object, prefix, pattern string) []store.Object {
	wanted := map[string]bool{}
	for _, object := range objects {
		for name := strings.TrimPrefix(object.Name, prefix); name != "." && name != "/"; name = path.Dir(name) {
			if doublestar.MatchUnvalidated(pattern, name) {
				for _, file := range append(corpus.Companions(object.Name), object.Name) {
					wanted[file] = true
				}
			}
		}
	}
	return slices.DeleteFunc(objects, func(object store.Object) bool { return !wanted[object.Name] })
}
