package record

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/store"
)

// Root is the store's folder for all runs.
const Root = "runs"

// readers is how many records are read at once.
const readers = 8

var recordName = regexp.MustCompile(`^` + Root + `/([^/]+)/records/[^/]+\.json$`)

// Folder gives the store's folder for the runs of one name.
func Folder(name string) string { return Root + "/" + url.PathEscape(name) }

// Object gives the name of a run's record in the store. Each run has its own, so that two local runs
// of one name can share a store.
func Object(name, id string) string { return Folder(name) + "/records/" + url.PathEscape(id) + ".json" }

// Save writes a run's record.
func Save(ctx context.Context, s store.Store, r Run) error {
	text, err := r.Encode()
	if err != nil {
		return err
	}
	return s.Write(ctx, Object(r.Name, r.ID+r.Revision), text)
}

// Read gives the record that an object holds.
func Read(ctx context.Context, s store.Store, object string) (Run, error) {
	text, err := store.ReadAll(ctx, s, object)
	if err != nil {
		return Run{}, err
	}
	return decode(s.String()+"/"+object, text)
}

// Load gives the run of that name that was saved last, or fs.ErrNotExist.
func Load(ctx context.Context, s store.Store, name string) (Run, error) {
	return LoadRevised(ctx, s, name, "")
}

// LoadRevised is Load among the revisions of one ID, so that a local run of the same name in the same
// store is not taken for an Experiment's.
func LoadRevised(ctx context.Context, s store.Store, name, id string) (Run, error) {
	runs, err := latest(ctx, s, Folder(name)+"/records", strings.TrimSuffix(Object(name, id), ".json"))
	if err != nil {
		return Run{}, err
	}
	if len(runs) == 0 {
		return Run{}, missingError(fmt.Sprintf("no run named %s is recorded in %s", name, s))
	}
	return runs[0], nil
}

// List gives the run of each name that was saved last, in order of name.
func List(ctx context.Context, s store.Store) ([]Run, error) { return latest(ctx, s, Root, "") }

// NameOf gives the name of the run whose record an object is, and whether it is one.
func NameOf(object string) (string, bool) {
	match := recordName.FindStringSubmatch(object)
	if match == nil {
		return "", false
	}
	name, err := url.PathUnescape(match[1])
	return name, err == nil
}

func latest(ctx context.Context, s store.Store, folder, prefix string) ([]Run, error) {
	objects, err := s.List(ctx, folder)
	if err != nil {
		return nil, err
	}
	byName := map[string][]store.Object{}
	for _, object := range objects {
		if name, ok := NameOf(object.Name); ok && strings.HasPrefix(object.Name, prefix) {
			byName[name] = append(byName[name], object)
		}
	}
	runs := make([]Run, len(byName))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(readers)
	for i, name := range slices.Sorted(maps.Keys(byName)) {
		group.Go(func() (err error) {
			runs[i], err = newest(ctx, s, byName[name])
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return slices.DeleteFunc(runs, func(r Run) bool { return r.Format == 0 }), nil
}

// newest gives the zero Run if the records have been removed since they were listed. It goes by their
// own times, as those of a store that has been copied or restored say only in what order that was done.
func newest(ctx context.Context, s store.Store, objects []store.Object) (Run, error) {
	var found Run
	for _, object := range objects {
		r, err := Read(ctx, s, object.Name)
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return Run{}, err
		}
		if r.Saved.After(found.Saved) {
			found = r
		}
	}
	return found, nil
}

// SaveStep writes a step for its pods to read, and gives the object's name. That follows from the
// content, so a pod never gets a step that has changed since its Job was made.
func SaveStep(ctx context.Context, s store.Store, name string, step plan.Step) (string, error) {
	text, err := json.Marshal(step)
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256(text)
	object := fmt.Sprintf("%s/steps/%s-%x.json", Folder(name), step.Name, sum[:8])
	return object, s.Write(ctx, object, text)
}
