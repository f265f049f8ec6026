package score

import (
	"cmp"
	"encoding/binary"
	"slices"
	"strings"

	"eventsmith.dev/eventsmith/trainer/event"
)

// The levels at which events are compared, in the order of Metrics.
const (
	ti = iota
	tc
	ai
	ac
	aiPlus
	acPlus
	whole
	eti
	levels
)

// item is what must match at one level; the fields that the level ignores are zero.
type item struct {
	trigger, span event.Span
	typ           string
	// role holds all of an event's arguments, encoded, at the level of whole events.
	role string
}

func (a item) compare(b item) int {
	if order := cmp.Or(a.span.Compare(b.span), a.trigger.Compare(b.trigger)); order != 0 {
		return order
	}
	return cmp.Or(strings.Compare(a.typ, b.typ), strings.Compare(a.role, b.role))
}

// sets holds one document's items at each level, sorted and without repeats.
type sets [levels][]item

// fill replaces the items with those of events, reusing the slices: threshold search scores the
// same corpus hundreds of times.
func (s *sets) fill(events []event.Event) {
	for level := range s {
		s[level] = s[level][:0]
	}
	for _, e := range events {
		trigger := e.TriggerSpan()
		s[eti] = append(s[eti], item{typ: e.Type})
		if !trigger.Empty() {
			s[ti] = append(s[ti], item{trigger: trigger})
			s[tc] = append(s[tc], item{trigger: trigger, typ: e.Type})
		}
		first := len(s[ac])
		for _, a := range e.Arguments {
			s[ai] = append(s[ai], item{typ: e.Type, span: a.Span})
			s[ac] = append(s[ac], item{typ: e.Type, span: a.Span, role: a.Role})
			s[aiPlus] = append(s[aiPlus], item{trigger: trigger, typ: e.Type, span: a.Span})
			s[acPlus] = append(s[acPlus], item{trigger: trigger, typ: e.Type, span: a.Span, role: a.Role})
		}
		arguments := distinct(s[ac][first:])
		s[ac] = s[ac][:first+len(arguments)]
		s[whole] = append(s[whole], item{trigger: trigger, typ: e.Type, role: encode(arguments)})
	}
	for level := range s {
		s[level] = distinct(s[level])
	}
}

func distinct(items []item) []item {
	slices.SortFunc(items, item.compare)
	return slices.Compact(items)
}

// encode gives equal strings for equal lists of arguments, and for no others.
func encode(arguments []item) string {
	key := make([]byte, 0, 128)
	for _, a := range arguments {
		key = binary.AppendVarint(key, int64(a.span.Start))
		key = binary.AppendVarint(key, int64(a.span.End))
		key = binary.AppendVarint(key, int64(len(a.role)))
		key = append(key, a.role...)
	}
	return string(key)
}

// against counts the predicted items of one level against the gold's.
func (s *sets) against(gold *sets, level int) Counts {
	return Counts{Right: common(gold[level], s[level]), Predicted: len(s[level]), Gold: len(gold[level])}
}

// common counts the items that two sorted sets share.
func common(a, b []item) int {
	shared := 0
	for len(a) > 0 && len(b) > 0 {
		order := a[0].compare(b[0])
		if order == 0 {
			shared++
		}
		if order <= 0 {
			a = a[1:]
		}
		if order >= 0 {
			b = b[1:]
		}
	}
	return shared
}
