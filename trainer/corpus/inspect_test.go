package corpus_test

import (
	"testing"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
)

func TestInspectCountsAWorkedExample(t *testing.T) {
	at := func(i int) event.Mention { return event.Mention{Start: i, End: i + 1} }
	docs := []event.Document{
		{ID: "a", Text: "0123456789", Group: "g", Events: []event.Event{
			{ID: "E1", Type: "Buy", Trigger: new(at(0)), Arguments: []event.Argument{{Role: "who", Mention: at(1)}}},
			{Type: "Buy", Trigger: new(at(0)), Attributes: map[string]string{"Negation": "true"}},
			{Type: "Topic", Arguments: []event.Argument{{Role: "Who.", Mention: at(1)}}},
			// One span in two roles of one event is no overlap, and neither is nesting.
			{Type: "Say", Trigger: new(at(5)), Arguments: []event.Argument{
				{Role: "what", Mention: at(0), Event: "E1"}, {Role: "who", Mention: at(6)}, {Role: "to", Mention: at(6)},
			}},
		}},
		{ID: "b", Text: "éé", Group: "g"},
		{ID: "b", Text: "abc"},
		{ID: "c", Text: "abc"},
	}
	one, three := corpus.Share{Count: 1, Percent: 25}, corpus.Share{Count: 3, Percent: 75}
	equal(t, corpus.Inspect(docs), corpus.Summary{
		Documents: 4, Events: 4, Arguments: 5, Groups: 1,
		Characters:    corpus.Lengths{Min: 2, Median: 3, P95: 10, Max: 10},
		WithoutEvents: three, RepeatedTexts: one, RepeatedIDs: one,
		Overlapping: three, Nested: one, SameTypeAndTrigger: corpus.Share{Count: 2, Percent: 50},
		WithoutTrigger: one, WithoutArguments: one,
		Types: []corpus.TypeSummary{
			{Name: "Buy", Events: 2, Roles: map[string]int{"who": 1}},
			{Name: "Say", Events: 1, Roles: map[string]int{"to": 1, "what": 1, "who": 1}},
			{Name: "Topic", Events: 1, Roles: map[string]int{"Who.": 1}},
		},
		Attributes: map[string]int{"Negation": 1},
	})
	equal(t, corpus.Inspect(nil), corpus.Summary{Types: []corpus.TypeSummary{}})
}
