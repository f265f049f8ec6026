package score

import (
	"reflect"
	"testing"

	"eventsmith.dev/eventsmith/trainer/event"
)

func TestAttributesCountOnTheirTriggerAndOnTheirWholeEvent(t *testing.T) {
	on := func(trigger, theme int, attributes map[string]string) event.Event {
		at := func(start int) event.Mention { return event.Mention{Start: start, End: start + 1} }
		return event.Event{Type: "Bind", Trigger: new(at(trigger)), Arguments: []event.Argument{{Role: "Theme", Mention: at(theme)}}, Attributes: attributes}
	}
	negated := map[string]string{"Negation": "true"}
	gold := []event.Document{
		{Events: []event.Event{on(0, 1, nil), on(0, 2, negated), on(5, 6, map[string]string{"Tense": "past"})}},
		{Events: []event.Event{on(0, 1, negated)}}, // has no prediction
	}
	pred := []event.Document{{Events: []event.Event{on(0, 1, negated), on(0, 2, negated), on(5, 6, map[string]string{"Tense": "future"})}}}
	want := AttributeScores{AttributeCounts{Counts{1, 2, 3}, Counts{1, 3, 3}}, map[string]AttributeCounts{
		"Negation": {Counts{1, 1, 2}, Counts{1, 2, 2}},
		"Tense":    {Counts{0, 1, 1}, Counts{0, 1, 1}},
	}}
	scores := Of(gold, pred)
	if !reflect.DeepEqual(scores.Attributes, want) {
		t.Errorf("got %+v, want %+v", scores.Attributes, want)
	}
	if scores.Event != (Counts{3, 3, 4}) {
		t.Errorf("attributes changed Event to %+v", scores.Event)
	}
}
