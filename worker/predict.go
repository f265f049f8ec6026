//go:build cgo

package worker

import (
	"context"
	"errors"
	"path/filepath"

	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/extractor"
	"eventsmith.dev/eventsmith/trainer/report"
)

func (t task) predict(ctx context.Context, p *plan.Training) error {
	record, err := readJSON[report.Training](filepath.Join(t.out, recordFile))
	if err != nil {
		return err
	}
	model, err := extractor.Open(filepath.Join(t.out, ModelDir), extractor.Options{
		Device: p.Model.Settings.Device, Precision: p.Model.Settings.Precision, Threads: t.Threads,
	})
	if err != nil {
		return err
	}
	defer model.Close()
	for _, split := range [][2]string{{dev, p.Corpus.Dev}, {test, p.Corpus.Test}} {
		name, key := split[0], split[1]
		t.publish("predicting on "+name, nil)
		docs, err := readLines[event.Document](ctx, t.Results, key, documentsFile)
		if err != nil {
			return err
		}
		sets, err := model.Candidates(ctx, docs)
		if err != nil {
			return err
		}
		predicted := candidate.Documents(docs, sets, p.Corpus.Schema, record.Thresholds)
		err = errors.Join(
			writeJSON(filepath.Join(t.out, splitFile(candidatesDir, name)), sets...),
			WriteDocuments(filepath.Join(t.out, splitFile(PredictionsDir, name)), predicted))
		if err != nil {
			return err
		}
	}
	return nil
}
