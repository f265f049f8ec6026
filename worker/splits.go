package worker

import (
	"errors"
	"fmt"
	"slices"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/findings"
	"eventsmith.dev/eventsmith/trainer/score"
)

// cutShare is the part of the given training data that a missing dev or test takes.
const cutShare = 0.1

// splits is a corpus. Until complete is called, dev and test may have no documents.
type splits []findings.Split

const (
	trainAt = iota
	devAt
	testAt
)

// complete cuts the missing splits from train and applies the schema. Sentences are cut last, so that
// those of one document stay on one side.
func (s splits) complete(schema v1alpha1.Schema, unit string) error {
	var errs []error
	for _, fault := range schema.Check(event.InferSchema(slices.Concat(s[trainAt].Docs, s[devAt].Docs, s[testAt].Docs))) {
		errs = append(errs, fmt.Errorf("%s: %s", fault.Path, fault.Message))
	}
	if err := errors.Join(append(errs, s.cut())...); err != nil {
		return err
	}
	for i := range s {
		s[i].Relabel(schema.Relabelling())
		if unit == v1alpha1.UnitSentence {
			s[i].BySentence()
		}
	}
	return nil
}

func (s splits) cut() error {
	train := &s[trainAt]
	given, share := len(train.Docs), cutShare
	for _, split := range []*findings.Split{&s[testAt], &s[devAt]} {
		if !split.Cut {
			continue
		}
		if train.Docs, split.Docs = corpus.Cut(train.Docs, share); len(train.Docs) == 0 || len(split.Docs) == 0 {
			return fmt.Errorf("data.train has too few documents (%d) to cut dev and test from, given that identical texts and groups stay together; add more, or name data.dev and data.test", given)
		}
		share = cutShare / (1 - cutShare)
	}
	return nil
}

// check fails if nothing could be learned, or nothing chosen by one of the metrics.
func (s splits) check(metrics []string) error {
	train, dev := s[trainAt], s[devAt].Docs
	switch {
	case !hasEvents(train.Docs) && len(train.Changes) > 0:
		return errors.New("the schema drops every event of the training data; drop fewer types")
	case !hasEvents(train.Docs):
		return errors.New("the training data has no events; see what is read from it with `eventsmith data inspect`")
	case !hasEvents(dev):
		return fmt.Errorf("the %d dev documents have no events, so no model could be chosen; annotate more documents, or name a data.dev that has events", len(dev))
	}
	perfect := score.Of(dev, dev)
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

// schema comes from train alone, with the experiment's words in place of the inferred ones.
func (s splits) schema(given v1alpha1.Schema) event.Schema {
	schema := event.InferSchema(s[trainAt].Docs)
	for i, t := range schema.Types {
		if words := given.Types[t.Name].Words; words != nil {
			schema.Types[i].Words = *words
		}
	}
	return schema
}
