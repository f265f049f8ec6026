// Package analysis says where models go wrong: scores by type, by role and by the shape of events, and a
// verdict on every item in dev. It is written once, beside the report, in a form that can be browsed
// without being loaded.
package analysis

import (
	"maps"
	"path"
	"slices"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/score"
)

// Dir is the name of an analysis's folder, in a report's result and in a run's folder alike.
const Dir = "analysis"

// The files of an analysis. Only GoldFile and those of PredictedFile quote the corpus.
const (
	// SummaryFile holds a Summary.
	SummaryFile = "summary.json"
	// GoldFile holds the dev documents, one a line.
	GoldFile = "dev.jsonl"
	// CurvesFile holds the trainings' learning curves by key. Whoever has them adds it.
	CurvesFile = "curves.json"
)

// PredictedFile holds a model's events in each dev document, a list a line.
func PredictedFile(model string) string { return path.Join("models", model+".jsonl") }

// IndexFile holds a model's mistakes in each dev document, for Search.
func IndexFile(model string) string { return path.Join("models", model+".index") }

// Summary breaks down the scores of each model's seed that is best on dev.
type Summary struct {
	// Labels is the list that the indexes refer to.
	Labels []Label `json:"labels"`
	Models []Model `json:"models"`
}

// Model is one model's part of a Summary.
type Model struct {
	Name string `json:"name"`
	// TypesOnly marks a classifier, which is judged on event types alone.
	TypesOnly bool      `json:"typesOnly,omitempty"`
	Dev       Breakdown `json:"dev"`
	Test      Breakdown `json:"test"`
}

// Breakdown holds the scores of parts of one split.
type Breakdown struct {
	Subsets []Subset `json:"subsets"`
	// Labels are sorted, so each type comes before its roles.
	Labels []LabelScores `json:"labels"`
}

// Subset holds the scores on the documents whose gold has events of some shape.
type Subset struct {
	Name      string       `json:"name"`
	Documents int          `json:"documents"`
	Scores    score.Scores `json:"scores"`
}

// LabelScores holds the counts of one label by metric: ETI, TC, AC and AC+ for a type, and the last two
// for a role.
type LabelScores struct {
	Label
	Counts map[string]score.Counts `json:"counts"`
}

// shapes are the subsets, which use the definitions of the data's findings. A document may be in both of
// the last two.
var shapes = []struct {
	name string
	has  func(corpus.Summary) bool
}{
	{"flat", func(s corpus.Summary) bool { return s.Events > 0 && s.Overlapping.Count+s.Nested.Count == 0 }},
	{"overlapping", func(s corpus.Summary) bool { return s.Overlapping.Count > 0 }},
	{"nested", func(s corpus.Summary) bool { return s.Nested.Count > 0 }},
}

// split is a gold split, with the positions of its documents in each of shapes.
type split struct {
	docs   []event.Document
	shaped [][]int
}

func newSplit(docs []event.Document) split {
	s := split{docs: docs, shaped: make([][]int, len(shapes))}
	for i := range docs {
		summary := corpus.Inspect(docs[i : i+1])
		for j, shape := range shapes {
			if shape.has(summary) {
				s.shaped[j] = append(s.shaped[j], i)
			}
		}
	}
	return s
}

func (s split) breakDown(predicted []event.Document) Breakdown {
	b := Breakdown{Labels: byLabel(s.docs, predicted)}
	for j, positions := range s.shaped {
		var part paired
		for _, i := range positions {
			part.add(s.docs[i].Events, predicted[i].Events)
		}
		b.Subsets = append(b.Subsets, Subset{Name: shapes[j].name, Documents: len(positions), Scores: score.Of(part.gold, part.predicted)})
	}
	return b
}

// paired collects parts of documents for the scorer.
type paired struct{ gold, predicted []event.Document }

func (p *paired) add(gold, predicted []event.Event) {
	p.gold, p.predicted = append(p.gold, event.Document{Events: gold}), append(p.predicted, event.Document{Events: predicted})
}

// byLabel scores each label on only the documents that use it, so that its cost does not grow with the
// number of labels.
func byLabel(gold, predicted []event.Document) []LabelScores {
	parts := map[Label]paired{}
	for i := range gold {
		wanted, found := splitByLabel(gold[i].Events), splitByLabel(predicted[i].Events)
		for label := range found {
			if wanted[label] == nil {
				wanted[label] = []event.Event{}
			}
		}
		for label := range wanted {
			part := parts[label]
			part.add(wanted[label], found[label])
			parts[label] = part
		}
	}
	var rows []LabelScores
	for _, label := range slices.SortedFunc(maps.Keys(parts), Label.compare) {
		scores := score.Of(parts[label].gold, parts[label].predicted)
		counts := map[string]score.Counts{"AC": scores.AC, "AC+": scores.ACPlus}
		if label.Role == "" {
			counts["ETI"], counts["TC"] = scores.ETI, scores.TC
		}
		rows = append(rows, LabelScores{label, counts})
	}
	return rows
}

// splitByLabel gives the events of each type, and for each role events that have no other.
func splitByLabel(events []event.Event) map[Label][]event.Event {
	parts := map[Label][]event.Event{}
	for _, e := range events {
		parts[Label{Type: e.Type}] = append(parts[Label{Type: e.Type}], e)
		for i, a := range e.Arguments {
			label := Label{e.Type, a.Role}
			parts[label] = append(parts[label], event.Event{Type: e.Type, Trigger: e.Trigger, Arguments: e.Arguments[i : i+1]})
		}
	}
	return parts
}
