package fusion

import (
	"reflect"
	"testing"

	"eventsmith.dev/eventsmith/trainer/calibration"
	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/settings"
)

func TestAFusionKeepsAttributesAtAThresholdFromDev(t *testing.T) {
	trigger := event.Span{Start: 0, End: 4}
	members := []Member{{Name: "a", Task: settings.Joint}, {Name: "b", Task: settings.Tagger}, {Name: "silent", Task: settings.Tagger}}
	var dev []event.Document
	sets := make([][]candidate.Set, len(members))
	// Only the mean of the two members tells the negated events, and it stays below one half.
	for i, votes := range [][2]float32{{0.5, 0.1}, {0.1, 0.5}, {0.3, 0}, {0, 0.3}} {
		e := event.Event{Type: "Bind", Trigger: &event.Mention{Span: trigger}}
		if i < 2 {
			e.Attributes = map[string]string{"Negation": "true"}
		}
		dev = append(dev, event.Document{Text: "bind" + string(rune('a'+i)), Events: []event.Event{e}})
		for member := range members {
			set := candidate.Set{Triggers: []candidate.Trigger{{Span: trigger, P: 0.9}}}
			if member < len(votes) {
				set.Attributes = []candidate.Attributes{{Trigger: trigger, P: [][]float32{{votes[member]}}}}
			}
			sets[member] = append(sets[member], set)
		}
	}
	m, _, err := Fit(Design{Members: members, Schema: event.InferSchema(dev)}, nil, dev, sets, "TC")
	if err != nil {
		t.Fatal(err)
	}
	defer m.Close()
	fused, err := m.Fuse(dev, sets)
	if err != nil {
		t.Fatal(err)
	}
	decoder := calibration.Decoder{Schema: m.Schema, Thresholds: m.Summary().Thresholds}
	for i, doc := range decoder.Documents(dev, fused, 0) {
		if len(doc.Events) != 1 || !reflect.DeepEqual(doc.Events[0].Attributes, dev[i].Events[0].Attributes) {
			t.Errorf("document %d has %+v", i, doc.Events)
		}
	}
}
