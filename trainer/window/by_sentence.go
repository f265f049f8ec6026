package window

import (
	"cmp"
	"fmt"
	"slices"

	"eventsmith.dev/eventsmith/trainer/event"
)

// BySentence makes each sentence a document, with the id "DOCUMENT#N" and its document's group, or
// else its document's id as the group. Events fall to sentences as they do to cores. An argument
// outside its event's sentence cannot be written down; lost counts those.
func BySentence(docs []event.Document) (split []event.Document, lost int) {
	numbers := map[string]int{} // documents that share an id number their sentences in one run
	for _, doc := range docs {
		parts := splitDocument(doc)
		for i := range parts {
			numbers[doc.ID]++
			parts[i].ID = fmt.Sprintf("%s#%d", doc.ID, numbers[doc.ID])
			parts[i].Group = cmp.Or(doc.Group, doc.ID)
			lost -= countArguments(parts[i])
		}
		lost += countArguments(doc)
		split = append(split, parts...)
	}
	return split, lost
}

func countArguments(doc event.Document) int {
	count := 0
	for _, e := range doc.Events {
		count += len(e.Arguments)
	}
	return count
}

func splitDocument(doc event.Document) []event.Document {
	text := []rune(doc.Text)
	spans := sentencesWithWholeTriggers(text, doc.Events)
	parts := make([]event.Document, len(spans))
	for i, span := range spans {
		parts[i] = event.Document{Text: string(text[span.Start:span.End]), Events: []event.Event{}}
	}
	for _, s := range distribute(doc.Events, spans) {
		e, sentence := doc.Events[s.source], spans[s.stretch]
		if e.Trigger != nil {
			e.Trigger = &event.Mention{Span: within(sentence, e.Trigger.Span), Text: e.Trigger.Text}
		}
		e.Arguments = []event.Argument{}
		for _, a := range s.arguments {
			if sentence.Contains(a.Span) {
				a.Span = within(sentence, a.Span)
				e.Arguments = append(e.Arguments, a)
			}
		}
		parts[s.stretch].Events = append(parts[s.stretch].Events, e)
	}
	for _, part := range parts {
		unlinkAbsent(part.Events)
	}
	return parts
}

// sentencesWithWholeTriggers joins the sentences that a trigger runs across, so no event is lost.
func sentencesWithWholeTriggers(text []rune, events []event.Event) []event.Span {
	spans := sentences(text)
	for _, e := range events {
		if trigger := e.TriggerSpan(); !trigger.Empty() && (event.Span{End: len(text)}).Contains(trigger) {
			spans = append(spans, trigger)
		}
	}
	slices.SortFunc(spans, event.Span.Compare)
	var joined []event.Span
	for _, span := range spans {
		if last := len(joined) - 1; last >= 0 && joined[last].Overlaps(span) {
			joined[last].End = max(joined[last].End, span.End)
		} else {
			joined = append(joined, span)
		}
	}
	return joined
}

// unlinkAbsent turns arguments that name an event of another sentence into plain mentions.
func unlinkAbsent(events []event.Event) {
	present := map[string]bool{}
	for _, e := range events {
		present[e.ID] = true
	}
	for _, e := range events {
		for i, a := range e.Arguments {
			if !present[a.Event] {
				e.Arguments[i].Event = ""
			}
		}
	}
}
