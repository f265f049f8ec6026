package candidate

import (
	"cmp"
	"maps"
	"slices"
	"unicode/utf8"

	"eventsmith.dev/eventsmith/trainer/event"
)

// mostLinked bounds the fillers of a trigger that get links, whose number grows with their square.
const mostLinked = 64

// Of gives the candidates behind finished events, such as another system's. What has no confidence is
// sure, and labels that the schema lacks are left out.
func Of(doc event.Document, schema event.Schema) Set {
	sure := func(confidence float32) float32 { return min(max(cmp.Or(confidence, 1), Floor), 1) }
	length := utf8.RuneCountInString(doc.Text)
	var s Set
	// holders lists, for each type and trigger, the events that have each filler.
	holders := map[Trigger]map[Filler][]int{}
	for at, e := range doc.Events {
		typ, trigger := schema.Index(e.Type), e.TriggerSpan()
		if typ < 0 {
			continue
		}
		if trigger.Empty() {
			s.Types = append(s.Types, Type{Type: typ, Core: event.Span{End: length}, P: sure(e.Confidence)})
		} else {
			s.Triggers = append(s.Triggers, Trigger{Type: typ, Span: trigger, P: sure(e.Confidence)})
		}
		owner := Trigger{Type: typ, Span: trigger}
		if holders[owner] == nil {
			holders[owner] = map[Filler][]int{}
		}
		for _, a := range e.Arguments {
			if filler := (Filler{Role: slices.Index(schema.Types[typ].Roles, a.Role), Span: a.Span}); filler.Role >= 0 {
				s.Arguments = append(s.Arguments, Argument{Type: typ, Filler: filler, Trigger: trigger, P: sure(a.Confidence)})
				holders[owner][filler] = append(holders[owner][filler], at)
			}
		}
	}
	for owner, held := range holders {
		if !owner.Span.Empty() && len(held) <= mostLinked {
			s.Links = append(s.Links, apart(owner, held)...)
		}
	}
	return s.Clean(schema, length)
}

// AttributesIn gives the attributes of finished events as votes: each trigger and argument has the share
// of its events that have each value.
func AttributesIn(doc event.Document, schema event.Schema) (all []Attributes) {
	type subject struct {
		typ               int
		trigger, argument event.Span
	}
	votes := map[subject][][][]float32{}
	for _, e := range doc.Events {
		typ := schema.Index(e.Type)
		if typ < 0 {
			continue
		}
		vote := make([][]float32, len(schema.Attributes))
		for i, value := range schema.NumberValues(e.Attributes) {
			if vote[i] = make([]float32, len(schema.Attributes[i].Values)); value != event.Absent {
				vote[i][value] = 1
			}
		}
		subjects := map[subject]bool{{typ: typ, trigger: e.TriggerSpan()}: true}
		for _, a := range e.Arguments {
			subjects[subject{typ, e.TriggerSpan(), a.Span}] = true
		}
		for s := range subjects {
			votes[s] = append(votes[s], vote)
		}
	}
	for s, own := range votes {
		all = append(all, Attributes{Type: s.typ, Trigger: s.trigger, Argument: s.argument, P: MeanAttributes(own)})
	}
	slices.SortFunc(all, Attributes.compare)
	return all
}

// apart gives a link of probability 0 for each pair of fillers that no event holds together.
func apart(owner Trigger, holders map[Filler][]int) (links []Link) {
	fillers := slices.Collect(maps.Keys(holders))
	for i, a := range fillers {
		for _, b := range fillers[:i] {
			holdsB := func(at int) bool { _, found := slices.BinarySearch(holders[b], at); return found }
			if !slices.ContainsFunc(holders[a], holdsB) {
				links = append(links, Link{Type: owner.Type, Trigger: owner.Span, A: a, B: b})
			}
		}
	}
	return links
}
