package extractor

import (
	"reflect"
	"testing"

	"eventsmith.dev/eventsmith/trainer/event"
)

func TestSentencesEventsGoBackIntoTheirDocuments(t *testing.T) {
	at := func(start, end int) event.Mention { return event.Mention{Start: start, End: end} }
	nested := func(outer, inner string, from int) []event.Event {
		shared := new(at(from, from+1))
		return []event.Event{
			{ID: outer, Trigger: shared, Arguments: []event.Argument{{Mention: at(from, from+1), Event: inner}, {Mention: at(from+2, from+3)}}},
			{ID: inner, Trigger: shared},
		}
	}
	docs := []event.Document{{ID: "a", Text: "😀 is here.  So is this."}, {ID: "b"}}
	got, err := bySentence(docs, func(sentences []event.Document) ([]event.Document, error) {
		if len(sentences) != 2 || sentences[1].Text != "So is this." {
			t.Fatalf("sentences = %+v", sentences)
		}
		for i := range sentences {
			sentences[i].Events = nested("E1", "E2", 0)
		}
		return sentences, nil
	})
	docs[0].Events, docs[1].Events = append(nested("E1", "E2", 0), nested("E3", "E4", 12)...), []event.Event{}
	if err != nil || !reflect.DeepEqual(got, docs) {
		t.Errorf("got  %+v, %v\nwant %+v", got, err, docs)
	}
}
