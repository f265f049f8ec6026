package worker

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"eventsmith.dev/eventsmith/experiment/api/strict"
	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
	"eventsmith.dev/eventsmith/trainer/window"
)

// cutShare is the part of the given training data that a missing dev or test takes.
const cutShare = 0.1

// splits is a corpus. Until complete is called, dev and test may be nil.
type splits struct {
	train, dev, test []event.Document
	warnings         []string
}

func (s *splits) warn(format string, args ...any) {
	s.warnings = append(s.warnings, fmt.Sprintf(format, args...))
}

// findings is what the report says about the data.
type findings struct {
	Splits   []report.Split `json:"splits"`
	Warnings []string       `json:"warnings,omitempty"`
}

// complete cuts the missing splits from train, and only then cuts sentences, so that those of one
// document stay on one side.
func (s *splits) complete(unit string) error {
	given, share := len(s.train), cutShare
	for _, split := range []*[]event.Document{&s.test, &s.dev} {
		if *split != nil {
			continue
		}
		if s.train, *split = corpus.Cut(s.train, share); len(s.train) == 0 || len(*split) == 0 {
			return fmt.Errorf("data.train has too few documents (%d) to cut dev and test from, given that identical texts and groups stay together; add more, or name data.dev and data.test", given)
		}
		share = cutShare / (1 - cutShare)
	}
	if unit == v1alpha1.UnitSentence {
		var lost [3]int
		s.train, lost[0] = window.BySentence(s.train)
		s.dev, lost[1] = window.BySentence(s.dev)
		s.test, lost[2] = window.BySentence(s.test)
		if lost != [3]int{} {
			s.warn("unit: sentence leaves out the arguments that lie outside their event's sentence, from training and scores alike: %d in train, %d in dev and %d in test", lost[0], lost[1], lost[2])
		}
	}
	return nil
}

// check fails if nothing could be learned, or nothing chosen by one of the metrics.
func (s *splits) check(metrics []string) error {
	if !hasEvents(s.train) {
		return errors.New("the training data has no events; see what is read from it with `eventsmith data inspect`")
	}
	if !hasEvents(s.dev) {
		return fmt.Errorf("the %d dev documents have no events, so no model could be chosen; annotate more documents, or name a data.dev that has events", len(s.dev))
	}
	perfect := score.Of(s.dev, s.dev)
	for _, metric := range metrics {
		if counts, named := perfect.Counts(metric); named && counts.Gold == 0 {
			return fmt.Errorf("metric %s is always 0 on this dev data, which lacks the triggers or arguments that it counts; choose another, or leave it out", metric)
		}
	}
	return nil
}

func hasEvents(docs []event.Document) bool {
	return slices.ContainsFunc(docs, func(doc event.Document) bool { return len(doc.Events) > 0 })
}

// schema comes from train alone, with the verbaliser's words in place of the inferred ones.
func (s *splits) schema(verbaliser map[string]string) (event.Schema, error) {
	schema := event.InferSchema(s.train)
	var errs []error
	for _, name := range slices.Sorted(maps.Keys(verbaliser)) {
		if at := schema.Index(name); at >= 0 {
			schema.Types[at].Words = verbaliser[name]
		} else {
			errs = append(errs, fmt.Errorf("verbaliser: train has no event type %q; %s", name, strict.Suggest(name, typeNames(schema))))
		}
	}
	return schema, errors.Join(errs...)
}

func typeNames(schema event.Schema) []string {
	names := make([]string, len(schema.Types))
	for i, t := range schema.Types {
		names[i] = t.Name
	}
	return names
}

func (s *splits) findings(schema event.Schema) findings {
	var f findings
	names, all := []string{"train", dev, test}, [][]event.Document{s.train, s.dev, s.test}
	for i, docs := range all {
		f.Splits = append(f.Splits, report.Split{Name: names[i], Summary: corpus.Inspect(docs)})
		unseen := slices.DeleteFunc(typeNames(event.InferSchema(docs)), func(name string) bool { return schema.Index(name) >= 0 })
		if len(unseen) > 0 {
			s.warn("%s has event types that train lacks, which count as missed: %s", names[i], strings.Join(unseen, ", "))
		}
		for j, earlier := range all[:i] {
			if shared := sharedTexts(docs, earlier); shared > 0 {
				s.warn("%d of %d %s texts also stand in %s, which flatters the scores", shared, len(docs), names[i], names[j])
			}
		}
	}
	if !hasEvents(s.test) {
		s.warn("test has no events, so its scores say nothing")
	}
	f.Warnings = s.warnings
	return f
}

// sharedTexts counts the documents whose text is also that of one of the others.
func sharedTexts(docs, others []event.Document) int {
	texts := make(map[string]bool, len(others))
	for _, doc := range others {
		texts[doc.Text] = true
	}
	count := 0
	for _, doc := range docs {
		if texts[doc.Text] {
			count++
		}
	}
	return count
}
