package score

import (
	"maps"
	"slices"

	"eventsmith.dev/eventsmith/trainer/event"
)

// AttributeCounts score the attributes of events. Each comment says what must match.
type AttributeCounts struct {
	Attribute     Counts `json:"Attribute"`  // name, value, type, trigger span
	AttributePlus Counts `json:"Attribute+"` // those, and the whole set of (role, span)
}

// AttributeScores are those of all attributes together, and of each.
type AttributeScores struct {
	AttributeCounts
	// ByName has the attributes that the gold or the predictions use.
	ByName map[string]AttributeCounts `json:"byName"`
}

// Names lists the keys of ByName, in order.
func (s AttributeScores) Names() []string { return slices.Sorted(maps.Keys(s.ByName)) }

// mark is an attribute's value on an event, as one of the two scores sees it.
type mark struct {
	on          item
	name, value string
	plus        bool
}

// marksOf is nil where no event has an attribute.
func marksOf(events []event.Event) (marks map[mark]bool) {
	for _, e := range events {
		if len(e.Attributes) == 0 {
			continue
		}
		if marks == nil {
			marks = map[mark]bool{}
		}
		var alone sets
		alone.fill([]event.Event{e})
		for name, value := range e.Attributes {
			marks[mark{item{typ: e.Type, trigger: e.TriggerSpan()}, name, value, false}] = true
			marks[mark{alone[whole][0], name, value, true}] = true
		}
	}
	return marks
}

// add counts one document.
func (s *AttributeScores) add(gold, found map[mark]bool) {
	for m := range gold {
		s.count(m, Counts{Gold: 1})
	}
	for m := range found {
		if gold[m] {
			s.count(m, Counts{Right: 1})
		}
		s.count(m, Counts{Predicted: 1})
	}
}

func (s *AttributeScores) count(m mark, more Counts) {
	if s.ByName == nil {
		s.ByName = map[string]AttributeCounts{}
	}
	named := s.ByName[m.name]
	for _, both := range [...]*AttributeCounts{&s.AttributeCounts, &named} {
		c := &both.Attribute
		if m.plus {
			c = &both.AttributePlus
		}
		c.add(more)
	}
	s.ByName[m.name] = named
}
