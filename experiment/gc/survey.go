package gc

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/store"
)

const (
	manifestSuffix = "/_manifest.json"
	checkpoints    = "checkpoints/"
)

// folders are those that runs write to.
var folders = []string{"data", "encoder", "findings", "prepare", "train", "choose", "fuse", "report", "checkpoints", "curves", record.Uploads, record.Root}

// shapes match the objects that belong to a key or an upload. The first group names the item, and the
// second its owner.
var shapes = []*regexp.Regexp{
	regexp.MustCompile(`^((` + contentKey + `|` + stepKey + `))/(?:_manifest\.json$|_files/[^/]+/)`),
	regexp.MustCompile(`^((?:checkpoints|curves)/(` + stepKey + `))[/-]`),
	regexp.MustCompile(`^((` + uploadKey + `))(?:\.by)?/`),
}

var (
	attemptShape = regexp.MustCompile(`^(.+?)/_files/([^/]+)/`)
	uploadShape  = regexp.MustCompile(`^` + uploadKey)
	stepShape    = regexp.MustCompile(`^` + record.Root + `/[^/]+/steps/[^/]+-[0-9a-f]{16}\.json$`)
)

// Survey looks for garbage, and removes nothing.
func (c *Collector) Survey(ctx context.Context) (Survey, error) {
	// Objects come first: a run is recorded before it writes, so the records then cover all of them.
	objects, err := c.list(ctx)
	if err != nil {
		return Survey{}, err
	}
	n, err := c.needs(ctx)
	if err != nil {
		return Survey{}, err
	}
	s := Survey{Preparing: n.preparing}
	items := owned(objects)
	for _, name := range slices.Sorted(maps.Keys(items)) {
		if err := c.judge(ctx, &s, n, items, items[name]); err != nil {
			return Survey{}, err
		}
	}
	// Records go last, so that a removal which was interrupted can be asked for again.
	for _, object := range n.superseded {
		s.Garbage = append(s.Garbage, Item{Name: object.Name, Reason: "replaced by a later run", Objects: []store.Object{object}})
	}
	for _, name := range c.Forget {
		item := forgotten(objects, name)
		if len(item.Objects) == 0 {
			return Survey{}, fmt.Errorf("no run named %s is recorded in %s", name, c.Store)
		}
		s.Garbage = append(s.Garbage, item)
	}
	return s, nil
}

// list leaves out the rest of the bucket, which may be vast.
func (c *Collector) list(ctx context.Context) ([]store.Object, error) {
	var all []store.Object
	for _, folder := range folders {
		objects, err := c.Store.List(ctx, folder)
		if err != nil {
			return nil, err
		}
		all = append(all, objects...)
	}
	return all, nil
}

// owned groups the objects that have an owner, by the name of their item.
func owned(objects []store.Object) map[string]Item {
	items := map[string]Item{}
	for _, object := range objects {
		for _, shape := range shapes {
			if match := shape.FindStringSubmatch(object.Name); match != nil {
				items[match[1]] = Item{Name: match[1], owner: match[2], Objects: append(items[match[1]].Objects, object)}
				break
			}
		}
	}
	return items
}

func (c *Collector) judge(ctx context.Context, s *Survey, n needs, items map[string]Item, item Item) error {
	marks, ours := c.marks(item)
	forgotten := ours || n.forgotten[item.owner]
	switch {
	case n.covers(item.owner) || forgotten && c.young(marks):
		if forgotten {
			s.Shared = append(s.Shared, item.Name)
		}
		if strings.HasPrefix(item.Name, checkpoints) && committed(items[item.owner], item.owner) {
			c.sort(s, Item{Name: item.Name, Reason: "its training has ended", Objects: item.Objects})
			return nil
		}
		return c.attempts(ctx, s, item)
	case forgotten:
		item.Reason = "only a forgotten run refers to it"
		s.Garbage = append(s.Garbage, item)
	default:
		item.Reason = "no run refers to it"
		c.sort(s, item)
	}
	return nil
}

func (c *Collector) sort(s *Survey, item Item) {
	if c.young(item.Objects) {
		s.Young = append(s.Young, item)
	} else {
		s.Garbage = append(s.Garbage, item)
	}
}

// marks gives those of an upload's marks that are to count, and whether a forgotten run left one.
func (c *Collector) marks(item Item) (marks []store.Object, forgotten bool) {
	for _, object := range item.Objects {
		if slices.ContainsFunc(c.Forget, func(name string) bool { return object.Name == record.Mark(item.owner, name) }) {
			forgotten = true
		} else if strings.HasPrefix(object.Name, record.Marks(item.owner)+"/") {
			marks = append(marks, object)
		}
	}
	return marks, forgotten
}

func committed(item Item, key string) bool {
	return slices.ContainsFunc(item.Objects, func(o store.Object) bool { return o.Name == key+manifestSuffix })
}

// attempts finds, in an item that stays, the files that no manifest came to refer to.
func (c *Collector) attempts(ctx context.Context, s *Survey, item Item) error {
	if strings.HasPrefix(item.Name, record.Uploads) { // whose names are the user's
		return nil
	}
	byKey := map[string]map[string][]store.Object{}
	for _, object := range item.Objects {
		if match := attemptShape.FindStringSubmatch(object.Name); match != nil {
			if byKey[match[1]] == nil {
				byKey[match[1]] = map[string][]store.Object{}
			}
			byKey[match[1]][match[2]] = append(byKey[match[1]][match[2]], object)
		}
	}
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		if len(byKey[key]) == 1 && committed(item, key) {
			continue
		}
		manifest, _, err := store.Lookup(ctx, c.Store, key)
		if errors.Is(err, store.ErrDamaged) { // which the next run to want it clears
			continue
		}
		if err != nil {
			return err
		}
		delete(byKey[key], manifest.Attempt)
		for _, attempt := range slices.Sorted(maps.Keys(byKey[key])) {
			c.sort(s, Item{Name: key + "/_files/" + attempt, Reason: "an attempt that never committed", Objects: byKey[key][attempt]})
		}
	}
	return nil
}

// forgotten gives a name's marks on uploads, its logs and steps, and last its records.
func forgotten(objects []store.Object, name string) Item {
	item := Item{Name: record.Folder(name), Reason: "the forgotten run's records and logs"}
	var records []store.Object
	for _, object := range objects {
		if upload := uploadShape.FindString(object.Name); upload != "" && object.Name == record.Mark(upload, name) {
			item.Objects = append(item.Objects, object)
		}
		if !strings.HasPrefix(object.Name, item.Name+"/") {
			continue
		}
		if _, isRecord := record.NameOf(object.Name); isRecord {
			records = append(records, object)
		} else if _, isLog := record.AsLog(object); isLog || stepShape.MatchString(object.Name) {
			item.Objects = append(item.Objects, object)
		}
	}
	item.Objects = append(item.Objects, records...)
	return item
}
