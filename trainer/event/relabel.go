package event

import (
	"cmp"
	"fmt"
	"slices"
)

// Relabelling renames and drops labels. All its names but those of Allowed are the data's own.
type Relabelling struct {
	// RenameTypes and RenameRoles apply once, so two labels may swap names or take the same one.
	RenameTypes, RenameRoles map[string]string
	DropTypes, DropRoles     []string
	// Allowed gives the only roles that a type keeps, both by their new names. A type that it does
	// not list keeps all.
	Allowed map[string][]string
}

// Change counts one kind of thing that a Relabelling did.
type Change struct {
	What  string `json:"what"`
	Count int    `json:"count"`
	// Dropped says that the gold is smaller for it.
	Dropped bool `json:"dropped,omitempty"`
}

// Apply gives relabelled copies of docs, and what changed in order of first appearance.
func (r Relabelling) Apply(docs []Document) ([]Document, []Change) {
	pass := relabeller{Relabelling: r, index: map[Change]int{}}
	docs = slices.Clone(docs)
	for i, doc := range docs {
		docs[i].Events = pass.events(doc.Events)
	}
	return docs, pass.changes
}

type relabeller struct {
	Relabelling
	changes []Change
	index   map[Change]int
}

func (r *relabeller) count(dropped bool, format string, args ...any) {
	change := Change{What: fmt.Sprintf(format, args...), Dropped: dropped}
	at, seen := r.index[change]
	if !seen {
		at, r.index[change] = len(r.changes), len(r.changes)
		r.changes = append(r.changes, change)
	}
	r.changes[at].Count++
}

func (r *relabeller) events(events []Event) []Event {
	gone := map[string]bool{}
	events = slices.DeleteFunc(slices.Clone(events), func(e Event) bool {
		drop := slices.Contains(r.DropTypes, e.Type)
		if drop {
			gone[e.ID] = true
			r.count(true, "events of type %s dropped", e.Type)
		}
		return drop
	})
	for i, e := range events {
		name := cmp.Or(r.RenameTypes[e.Type], e.Type)
		if name != e.Type {
			r.count(false, "events of type %s renamed %s", e.Type, name)
		}
		events[i].Type, events[i].Arguments = name, r.arguments(name, e.Arguments, gone)
	}
	return events
}

func (r *relabeller) arguments(eventType string, arguments []Argument, gone map[string]bool) []Argument {
	allowed, limited := r.Allowed[eventType]
	kept := slices.Clone(arguments)[:0]
	for _, a := range arguments {
		role := cmp.Or(r.RenameRoles[a.Role], a.Role)
		switch {
		case slices.Contains(r.DropRoles, a.Role):
			r.count(true, "arguments in role %s dropped", a.Role)
			continue
		case limited && !slices.Contains(allowed, role):
			r.count(true, "arguments in role %s dropped from %s, which does not allow it", role, eventType)
			continue
		case role != a.Role:
			r.count(false, "arguments in role %s renamed %s", a.Role, role)
		}
		if a.Role = role; a.Event != "" && gone[a.Event] {
			a.Event = ""
			r.count(false, "arguments that were a dropped event kept as plain spans")
		}
		kept = append(kept, a)
	}
	return kept
}
