package upload

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"sync/atomic"
	"time"

	"github.com/dustin/go-humanize"
	"golang.org/x/sync/errgroup"

	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/store"
)

// transfers is how many files are hashed or sent at once.
const transfers = 8

type file struct {
	store.File
	local    string
	modified time.Time
}

// send stores a bundle under the digest of its files. It gives the location that stands for the bundle,
// and whether the store lacked any of it.
func send(ctx context.Context, s store.Store, experiment string, b bundle, say func(string)) (location string, lacked bool, err error) {
	files, err := describe(ctx, b)
	if err != nil {
		return "", false, err
	}
	described := make([]store.File, len(files))
	for i, f := range files {
		described[i] = f.File
	}
	folder := record.Uploads + "/" + store.Digest(described)
	// The mark comes first, as it stops a gc from removing what is about to be found in place.
	if err := record.MarkUpload(ctx, s, folder, experiment); err != nil {
		return "", false, err
	}
	// The second look finds a file that a gc was removing at that very moment.
	for range 2 {
		missing, err := lacking(ctx, s, folder, files)
		if err == nil {
			err = put(ctx, s, folder, missing, say)
		}
		if err != nil {
			return "", false, err
		}
		lacked = lacked || len(missing) > 0
	}
	return s.String() + "/" + folder + "/" + b.entry, lacked, nil
}

func describe(ctx context.Context, b bundle) ([]file, error) {
	files := make([]file, len(b.names))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(transfers)
	for i, name := range b.names {
		group.Go(func() error {
			info, err := os.Stat(b.path(name))
			if err = errors.Join(err, ctx.Err()); err != nil {
				return err
			}
			described, err := store.Describe(b.dir, name)
			described.Name = path.Join(b.under, name)
			files[i] = file{File: described, local: b.path(name), modified: info.ModTime()}
			return err
		})
	}
	return files, group.Wait()
}

func lacking(ctx context.Context, s store.Store, folder string, files []file) ([]file, error) {
	objects, err := s.List(ctx, folder)
	sizes := map[string]int64{}
	for _, object := range objects {
		sizes[object.Name] = object.Size
	}
	return slices.DeleteFunc(slices.Clone(files), func(f file) bool {
		size, found := sizes[folder+"/"+f.Name]
		return found && size == f.Size
	}), err
}

func put(ctx context.Context, s store.Store, folder string, files []file, say func(string)) error {
	var left atomic.Int64
	for _, f := range files {
		left.Add(f.Size)
	}
	tell := func(bytes int64) { say(humanize.Bytes(uint64(bytes)) + " to send") }
	if len(files) > 0 {
		tell(left.Load())
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(transfers)
	for _, f := range files {
		group.Go(func() error {
			if err := f.put(ctx, s, folder+"/"+f.Name); err != nil {
				return err
			}
			if bytes := left.Add(-f.Size); bytes > 0 {
				tell(bytes)
			}
			return nil
		})
	}
	return group.Wait()
}

// put leaves no object whose content may differ from what was hashed, as later uploads would trust it.
func (f file) put(ctx context.Context, s store.Store, object string) error {
	err := s.Put(ctx, object, f.local)
	if info, statErr := os.Stat(f.local); statErr != nil || info.Size() != f.Size || !info.ModTime().Equal(f.modified) {
		return errors.Join(fmt.Errorf("%s changed while it was being sent; submit again once it is written", f.local), s.Delete(ctx, object))
	}
	return err
}
