package flat

import (
	"reflect"
	"slices"
	"testing"

	"eventsmith.dev/eventsmith/trainer/crf"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/window"
)

const buy, person, sell = 0, 1, 2

var schema = event.Schema{Types: []event.Type{
	{Name: "Buy", Roles: []string{"price", "who"}, Triggered: true},
	{Name: "Person", Roles: []string{"who"}, Triggerless: true},
	{Name: "Sell", Roles: []string{"who"}, Triggered: true},
}}

func at(token int) event.Span { return event.Span{Start: token, End: token + 1} }

// tokens makes a window whose tokens are one character each.
func tokens(n int, events ...window.Event) window.Window {
	w := window.Window{IDs: make([]int64, n), Core: event.Span{End: n}, Events: events}
	for i := range n {
		w.Offsets = append(w.Offsets, at(i))
	}
	return w
}

func TestOnlyJointLabelsAndThoseWithoutATriggerNameARolesType(t *testing.T) {
	for joint, want := range map[bool][]label{
		false: {{buy, true, ""}, {anyType, false, "price"}, {anyType, false, "who"}, {person, false, "who"}, {sell, true, ""}},
		true:  {{buy, true, ""}, {buy, false, "price"}, {buy, false, "who"}, {person, false, "who"}, {sell, true, ""}, {sell, false, "who"}},
	} {
		if got := newLabels(schema, joint).all; !slices.Equal(got, want) {
			t.Errorf("joint %t: labels %v, want %v", joint, got, want)
		}
	}
}

func TestWhereGoldSpansOverlapTheTriggerAndTheFirstTypeAreLearned(t *testing.T) {
	w := tokens(5,
		window.Event{Type: sell, Trigger: at(1), Arguments: []window.Argument{{Role: 0, Span: at(2)}}},
		window.Event{Type: buy, Trigger: at(1), Arguments: []window.Argument{{Role: 1, Span: at(0)}, {Role: 0, Span: at(4)}}},
		window.Event{Type: sell, Trigger: at(4)})
	// B-Buy-who, B-Buy, O, O, B-Sell
	if got, want := newLabels(schema, true).gold(w), []int{5, 1, 0, 0, 9}; !slices.Equal(got, want) {
		t.Errorf("tags %v, want %v", got, want)
	}
}

func TestTheBestPathStandsAndOnlyItsGapsAreFilled(t *testing.T) {
	onPath, inGap := crf.Span{Span: at(0), P: 0.3, Best: true}, crf.Span{Span: at(2), P: 0.2}
	spans := []crf.Span{{Span: event.Span{End: 2}, P: 0.4}, {Label: 1, Span: at(2), P: 0.1}, inGap, onPath}
	if got, want := disjoint(spans, 3), []crf.Span{onPath, inGap}; !slices.Equal(got, want) {
		t.Errorf("spans %v, want %v", got, want)
	}
}

func TestARoleTakesItsTypeFromTheNearestTriggerThatHasTheRole(t *testing.T) {
	l := newLabels(schema, false)
	span := func(of label, token int, best bool) crf.Span {
		return crf.Span{Label: l.index[of], Span: at(token), P: 0.5, Best: best}
	}
	set := l.candidates(tokens(8), []crf.Span{
		span(label{typ: buy, trigger: true}, 0, true), span(label{typ: sell, trigger: true}, 3, true),
		span(label{typ: anyType, role: "price"}, 4, true), span(label{typ: anyType, role: "who"}, 6, true),
		span(label{typ: buy, trigger: true}, 7, false),
	})
	got := map[int]int{}
	for _, a := range set.Arguments {
		got[a.Span.Start] = a.Type
	}
	if want := map[int]int{4: buy, 6: sell}; !reflect.DeepEqual(got, want) {
		t.Errorf("types by token %v, want %v", got, want)
	}
}
