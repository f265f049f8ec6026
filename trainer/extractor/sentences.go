package extractor

import (
	"slices"

	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/window"
)

// bySentence has extract read each sentence as a document, and puts the events back into docs.
func bySentence(docs []event.Document, extract func([]event.Document) ([]event.Document, error)) ([]event.Document, error) {
	type place struct{ doc, start int }
	var (
		sentences []event.Document
		places    []place
		joined    = slices.Clone(docs)
	)
	for i, doc := range docs {
		joined[i].Events = []event.Event{}
		text := []rune(doc.Text)
		for _, s := range window.Sentences(doc.Text) {
			sentences = append(sentences, event.Document{ID: doc.ID, Text: string(text[s.Start:s.End])})
			places = append(places, place{i, s.Start})
		}
	}
	found, err := extract(sentences)
	if err != nil {
		return nil, err
	}
	for i, sentence := range found {
		doc := &joined[places[i].doc]
		doc.Events = append(doc.Events, moved(sentence.Events, places[i].start, len(doc.Events))...)
	}
	return joined, nil
}

// moved shifts events by some code points, and numbers them after some earlier ones.
func moved(events []event.Event, by, earlier int) []event.Event {
	ids := map[string]string{}
	for i, e := range events {
		ids[e.ID] = event.IDAt(earlier + i)
	}
	shift := func(m *event.Mention) { m.Start, m.End = m.Start+by, m.End+by }
	for i := range events {
		e := &events[i]
		e.ID = ids[e.ID]
		if e.Trigger != nil {
			trigger := *e.Trigger // events that share a trigger may share this
			shift(&trigger)
			e.Trigger = &trigger
		}
		for j := range e.Arguments {
			a := &e.Arguments[j]
			shift(&a.Mention)
			a.Event = ids[a.Event]
		}
	}
	return events
}
