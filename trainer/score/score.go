package score

import (
	"maps"
	"slices"

	"eventsmith.dev/eventsmith/trainer/event"
)

// Of scores predictions against the gold documents in the same order.
func Of(gold, pred []event.Document) Scores { return NewGold(gold).Score(pred) }

// Gold is a corpus indexed for repeated scoring. It is safe for concurrent use.
type Gold struct {
	docs         []sets
	marks        []map[mark]bool // by document
	units        []int           // by document; see unitsOf
	types, roles inventory
}

// NewGold indexes docs.
func NewGold(docs []event.Document) *Gold {
	g := &Gold{docs: make([]sets, len(docs)), marks: make([]map[mark]bool, len(docs)), units: unitsOf(docs)}
	for i, doc := range docs {
		g.docs[i].fill(doc.Events)
		g.marks[i] = marksOf(doc.Events)
	}
	g.types = newInventory(g.docs, eti)
	g.roles = newInventory(g.docs, ac)
	return g
}

// Score compares pred[i] with the i-th gold document. Gold documents past the end of pred count as
// missed, and predictions past the end of the gold as wrong.
func (g *Gold) Score(pred []event.Document) Scores {
	var (
		scores      Scores
		found, none sets
		scratch     []item
	)
	counts := scores.all()
	for i := range max(len(g.docs), len(pred)) {
		var events []event.Event
		if i < len(pred) {
			events = pred[i].Events
		}
		found.fill(events)
		gold, marks := &none, map[mark]bool(nil)
		if i < len(g.docs) {
			gold, marks = &g.docs[i], g.marks[i]
			scratch = slots(scratch[:0], found[ac])
			scores.TypeDetection.FalseAcceptances += g.types.accepted(i, found[eti])
			scores.ArgumentDetection.FalseAcceptances += g.roles.accepted(i, scratch)
		}
		scores.Attributes.add(marks, marksOf(events))
		for level, c := range counts {
			c.add(found.against(gold, level))
		}
	}
	scores.TypeDetection.complete(scores.ETI, g.types.negatives)
	scores.ArgumentDetection.complete(scores.AC, g.roles.negatives)
	return scores
}

// TypeScores are the scores of one event type.
type TypeScores struct {
	Type   string `json:"type"`
	Scores Scores `json:"scores"`
}

// ByType scores each type that gold or pred uses, as if the others did not exist, sorted by name.
func ByType(gold, pred []event.Document) []TypeScores {
	names := map[string]bool{}
	for _, doc := range slices.Concat(gold, pred) {
		for _, e := range doc.Events {
			names[e.Type] = true
		}
	}
	rows := make([]TypeScores, 0, len(names))
	for _, name := range slices.Sorted(maps.Keys(names)) {
		rows = append(rows, TypeScores{Type: name, Scores: Of(only(name, gold), only(name, pred))})
	}
	return rows
}

func only(typ string, docs []event.Document) []event.Document {
	kept := make([]event.Document, len(docs))
	for i, doc := range docs {
		for _, e := range doc.Events {
			if e.Type == typ {
				kept[i].Events = append(kept[i].Events, e)
			}
		}
	}
	return kept
}
