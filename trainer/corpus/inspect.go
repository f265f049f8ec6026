package corpus

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"eventsmith.dev/eventsmith/trainer/event"
)

// Summary describes a corpus in numbers.
type Summary struct {
	Documents int `json:"documents"`
	Events    int `json:"events"`
	Arguments int `json:"arguments"`
	// Groups is the number of distinct group keys.
	Groups int `json:"groups"`
	// Characters describes the lengths of the texts.
	Characters Lengths `json:"characters"`

	// WithoutEvents is a share of the documents, as are the repeats, which count each document whose
	// text or id an earlier one has.
	WithoutEvents Share `json:"withoutEvents"`
	RepeatedTexts Share `json:"repeatedTexts"`
	RepeatedIDs   Share `json:"repeatedIds"`
	// Contradictions are among the repeated texts.
	Contradictions Contradictions `json:"contradictions"`

	// Overlapping events use a span, as trigger or argument, that another event uses the same way.
	Overlapping Share `json:"overlapping"`
	// Nested events have another event as an argument.
	Nested Share `json:"nested"`
	// SameTypeAndTrigger events differ from another in their arguments at most.
	SameTypeAndTrigger Share `json:"sameTypeAndTrigger"`
	WithoutTrigger     Share `json:"withoutTrigger"`
	WithoutArguments   Share `json:"withoutArguments"`

	// PaddedSpans start or end with white space, as a careless selection does and no token can.
	// FirstPadded is the id of the first document that has one.
	PaddedSpans int    `json:"paddedSpans"`
	FirstPadded string `json:"firstPadded,omitempty"`

	Types []TypeSummary `json:"types"`
	// Attributes counts the events that have each attribute.
	Attributes map[string]int `json:"attributes,omitempty"`
}

// Share is a count and its percentage of the whole.
type Share struct {
	Count   int     `json:"count"`
	Percent float64 `json:"percent"`
}

// ShareOf gives count as a share of whole.
func ShareOf(count, whole int) Share {
	return Share{Count: count, Percent: 100 * float64(count) / float64(max(whole, 1))}
}

// Lengths are order statistics, by nearest rank.
type Lengths struct {
	Min    int `json:"min"`
	Median int `json:"median"`
	P95    int `json:"p95"`
	Max    int `json:"max"`
}

// TypeSummary counts the events of one type and their arguments by role.
type TypeSummary struct {
	Name   string         `json:"name"`
	Events int            `json:"events"`
	Roles  map[string]int `json:"roles"`
}

// Inspect summarises docs. Types are sorted by name.
func Inspect(docs []event.Document) Summary {
	s := Summary{Documents: len(docs), Types: []TypeSummary{}}
	ids, groups := map[string]bool{}, map[string]bool{}
	firstWith := map[string]int{}
	types := map[string]*TypeSummary{}
	lengths := make([]int, len(docs))
	for i, doc := range docs {
		lengths[i] = utf8.RuneCountInString(doc.Text)
		s.WithoutEvents.add(len(doc.Events) == 0)
		if first, repeated := firstWith[doc.Text]; repeated {
			s.RepeatedTexts.Count++
			s.Contradictions.compare(docs[first], doc)
		} else {
			firstWith[doc.Text] = i
		}
		s.RepeatedIDs.add(ids[doc.ID])
		ids[doc.ID], groups[doc.Group] = true, true
		s.countShapes(doc.Events)
		for _, e := range doc.Events {
			s.countLabels(e, types)
			s.countPadding(e, doc.ID)
		}
	}
	delete(groups, "")
	s.Groups = len(groups)
	s.Characters = describeLengths(lengths)
	for _, name := range slices.Sorted(maps.Keys(types)) {
		s.Types = append(s.Types, *types[name])
	}
	setPercents(s.Documents, &s.WithoutEvents, &s.RepeatedTexts, &s.RepeatedIDs)
	setPercents(s.Events, &s.Overlapping, &s.Nested, &s.SameTypeAndTrigger, &s.WithoutTrigger, &s.WithoutArguments)
	return s
}

func (s *Summary) countLabels(e event.Event, types map[string]*TypeSummary) {
	s.Events++
	s.Arguments += len(e.Arguments)
	t := types[e.Type]
	if t == nil {
		t = &TypeSummary{Name: e.Type, Roles: map[string]int{}}
		types[e.Type] = t
	}
	t.Events++
	for _, a := range e.Arguments {
		t.Roles[a.Role]++
	}
	for name := range e.Attributes {
		if s.Attributes == nil {
			s.Attributes = map[string]int{}
		}
		s.Attributes[name]++
	}
}

func (s *Summary) countPadding(e event.Event, id string) {
	check := func(m event.Mention) {
		if strings.TrimSpace(m.Text) == m.Text {
			return
		}
		if s.PaddedSpans++; s.PaddedSpans == 1 {
			s.FirstPadded = id
		}
	}
	if e.Trigger != nil {
		check(*e.Trigger)
	}
	for _, a := range e.Arguments {
		check(a.Mention)
	}
}

// countShapes counts how one document's events relate to each other.
func (s *Summary) countShapes(events []event.Event) {
	type anchor struct {
		typ     string
		trigger event.Span
	}
	anchors, triggers := map[anchor]int{}, map[event.Span]int{}
	lastUser, shared := map[event.Span]int{}, map[event.Span]bool{}
	for i, e := range events {
		if e.Trigger != nil {
			anchors[anchor{e.Type, e.Trigger.Span}]++
			triggers[e.Trigger.Span]++
		}
		for _, a := range e.Arguments {
			if user, used := lastUser[a.Span]; used && user != i {
				shared[a.Span] = true
			}
			lastUser[a.Span] = i
		}
	}
	for _, e := range events {
		sharesArgument := slices.ContainsFunc(e.Arguments, func(a event.Argument) bool { return shared[a.Span] })
		s.Overlapping.add(sharesArgument || triggers[e.TriggerSpan()] > 1)
		s.Nested.add(slices.ContainsFunc(e.Arguments, func(a event.Argument) bool { return a.Event != "" }))
		s.SameTypeAndTrigger.add(anchors[anchor{e.Type, e.TriggerSpan()}] > 1)
		s.WithoutTrigger.add(e.Trigger == nil)
		s.WithoutArguments.add(len(e.Arguments) == 0)
	}
}

func (s *Share) add(holds bool) {
	if holds {
		s.Count++
	}
}

func setPercents(whole int, shares ...*Share) {
	for _, share := range shares {
		*share = ShareOf(share.Count, whole)
	}
}

func describeLengths(lengths []int) Lengths {
	if len(lengths) == 0 {
		return Lengths{}
	}
	slices.Sort(lengths)
	percentile := func(p int) int { return lengths[(len(lengths)*p+99)/100-1] }
	return Lengths{Min: lengths[0], Median: percentile(50), P95: percentile(95), Max: percentile(100)}
}
