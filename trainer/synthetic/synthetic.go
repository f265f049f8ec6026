// Package synthetic generates the demo corpus: English epidemic reports about invented people and
// places, in the five event types of the MFHEE paper's section 3.1. One role is added to the
// paper's, "source", which another event fills.
package synthetic

import (
	"fmt"
	"math/rand/v2"

	"eventsmith.dev/eventsmith/trainer/event"
)

// Examples are texts that no split holds, to show a trained model at work. They have, in turn, an
// event without a trigger, two types on one trigger, two events of one type on one trigger, a nested
// event, and no event.
var Examples = []string{
	"Marela Tovwick, aged 52, is a woman who works as a baker in Brenford. The patient was diagnosed at Kelmouth General Hospital on 9 March.",
	"While infectious, the patient rode a bus with plate KD-4471 to Dunholm Market on 3 February.",
	"The resident visited Varstead Library on Monday and Orlbury Station on Friday.",
	"The patient was infected on 12 January during a trip to Selwick Arena with two colleagues.",
	"Officials in Brenford asked residents to wash their hands and to avoid Dunholm Market.",
}

// Corpus generates 900, 200 and 200 documents, no two with the same text. Dev and test each have
// sentence patterns, triggers, names and places that the other splits lack.
func Corpus(seed int64) (train, dev, test []event.Document) {
	seen := map[string]bool{}
	for _, text := range Examples {
		seen[text] = true
	}
	generate := func(name string, of split, size int) []event.Document {
		g := generator{random: rand.New(rand.NewPCG(uint64(seed), uint64(of))), split: of}
		docs := make([]event.Document, 0, size)
		for len(docs) < size {
			if doc := g.document(); !seen[doc.Text] {
				seen[doc.Text] = true
				doc.ID = fmt.Sprintf("%s-%03d", name, len(docs)+1)
				docs = append(docs, doc)
			}
		}
		return docs
	}
	return generate("train", trainSplit, 900), generate("dev", devSplit, 200), generate("test", testSplit, 200)
}

type split int

const (
	trainSplit split = iota
	devSplit
	testSplit
)

// choices holds the wording that all splits share, and that which dev or test alone has.
type choices[T any] struct {
	shared, dev, test []T
	// novelty is how often dev and test use their own.
	novelty float64
}

type generator struct {
	random *rand.Rand
	split  split
}

func (g generator) chance(p float64) bool { return g.random.Float64() < p }

func pick[T any](g generator, c choices[T]) T {
	from := c.shared
	if own := [...][]T{devSplit: c.dev, testSplit: c.test}[g.split]; len(own) > 0 && g.chance(c.novelty) {
		from = own
	}
	return from[g.random.IntN(len(from))]
}

// document has at most one CaseInformation sentence, as events without a trigger merge per document.
func (g generator) document() event.Document {
	doc := event.Document{Events: []event.Event{}}
	say := func(c choices[pattern]) { g.sentence(&doc, pick(g, c)) }
	course := []choices[pattern]{activities, activities, infections, confirmations}
	sayCourse := func() { say(course[g.random.IntN(len(course))]) }
	switch kind := g.random.Float64(); {
	case kind < 0.10:
		say(distractors)
	case kind < 0.28:
		say(outbreaks)
	case kind < 0.53:
		say(cases)
		if g.chance(0.6) {
			sayCourse()
		}
	default:
		sayCourse()
		if g.chance(0.35) {
			say(confirmations)
		}
	}
	if g.chance(0.2) {
		say(distractors)
	}
	return doc
}
