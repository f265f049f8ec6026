package flat

import (
	"cmp"
	"slices"

	"eventsmith.dev/eventsmith/trainer/crf"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/window"
)

// anyType is the type of a role's label that leaves the type to a trigger.
const anyType = -1

// label is what a span can be tagged as: a type's trigger, or a role.
type label struct {
	typ     int
	trigger bool
	role    string
}

// labels numbers a schema's labels.
type labels struct {
	schema event.Schema
	// joint gives every role's label its type. Otherwise only those of events without a trigger have
	// one, as nothing else could say it.
	joint bool
	all   []label
	index map[label]int
}

func newLabels(schema event.Schema, joint bool) labels {
	l := labels{schema: schema, joint: joint, index: map[label]int{}}
	add := func(next label) {
		if _, seen := l.index[next]; !seen {
			l.index[next], l.all = len(l.all), append(l.all, next)
		}
	}
	for typ, t := range schema.Types {
		if t.Triggered {
			add(label{typ: typ, trigger: true})
		}
		for role := range t.Roles {
			if t.Triggered {
				add(l.ofRole(typ, role, true))
			}
			if t.Triggerless {
				add(l.ofRole(typ, role, false))
			}
		}
	}
	return l
}

func (l labels) ofRole(typ, role int, triggered bool) label {
	name := l.schema.Types[typ].Roles[role]
	if triggered && !l.joint {
		return label{typ: anyType, role: name}
	}
	return label{typ: typ, role: name}
}

// tags is the number of BIO tags.
func (l labels) tags() int { return crf.TagCount(len(l.all)) }

// gold gives a window's tags. Where spans overlap, triggers go before arguments, and then the earlier
// event or the type that is first by name. An event that loses its trigger loses its arguments too.
func (l labels) gold(w window.Window) []int {
	events := slices.SortedStableFunc(slices.Values(w.Events), func(a, b window.Event) int {
		return cmp.Or(a.Trigger.Compare(b.Trigger), a.Type-b.Type)
	})
	var triggers, arguments []crf.Span
	for _, e := range events {
		triggered := !e.Trigger.Empty()
		if triggered {
			own := crf.Span{Label: l.index[label{typ: e.Type, trigger: true}], Span: e.Trigger}
			if slices.ContainsFunc(triggers, func(other crf.Span) bool { return other != own && other.Span.Overlaps(own.Span) }) {
				continue
			}
			triggers = append(triggers, own)
		}
		for _, a := range e.Arguments {
			arguments = append(arguments, crf.Span{Label: l.index[l.ofRole(e.Type, a.Role, triggered)], Span: a.Span})
		}
	}
	return crf.Tags(len(w.IDs), append(triggers, arguments...))
}
