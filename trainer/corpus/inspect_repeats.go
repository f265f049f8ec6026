package corpus

import (
	"slices"

	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/score"
)

// maxExamples is how many contradictions are named. The rest are only counted.
const maxExamples = 5

// Contradictions are documents whose text an earlier document has, with other events.
type Contradictions struct {
	Count int `json:"count"`
	// Examples holds the ids of the first pairs, the earlier document first.
	Examples [][2]string `json:"examples,omitempty"`
}

// compare goes by the Event score, so ids, order and attributes make no difference.
func (c *Contradictions) compare(earlier, doc event.Document) {
	events := score.Of([]event.Document{earlier}, []event.Document{doc}).Event
	if events.Right == max(events.Gold, events.Predicted) {
		return
	}
	if c.Count++; c.Count <= maxExamples {
		c.Examples = append(c.Examples, [2]string{earlier.ID, doc.ID})
	}
}

// SharedTexts counts the docs whose text one of the others has, and those of them that disagree with
// the first such document.
func SharedTexts(docs, others []event.Document) (shared Share, contradictions Contradictions) {
	first := make(map[string]int, len(others))
	for i, other := range slices.Backward(others) {
		first[other.Text] = i
	}
	for _, doc := range docs {
		if i, found := first[doc.Text]; found {
			shared.Count++
			contradictions.compare(others[i], doc)
		}
	}
	return ShareOf(shared.Count, len(docs)), contradictions
}
