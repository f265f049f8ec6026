package window_test

import (
	"reflect"
	"slices"
	"testing"

	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/window"
)

func TestBySentenceMovesEventsAndCountsLostArguments(t *testing.T) {
	const first, second, third = "Ann went to Rome.", "Bob flew to Oslo.", "Eve drove to Bern."
	doc := event.Document{ID: "d", Text: story, Events: []event.Event{
		gold(story, "Visit", "flew", "Who", "Bob", "Place", "Rome", "Place", "Oslo. Eve"),
		gold(story, "Case", "", "Who", "Ann", "Who", "Bob"),
	}}
	want := []event.Document{
		{ID: "d#1", Group: "d", Text: first, Events: []event.Event{gold(first, "Case", "", "Who", "Ann")}},
		{ID: "d#2", Group: "d", Text: second, Events: []event.Event{
			gold(second, "Visit", "flew", "Who", "Bob"), gold(second, "Case", "", "Who", "Bob"),
		}},
		{ID: "d#3", Group: "d", Text: third, Events: []event.Event{}},
	}
	if got, lost := window.BySentence([]event.Document{doc}); !reflect.DeepEqual(got, want) || lost != 2 {
		t.Errorf("lost %d, want 2\n got %+v\nwant %+v", lost, got, want)
	}
	if *doc.Events[0].Trigger != find(story, "flew") || doc.Events[0].Arguments[0].Mention != find(story, "Bob") {
		t.Error("the input was changed")
	}
}

func TestBySentenceKeepsGroupsAndMakesIDsUnique(t *testing.T) {
	split, _ := window.BySentence([]event.Document{
		{ID: "a", Group: "patient", Text: "一。二。"}, {ID: "a", Text: "三。"}, {ID: "a#1", Text: "四。"}, {ID: "blank", Text: " "},
	})
	var got []string
	for _, doc := range split {
		got = append(got, doc.ID+" "+doc.Group)
	}
	if want := []string{"a#1 patient", "a#2 patient", "a#3 a", "a#1#1 a#1"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestBySentenceNeverCutsATrigger(t *testing.T) {
	const joined = "Bob flew to Oslo. Eve drove to Bern."
	split, _ := window.BySentence([]event.Document{{Text: story, Events: []event.Event{gold(story, "Visit", "Oslo. Eve")}}})
	if len(split) != 2 || split[1].Text != joined || *split[1].Events[0].Trigger != find(joined, "Oslo. Eve") {
		t.Errorf("got %+v", split)
	}
}

func TestBySentenceKeepsOnlyLinksWithinTheSentence(t *testing.T) {
	near, far := gold(story, "Visit", "flew"), gold(story, "Case", "", "Who", "Ann")
	outer := gold(story, "Visit", "Oslo", "Place", "flew", "Who", "Bob")
	near.ID, outer.Arguments[0].Event = "E1", "E1"
	far.ID, outer.Arguments[1].Event = "E2", "E2"
	split, _ := window.BySentence([]event.Document{{Text: story, Events: []event.Event{outer, near, far}}})
	if got := split[1].Events[0].Arguments; got[0].Event != "E1" || got[1].Event != "" {
		t.Errorf("got %+v", got)
	}
}
