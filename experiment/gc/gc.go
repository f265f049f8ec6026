// Package gc finds and removes what no run needs from a store.
//
// It touches only objects whose names have the exact shapes that runs make, so users' own objects and
// the outputs of Extractions are safe in the same bucket.
package gc

import (
	"context"
	"time"

	"eventsmith.dev/eventsmith/experiment/store"
)

// Grace is how long anything is spared after it was written: its run may not have recorded it yet.
const Grace = 24 * time.Hour

// Collector collects the garbage of one store.
type Collector struct {
	Store store.Store
	// Forget names runs to drop, along with all that only they need, whatever its age.
	Forget []string
	// Live gives the cluster's resources as they are now. It is nil for a store that is named directly.
	Live func(context.Context) ([]Resource, error)
	Now  time.Time

	// records holds those that have been read, so that looking again reads only what has changed.
	records map[store.Object]recorded
}

// Resource is an Experiment or an Extraction.
type Resource struct {
	// Experiment is the name of one.
	Experiment string
	// Extraction is the name of one that has yet to finish.
	Extraction string
	// Text is the resource as JSON. All results and uploads that it names are kept.
	Text string
}

// Item is objects that go together.
type Item struct {
	Name string
	// Reason says why they are garbage.
	Reason  string
	Objects []store.Object
	// owner is the key or upload that would save the item if a run came to need it.
	owner string
}

// Size gives the item's bytes.
func (i Item) Size() (bytes int64) {
	for _, object := range i.Objects {
		bytes += object.Size
	}
	return bytes
}

// Survey is what a collection would do.
type Survey struct {
	Garbage []Item
	// Young is what no run refers to, but which is under a day old.
	Young []Item
	// Preparing names the runs that may yet come to reuse any data or encoder, so that all of those stay.
	Preparing []string
	// Shared is what a forgotten run has in common with others, and so stays.
	Shared []string
}

func (c *Collector) young(objects []store.Object) bool {
	for _, object := range objects {
		if c.Now.Sub(object.Modified) < Grace {
			return true
		}
	}
	return false
}
