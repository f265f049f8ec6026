// Package findings says what is odd about a corpus before anything is trained on it. `data inspect`
// prints the findings, and an experiment's report holds the same. It needs no cgo.
package findings

import (
	"maps"
	"slices"
	"sync"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
	"eventsmith.dev/eventsmith/trainer/window"
	"eventsmith.dev/eventsmith/trainer/wordpiece"
)

// fewEvents is the number of training events below which a type counts as rare.
const fewEvents = 10

// Split is a part of a corpus, with the record of how it came to be.
type Split struct {
	report.Split
	Docs []event.Document
}

// Relabel applies a schema's changes, and records them.
func (s *Split) Relabel(r event.Relabelling) { s.Docs, s.Changes = r.Apply(s.Docs) }

// BySentence makes each sentence a document, and records how many arguments that costs.
func (s *Split) BySentence() {
	s.Sentences = true
	s.Docs, s.OutsideSentence = bySentence(s.Docs)
}

func bySentence(docs []event.Document) ([]event.Document, corpus.Share) {
	arguments := 0
	for _, doc := range docs {
		for _, e := range doc.Events {
			arguments += len(e.Arguments)
		}
	}
	sentences, lost := window.BySentence(docs)
	return sentences, corpus.ShareOf(lost, arguments)
}

// View is one way in which models see text.
type View struct {
	Encoder string
	// Tokenizer is a pretrained encoder's. Without one, it is learned from the training texts.
	Tokenizer    *wordpiece.Tokenizer
	WindowTokens int
}

// Of examines one or more splits, of which the first is the one that models learn from.
func Of(splits []Split, views []View) report.Findings {
	schema := event.InferSchema(splits[0].Docs)
	cutters := cuttersOf(views, splits[0].Docs, schema)
	var found report.Findings
	for i, split := range splits {
		s := split.Split
		s.Summary = corpus.Inspect(split.Docs)
		if !s.Sentences {
			_, s.OutsideSentence = bySentence(split.Docs)
		}
		for _, earlier := range splits[:i] {
			if texts, contradictions := corpus.SharedTexts(split.Docs, earlier.Docs); texts.Count > 0 {
				s.Shared = append(s.Shared, report.Shared{With: earlier.Name, Texts: texts, Contradictions: contradictions})
			}
		}
		if i == 0 {
			s.Rare = rare(s.Summary.Types)
		}
		s.Unseen = unseen(s.Summary.Types, schema)
		s.Unlearned = unlearned(split.Docs, schema)
		gold := score.NewGold(split.Docs)
		for j, view := range views {
			s.Ceilings = append(s.Ceilings, report.Ceiling{
				Encoder: view.Encoder, WindowTokens: view.WindowTokens, Scores: gold.Score(cutters[j].Reachable(split.Docs)),
			})
		}
		found.Splits = append(found.Splits, s)
	}
	found.Warnings = warnings(found.Splits)
	return found
}

func cuttersOf(views []View, train []event.Document, schema event.Schema) []window.Cutter {
	learned := sync.OnceValue(func() *wordpiece.Tokenizer {
		texts := make([]string, len(train))
		for i, doc := range train {
			texts[i] = doc.Text
		}
		return wordpiece.Learn(texts, wordpiece.UsualSize)
	})
	cutters := make([]window.Cutter, len(views))
	for i, view := range views {
		cutters[i] = window.Cutter{Tokenizer: view.Tokenizer, Schema: schema, MaxTokens: view.WindowTokens}
		if view.Tokenizer == nil {
			cutters[i].Tokenizer = learned()
		}
	}
	return cutters
}

func rare(types []corpus.TypeSummary) []report.Label {
	var labels []report.Label
	for _, t := range types {
		if t.Events < fewEvents {
			labels = append(labels, report.Label{Type: t.Name, Count: t.Events})
		}
	}
	return labels
}

func unlearned(docs []event.Document, schema event.Schema) map[string]int {
	counts := map[string]int{}
	for _, doc := range docs {
		for _, e := range doc.Events {
			learned := schema.NameValues(schema.NumberValues(e.Attributes))
			for name := range e.Attributes {
				if _, ok := learned[name]; !ok {
					counts[name]++
				}
			}
		}
	}
	return counts
}

func unseen(types []corpus.TypeSummary, schema event.Schema) []report.Label {
	var labels []report.Label
	for _, t := range types {
		at := schema.Index(t.Name)
		if at < 0 {
			labels = append(labels, report.Label{Type: t.Name, Count: t.Events})
			continue
		}
		for _, role := range slices.Sorted(maps.Keys(t.Roles)) {
			if !slices.Contains(schema.Types[at].Roles, role) {
				labels = append(labels, report.Label{Type: t.Name, Role: role, Count: t.Roles[role]})
			}
		}
	}
	return labels
}
