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
	"eventsmith.dev/eventsmith/trainer/fusion"
	"eventsmith.dev/eventsmith/trainer/report"
)

// fuse fits a fusion on dev. Its dev predictions are the cross-fitted ones, so their scores are honest.
func (t task) fuse(ctx context.Context, p *plan.Fusion) error {
	members := make([]fusion.Member, len(p.Members))
	for i, member := range p.Members {
		record, err := Read[report.Training](ctx, t.Results, member.Key, recordFile)
		if err != nil {
			return err
		}
		members[i] = fusion.Member{Name: member.Name, Task: member.Task, Thresholds: record.Thresholds}
	}
	docs, sets, err := t.candidates(ctx, p.Members, dev, p.Corpus.Dev)
	if err != nil {
		return err
	}
	model, crossFitted, err := fusion.Fit(members, p.Corpus.Schema, docs, sets, p.Metric)
	if err != nil {
		return err
	}
	defer model.Close()

	if docs, sets, err = t.candidates(ctx, p.Members, test, p.Corpus.Test); err != nil {
		return err
	}
	predicted, err := model.Fuse(docs, sets)
	if err != nil {
		return err
	}
	return errors.Join(
		extractor.SaveFused(filepath.Join(t.out, ModelDir), model),
		writeJSON(filepath.Join(t.out, recordFile), model.Summary()),
		WriteDocuments(filepath.Join(t.out, splitFile(PredictionsDir, dev)), crossFitted),
		WriteDocuments(filepath.Join(t.out, splitFile(PredictionsDir, test)), predicted))
}

// candidates gives a split's documents, and what each member proposes in each of them.
func (t task) candidates(ctx context.Context, members []plan.Result, split, key string) ([]event.Document, [][]candidate.Set, error) {
	docs, err := readLines[event.Document](ctx, t.Results, key, documentsFile)
	if err != nil {
		return nil, nil, err
	}
	sets := make([][]candidate.Set, len(members))
	for i, member := range members {
		if sets[i], err = readLines[candidate.Set](ctx, t.Results, member.Key, splitFile(candidatesDir, split)); err != nil {
			return nil, nil, err
		}
	}
	return docs, sets, nil
}
