package worker

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
)

// external holds another system's predictions by split, in the order of the gold.
type external map[string][]event.Document

// externals reads the predictions of other systems, by their names. The warnings are for the report.
func (src Source) externals(ctx context.Context, s splits) (systems map[string]external, warnings []string, err error) {
	systems = map[string]external{}
	gold := map[string][]event.Document{dev: s[devAt].Docs, test: s[testAt].Docs}
	var errs []error
	for i, system := range src.External {
		systems[system.Name] = external{}
		for _, l := range system.Locations() {
			predicted, notes, err := src.predictions(ctx, l, gold[l.Split])
			if err != nil {
				errs = append(errs, fmt.Errorf("external[%d].%s: %w", i, l.Split, err))
			}
			systems[system.Name][l.Split] = predicted
			for _, note := range notes {
				warnings = append(warnings, fmt.Sprintf("reading %s's %s: %s (%d)", system.Name, l.Split, note.What, note.Count))
			}
		}
		if labels := systems[system.Name].strangeLabels(s); len(labels) > 0 {
			warnings = append(warnings, fmt.Sprintf("%s predicts labels that no split has, which count as wrong: %s; if they are the data's under other names, "+
				"rename them in its files", system.Name, strings.Join(labels[:min(len(labels), shownLabels)], ", ")))
		}
	}
	return systems, warnings, errors.Join(errs...)
}

// shownLabels is how many labels a warning names.
const shownLabels = 10

// strangeLabels gives the types and roles that the system predicts and the corpus lacks.
func (e external) strangeLabels(s splits) []string {
	labels := func(docs ...[]event.Document) []string {
		schema := event.InferSchema(slices.Concat(docs...))
		return slices.Concat(schema.TypeNames(), schema.Roles())
	}
	known := labels(s[trainAt].Docs, s[devAt].Docs, s[testAt].Docs)
	return slices.DeleteFunc(labels(e[dev], e[test]), func(label string) bool { return slices.Contains(known, label) })
}

func (src Source) predictions(ctx context.Context, l v1alpha1.Location, gold []event.Document) ([]event.Document, []corpus.Note, error) {
	path, err := src.fetch(ctx, l)
	if err != nil {
		return nil, nil, err
	}
	predicted, source, err := corpus.Load(path, corpus.Options{Name: Shown(l.Path), FixedTextField: true})
	if err != nil {
		return nil, nil, err
	}
	predicted, _ = src.Schema.Relabelling().Apply(predicted)
	if i := slices.IndexFunc(predicted, hasStrangeConfidence); i >= 0 {
		return nil, nil, fmt.Errorf(`%s: document %q has a "confidence" outside 0 to 1; give probabilities, or leave the field out`, Shown(l.Path), predicted[i].ID)
	}
	paired, missing, err := score.Pair(gold, predicted)
	if len(missing) > 0 {
		err = fmt.Errorf(`%d of the %d documents have no prediction, the first being %q; give each a line, with "events": [] where nothing was found`,
			len(missing), len(gold), missing[0])
	}
	if err != nil {
		return nil, nil, fmt.Errorf("%s does not pair with the experiment's %s split:\n%w\n"+
			"a run without this system leaves the ids and texts to predict on in predictions/NAME/%[2]s.jsonl", Shown(l.Path), l.Split, err)
	}
	return paired, source.Notes, nil
}

// hasStrangeConfidence finds percentages and logits, which as votes would all be cut to the same value.
func hasStrangeConfidence(doc event.Document) bool {
	strange := func(p float32) bool { return p < 0 || p > 1 }
	return slices.ContainsFunc(doc.Events, func(e event.Event) bool {
		return strange(e.Confidence) || slices.ContainsFunc(e.Arguments, func(a event.Argument) bool { return strange(a.Confidence) })
	})
}

// write gives the system the files by which a trained model is scored and fused.
func (e external) write(dir string, schema event.Schema) error {
	// The system has applied its own thresholds, so all that it gives passes.
	const least = candidate.Floor
	errs := []error{writeJSON(filepath.Join(dir, record.RecordFile), report.Training{
		Thresholds: candidate.Thresholds{Type: least, Trigger: least, Argument: least, Link: least, Attribute: least},
	})}
	// A system that knows nothing of attributes must not vote against every one.
	learned := func(found event.Event) bool { return schema.NameValues(schema.NumberValues(found.Attributes)) != nil }
	votes := slices.ContainsFunc(e[dev], func(doc event.Document) bool { return slices.ContainsFunc(doc.Events, learned) })
	for split, docs := range e {
		sets := make([]candidate.Set, len(docs))
		for i, doc := range docs {
			if sets[i] = candidate.Of(doc, schema); votes {
				sets[i].Attributes = candidate.AttributesIn(doc, schema)
			}
		}
		errs = append(errs,
			WriteDocuments(filepath.Join(dir, splitFile(record.PredictionsDir, split)), docs),
			writeJSON(filepath.Join(dir, splitFile(candidatesDir, split)), sets...))
	}
	return errors.Join(errs...)
}
