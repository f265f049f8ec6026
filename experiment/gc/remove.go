package gc

import (
	"context"
	"errors"
	"io/fs"
	"slices"
	"strings"
	"time"

	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/store"
)

const (
	// batch is how many items are removed between two looks at the records.
	batch = 64
	// restoreTimeout bounds putting manifests back, which also follows a cancellation.
	restoreTimeout = time.Minute
)

// Remove deletes those items of a survey that are still garbage, and gives them. It may run beside any run.
func (c *Collector) Remove(ctx context.Context, shown []Item) ([]Item, error) {
	// The user may have taken long to agree.
	now, err := c.Survey(ctx)
	if err != nil {
		return nil, err
	}
	agreed := map[string]bool{}
	for _, item := range shown {
		agreed[item.Name] = true
	}
	var removed []Item
	for items := range slices.Chunk(slices.DeleteFunc(now.Garbage, func(i Item) bool { return !agreed[i.Name] }), batch) {
		if items, err = c.withdraw(ctx, items); err != nil {
			return removed, err
		}
		for _, item := range items {
			whole, err := c.delete(ctx, item)
			if err != nil {
				return removed, err
			}
			if whole {
				removed = append(removed, item)
			}
		}
	}
	return removed, nil
}

// withdraw takes the manifests of items away, and gives the items whose files can then go.
//
// A run saves its record and then looks for a manifest; this removes the manifest and then reads the
// records. So either the run finds no result and makes its own, or it is seen here and gets the manifest back.
func (c *Collector) withdraw(ctx context.Context, items []Item) ([]Item, error) {
	n, err := c.needs(ctx)
	if err != nil {
		return nil, err
	}
	items = slices.DeleteFunc(items, func(i Item) bool { return n.covers(i.owner) })
	hidden := make([]map[string][]byte, len(items))
	for i := 0; i < len(items) && err == nil; i++ {
		hidden[i], err = c.hide(ctx, items[i])
	}
	if err == nil {
		n, err = c.needs(ctx)
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), restoreTimeout)
	defer cancel()
	var doomed []Item
	errs := []error{err}
	for i, item := range items {
		if err == nil && !n.covers(item.owner) {
			doomed = append(doomed, item)
			continue
		}
		for name, manifest := range hidden[i] {
			if err := c.Store.Create(ctx, name, manifest); !errors.Is(err, fs.ErrExist) {
				errs = append(errs, err)
			}
		}
	}
	return doomed, errors.Join(errs...)
}

// hide deletes an item's manifests, and gives them by name.
func (c *Collector) hide(ctx context.Context, item Item) (map[string][]byte, error) {
	manifests := map[string][]byte{}
	for _, object := range item.Objects {
		if !isManifest(object) {
			continue
		}
		text, err := store.ReadAll(ctx, c.Store, object.Name)
		if err == nil {
			manifests[object.Name] = text
			err = c.Store.Delete(ctx, object.Name)
		}
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return manifests, err
		}
	}
	return manifests, nil
}

func isManifest(object store.Object) bool {
	return strings.HasSuffix(object.Name, manifestSuffix) && !strings.HasPrefix(object.Name, record.Uploads) && !strings.Contains(object.Name, "/_files/")
}

// delete removes what withdraw has left of an item; a manifest that is there now is a new run's. It
// stops at an upload that is being submitted again, as that submit sends only what it finds missing.
func (c *Collector) delete(ctx context.Context, item Item) (whole bool, err error) {
	for _, object := range item.Objects {
		if isManifest(object) {
			continue
		}
		if again, err := c.submittedAgain(ctx, item); again || err != nil {
			return false, err
		}
		if err := c.Store.Delete(ctx, object.Name); err != nil {
			return false, err
		}
	}
	return true, nil
}

func (c *Collector) submittedAgain(ctx context.Context, item Item) (bool, error) {
	if !strings.HasPrefix(item.owner, record.Uploads) {
		return false, nil
	}
	objects, err := c.Store.List(ctx, record.Marks(item.owner))
	marks, _ := c.marks(Item{owner: item.owner, Objects: objects})
	return c.young(marks), err
}
