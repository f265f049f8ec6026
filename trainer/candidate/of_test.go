package candidate_test

import (
	"testing"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/score"
)

func TestFinishedEventsComeBackFromTheirCandidates(t *testing.T) {
	at := func(start int) event.Mention { return event.Mention{Start: start, End: start + 1} }
	binds := func(a, b int) event.Event {
		return event.Event{Type: "Bind", Trigger: new(at(0)), Arguments: []event.Argument{{Role: "Theme", Mention: at(a)}, {Role: "Site", Mention: at(b)}}}
	}
	known := []event.Document{{Text: "abcdefgh", Events: []event.Event{
		binds(1, 2), binds(1, 3), binds(4, 5), {Type: "Case", Arguments: []event.Argument{{Role: "Age", Mention: at(6), Confidence: 0.7}}},
	}}}
	schema := event.InferSchema(known)
	given := event.Document{Text: known[0].Text, Events: append(known[0].Events[:4:4], event.Event{Type: "Unknown", Trigger: new(at(7))})}
	back := candidate.Documents(known, []candidate.Set{candidate.Of(given, schema)}, schema, candidate.Even)
	if got := score.Of(known, back).Event; got != (score.Counts{Right: 4, Predicted: 4, Gold: 4}) {
		t.Errorf("got %+v from %+v", got, back)
	}
}

func TestOneOfTwoEventsOnATriggerComesBackNegated(t *testing.T) {
	at := func(start int) event.Mention { return event.Mention{Start: start, End: start + 1} }
	binds := func(theme int, attributes map[string]string) event.Event {
		return event.Event{Type: "Bind", Trigger: new(at(0)), Arguments: []event.Argument{{Role: "Theme", Mention: at(theme)}}, Attributes: attributes}
	}
	negated := map[string]string{"Negation": "true"}
	docs := []event.Document{{Text: "abcd", Events: []event.Event{binds(1, nil), binds(2, negated), binds(3, negated)}}}
	schema := event.InferSchema(docs)
	set := candidate.Of(docs[0], schema)
	set.Attributes = candidate.AttributesIn(docs[0], schema)
	back := candidate.Documents(docs, []candidate.Set{set}, schema, candidate.Even)
	if got := score.Of(docs, back).Attributes.AttributePlus; got != (score.Counts{Right: 2, Predicted: 2, Gold: 2}) {
		t.Errorf("got %+v from %+v", got, back)
	}
}
