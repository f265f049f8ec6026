package prelabel

import (
	"slices"
	"sort"

	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/window"
)

// Propose gives doc with the rules' events after those that it has, which are a model's. Where both
// have the same type and trigger, only the model's is kept.
func (l *Labeller) Propose(doc event.Document) event.Document {
	type anchor struct {
		eventType string
		trigger   event.Span
	}
	known := map[anchor]bool{}
	for _, e := range doc.Events {
		known[anchor{e.Type, e.TriggerSpan()}] = true
	}
	doc.Events = slices.Concat(doc.Events, slices.DeleteFunc(l.events(doc.Text), func(e event.Event) bool {
		return known[anchor{e.Type, e.TriggerSpan()}]
	}))
	return doc
}

// events gives those with triggers sentence by sentence, and then one for each type without.
func (l *Labeller) events(text string) []event.Event {
	var events []event.Event
	chars, triggerless := []rune(text), make([]event.Event, len(l.types))
	for _, extent := range window.Sentences(text) {
		r := reading{labeller: l, sentence: newSentence(chars[extent.Start:extent.End]), start: extent.Start, found: map[string][]event.Span{}}
		for i, t := range l.types {
			cues := t.cues.find(r.sentence)
			switch {
			case len(cues) == 0:
			case t.Triggerless:
				triggerless[i].Type = t.Name
				triggerless[i].Arguments = append(triggerless[i].Arguments, r.arguments(t)...)
			default:
				events = append(events, r.triggered(t, cues)...)
			}
		}
	}
	return append(events, slices.DeleteFunc(triggerless, func(e event.Event) bool { return e.Type == "" })...)
}

// reading is one sentence being labelled. Its mentions count from the start of the document.
type reading struct {
	labeller *Labeller
	sentence
	start int
	// found holds the spans of each entity that a type has asked for.
	found map[string][]event.Span
}

func (r reading) mention(span event.Span) event.Mention {
	return event.Mention{Start: r.start + span.Start, End: r.start + span.End, Text: string(r.chars[span.Start:span.End])}
}

// triggered gives each argument to the nearest trigger, and in a tie to the earlier.
func (r reading) triggered(t eventType, triggers []event.Span) []event.Event {
	events := make([]event.Event, len(triggers))
	for i, trigger := range triggers {
		events[i] = event.Event{Type: t.Name, Trigger: new(r.mention(trigger))}
	}
	for _, a := range r.arguments(t) {
		nearest := sort.Search(len(events)-1, func(i int) bool { return events[i].Trigger.End > a.Start })
		if nearest > 0 && events[nearest-1].Trigger.Gap(a.Span) <= events[nearest].Trigger.Gap(a.Span) {
			nearest--
		}
		events[nearest].Arguments = append(events[nearest].Arguments, a)
	}
	return events
}

// arguments gives the entities that fill a type's roles, in text order. Of entities that overlap, such
// as a city in a hospital's name, the longest is kept; one span may fill several roles.
func (r reading) arguments(t eventType) []event.Argument {
	var spans []event.Span
	roles := map[event.Span][]string{}
	for i, role := range t.Roles {
		for _, entity := range t.fillers[i] {
			if _, searched := r.found[entity]; !searched {
				r.found[entity] = r.labeller.entities[entity].find(r.sentence)
			}
			for _, span := range r.found[entity] {
				if !slices.Contains(roles[span], role) {
					spans, roles[span] = append(spans, span), append(roles[span], role)
				}
			}
		}
	}
	var arguments []event.Argument
	for _, span := range longest(spans, len(r.chars)) {
		for _, role := range roles[span] {
			arguments = append(arguments, event.Argument{Role: role, Mention: r.mention(span)})
		}
	}
	return arguments
}
