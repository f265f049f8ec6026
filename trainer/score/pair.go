package score

import (
	"errors"
	"fmt"
	"slices"

	"eventsmith.dev/eventsmith/trainer/event"
)

// maxPairingErrors keeps the message readable when the wrong file was given.
const maxPairingErrors = 10

// Pair puts predictions in the order of the gold, by id. A gold document with no prediction is
// paired with one that has no events, and its id is listed in missing. It is an error for an id to
// be empty or repeated, or for a prediction to have an id or a text that the gold does not.
func Pair(gold, pred []event.Document) (paired []event.Document, missing []string, err error) {
	goldAt, goldErrs := positions("gold", gold)
	predAt, predErrs := positions("predicted", pred)
	errs := slices.Concat(goldErrs, predErrs)
	for _, doc := range pred {
		at, known := goldAt[doc.ID]
		switch {
		case doc.ID == "":
		case !known:
			errs = append(errs, fmt.Errorf(
				"predicted document %q is not in the gold; predict on the gold file itself, which keeps its ids", doc.ID))
		case doc.Text != gold[at].Text:
			errs = append(errs, fmt.Errorf(
				"document %q: the predicted text differs from the gold from character %d on; predict on the unchanged text",
				doc.ID, firstDifference(doc.Text, gold[at].Text)))
		}
	}
	if extra := len(errs) - maxPairingErrors; extra > 0 {
		errs = append(errs[:maxPairingErrors], fmt.Errorf("and %d more", extra))
	}
	if len(errs) > 0 {
		return nil, nil, errors.Join(errs...)
	}
	paired = make([]event.Document, len(gold))
	for i, doc := range gold {
		if at, ok := predAt[doc.ID]; ok {
			paired[i] = pred[at]
		} else {
			paired[i] = event.Document{ID: doc.ID, Text: doc.Text}
			missing = append(missing, doc.ID)
		}
	}
	return paired, missing, nil
}

func positions(side string, docs []event.Document) (map[string]int, []error) {
	at := make(map[string]int, len(docs))
	var errs []error
	for i, doc := range docs {
		first, repeated := at[doc.ID]
		switch {
		case doc.ID == "":
			errs = append(errs, fmt.Errorf("%s document %d has no id; give each document its own", side, i+1))
		case repeated:
			errs = append(errs, fmt.Errorf(
				"%s documents %d and %d share the id %q; give each document its own", side, first+1, i+1, doc.ID))
		default:
			at[doc.ID] = i
		}
	}
	return at, errs
}

func firstDifference(a, b string) int {
	left, right := []rune(a), []rune(b)
	at := 0
	for at < min(len(left), len(right)) && left[at] == right[at] {
		at++
	}
	return at
}
