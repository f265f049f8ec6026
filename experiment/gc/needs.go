package gc

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"
	"time"

	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/store"
)

// The shapes of the keys that prepare commits to, of those of steps, and of uploads.
const (
	contentKey = `(?:data|encoder|findings)/[0-9a-f]{64}`
	stepKey    = `(?:prepare|train|choose|fuse|report)/[0-9a-f]{32}`
	uploadKey  = record.Uploads + `/[0-9a-f]{64}`
)

var (
	anyKey    = regexp.MustCompile(contentKey + "|" + stepKey + "|" + uploadKey)
	modelOf   = regexp.MustCompile(`"experiment:([^"/]+)`)
	isContent = regexp.MustCompile("^" + contentKey + "$")
)

// recorded is what gc needs to know of a record.
type recorded struct {
	object store.Object
	keys   []string
	saved  time.Time
	// working says that the run had not come to an end or a pause when it was saved.
	prepared, working, local bool
}

// needs is what the runs of a store refer to.
type needs struct {
	kept map[string]bool
	// forgotten holds what the runs that are being forgotten refer to.
	forgotten map[string]bool
	preparing []string
	// superseded holds the records of runs that later ones of their name have replaced.
	superseded []store.Object
}

func (n needs) covers(owner string) bool {
	return n.kept[owner] || len(n.preparing) > 0 && isContent.MatchString(owner)
}

func (c *Collector) needs(ctx context.Context) (needs, error) {
	n := needs{kept: map[string]bool{}, forgotten: map[string]bool{}}
	uses, err := c.uses(ctx, n.kept)
	if err != nil {
		return n, err
	}
	runs, err := c.runs(ctx)
	if err != nil {
		return n, err
	}
	for _, name := range c.Forget {
		if err := c.checkForget(name, runs[name], uses[name]); err != nil {
			return n, err
		}
		for _, run := range runs[name] {
			add(n.forgotten, run.keys)
		}
	}
	for name, history := range runs {
		if !slices.Contains(c.Forget, name) {
			c.keep(&n, name, history, uses[name])
		}
	}
	slices.Sort(n.preparing)
	return n, nil
}

// use is what the cluster makes of a name.
type use struct {
	// exists says that an Experiment has it.
	exists bool
	// extraction names an unfinished Extraction that takes its model from there.
	extraction string
}

// uses gives the cluster's use of each name, and adds to kept what its resources refer to.
func (c *Collector) uses(ctx context.Context, kept map[string]bool) (map[string]use, error) {
	if c.Live == nil {
		return nil, nil
	}
	resources, err := c.Live(ctx)
	uses := map[string]use{}
	for _, r := range resources {
		add(kept, anyKey.FindAllString(r.Text, -1))
		if model := modelOf.FindStringSubmatch(r.Text); r.Extraction != "" && model != nil {
			uses[model[1]] = use{exists: uses[model[1]].exists, extraction: r.Extraction}
		} else if r.Experiment != "" {
			uses[r.Experiment] = use{exists: true, extraction: uses[r.Experiment].extraction}
		}
	}
	return uses, err
}

// keep takes in the runs of one name, newest first. The newest that was prepared counts, for the sake of
// a later one that will reuse its results; so do the Experiment's own, and all of the last day, which may
// still be running. An Extraction stays with the model that it began with, which any of them may have made.
func (c *Collector) keep(n *needs, name string, history []recorded, u use) {
	lastPrepared := slices.IndexFunc(history, func(r recorded) bool { return r.prepared })
	own := slices.IndexFunc(history, func(r recorded) bool { return u.exists && !r.local })
	for i, run := range history {
		if i > 0 && i != lastPrepared && i != own && u.extraction == "" && !c.young([]store.Object{run.object}) {
			n.superseded = append(n.superseded, run.object)
			continue
		}
		add(n.kept, run.keys)
		if !run.prepared && c.running(run, i == own) && !slices.Contains(n.preparing, name) {
			n.preparing = append(n.preparing, name)
		}
	}
}

// running reports whether a run may be at work, given whether an Experiment stands for it.
func (c *Collector) running(run recorded, exists bool) bool {
	switch {
	case run.local:
		return run.working && c.Now.Sub(run.object.Modified) < 10*record.Heartbeat
	case c.Live == nil:
		return run.working
	}
	return run.working && exists
}

func (c *Collector) checkForget(name string, history []recorded, u use) error {
	if u.extraction != "" {
		return fmt.Errorf("the Extraction %s needs the model of %s; wait for it, or delete it", u.extraction, name)
	}
	if u.exists {
		return fmt.Errorf("the Experiment %s still exists; delete it first: kubectl delete experiment %s", name, name)
	}
	for i, run := range history {
		switch running := c.running(run, false); {
		case running && run.local:
			return fmt.Errorf("%s is running; stop it first, or if it was killed, wait %.0f minutes", name, 10*record.Heartbeat.Minutes())
		case running && i == 0:
			return fmt.Errorf("%s may be running on a cluster; leave out --store, so that the cluster is asked", name)
		}
	}
	return nil
}

// runs gives the records of each name, newest first.
func (c *Collector) runs(ctx context.Context) (map[string][]recorded, error) {
	objects, err := c.Store.List(ctx, record.Root)
	if err != nil {
		return nil, err
	}
	runs := map[string][]recorded{}
	for _, object := range objects {
		name, ok := record.NameOf(object.Name)
		if !ok {
			continue
		}
		switch run, err := c.read(ctx, object); {
		case err == nil:
			runs[name] = append(runs[name], run)
		case errors.Is(err, fs.ErrNotExist):
		case !errors.Is(err, record.ErrNotARecord):
			return nil, err
		case !slices.Contains(c.Forget, name):
			return nil, fmt.Errorf("%w; as what it needs is unknown, nothing can be removed but with --forget %s", err, name)
		}
	}
	for _, history := range runs {
		// The objects' own times would be those of the copying, in a store that has been moved or restored.
		slices.SortFunc(history, func(a, b recorded) int { return b.saved.Compare(a.saved) })
	}
	return runs, nil
}

func (c *Collector) read(ctx context.Context, object store.Object) (recorded, error) {
	if known, ok := c.records[object]; ok {
		return known, nil
	}
	run, err := record.Read(ctx, c.Store, object.Name)
	if err != nil {
		return recorded{}, err
	}
	spec, err := json.Marshal(run.Spec)
	if err != nil {
		return recorded{}, err
	}
	if c.records == nil {
		c.records = map[store.Object]recorded{}
	}
	c.records[object] = recorded{
		object: object, saved: run.Saved, prepared: run.Prepared != nil, working: run.Working(), local: run.Local,
		keys: anyKey.FindAllString(strings.Join(append(run.Keys(), string(spec)), " "), -1),
	}
	return c.records[object], nil
}

func add(set map[string]bool, keys []string) {
	for _, key := range keys {
		set[key] = true
	}
}
