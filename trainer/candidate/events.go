package candidate

import (
	"cmp"
	"slices"
	"sort"

	"eventsmith.dev/eventsmith/trainer/event"
)

// Documents gives the ids and texts of docs with the events of sets, which holds one set for each.
func Documents(docs []event.Document, sets []Set, schema event.Schema, t Thresholds) []event.Document {
	predicted := make([]event.Document, len(docs))
	for i, doc := range docs {
		predicted[i] = event.Document{ID: doc.ID, Text: doc.Text, Events: sets[i].Events(doc.Text, schema, t)}
	}
	return predicted
}

// Events turns the candidates that reach their thresholds into events, numbered in text order.
// The result is never nil.
//
// A trigger is an event even without arguments, and an argument needs its trigger. Events without a
// trigger merge into one for each type. A type that has no other event gives one that holds only the type.
func (s Set) Events(text string, schema event.Schema, t Thresholds) []event.Event {
	runes := []rune(text)
	events := s.Clean(schema, len(runes)).decode(schema, t)
	slices.SortStableFunc(events, func(a, b event.Event) int { return position(a).Compare(position(b)) })
	for i := range events {
		e := &events[i]
		e.ID = event.IDAt(i)
		if e.Trigger != nil {
			e.Trigger.Text = string(runes[e.Trigger.Start:e.Trigger.End])
		}
		for j := range e.Arguments {
			a := &e.Arguments[j]
			a.Text = string(runes[a.Start:a.End])
		}
	}
	nest(events, schema)
	return events
}

// position is where an event stands in the text: at its trigger, or else at its first argument.
func position(e event.Event) event.Span {
	if e.Trigger == nil && len(e.Arguments) > 0 {
		return e.Arguments[0].Span
	}
	return e.TriggerSpan()
}

// decode gives the events of a clean set with all that the scorer reads: no ids, texts or nesting.
func (s Set) decode(schema event.Schema, t Thresholds) []event.Event {
	triggers := s.passing(t.Trigger)
	arguments := s.attach(schema, triggers, nil, t.Argument)

	events := make([]event.Event, 0, len(triggers))
	for _, trigger := range triggers {
		own := argumentsOf(arguments, trigger.Type, trigger.Span)
		for _, group := range split(own, s.LinksOf(trigger.Type, trigger.Span), t.Link) {
			e := newEvent(schema.Types[trigger.Type], group, trigger.P)
			e.Trigger = &event.Mention{Span: trigger.Span}
			e.Attributes = s.attributes(schema, trigger.Type, trigger.Span, group, t.Attribute)
			events = append(events, e)
		}
	}
	for index, typ := range schema.Types {
		p, proposed := s.typeP(index)
		own := argumentsOf(arguments, index, event.Span{})
		bare := proposed && p >= t.Type && len(triggersOf(triggers, index)) == 0
		if len(own) > 0 || bare {
			e := newEvent(typ, own, highest(p, own))
			e.Attributes = s.attributes(schema, index, event.Span{}, own, t.Attribute)
			events = append(events, e)
		}
	}
	return events
}

func (s Set) passing(threshold float32) (triggers []Trigger) {
	for _, c := range s.Triggers {
		if c.passes(threshold) {
			triggers = append(triggers, c)
		}
	}
	return triggers
}

// typeP is a type's highest probability in any window.
func (s Set) typeP(typ int) (p float32, proposed bool) {
	for _, c := range run(s.Types, func(c Type) int { return c.Type - typ }) {
		p, proposed = max(p, c.P), true
	}
	return p, proposed
}

func highest(p float32, arguments []Argument) float32 {
	for _, a := range arguments {
		p = max(p, a.P)
	}
	return p
}

// LinksOf gives a clean set's links between the arguments of one type and trigger.
func (s Set) LinksOf(typ int, trigger event.Span) []Link {
	return run(s.Links, func(l Link) int { return cmp.Or(l.Type-typ, l.Trigger.Compare(trigger)) })
}

func triggersOf(triggers []Trigger, typ int) []Trigger {
	return run(triggers, func(t Trigger) int { return t.Type - typ })
}

func argumentsOf(arguments []Argument, typ int, trigger event.Span) []Argument {
	return run(arguments, func(a Argument) int { return cmp.Or(a.Type-typ, a.Trigger.Compare(trigger)) })
}

// run is the stretch of a sorted list where side is 0; side is negative before it and positive after.
func run[T any](sorted []T, side func(T) int) []T {
	rest := sorted[sort.Search(len(sorted), func(i int) bool { return side(sorted[i]) >= 0 }):]
	return rest[:sort.Search(len(rest), func(i int) bool { return side(rest[i]) > 0 })]
}

func newEvent(typ event.Type, arguments []Argument, p float32) event.Event {
	e := event.Event{Type: typ.Name, Arguments: make([]event.Argument, len(arguments)), Confidence: p}
	for i, a := range arguments {
		e.Arguments[i] = event.Argument{Role: typ.Roles[a.Role], Span: a.Span, Confidence: a.P}
	}
	return e
}
