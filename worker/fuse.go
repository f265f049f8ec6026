//go:build cgo

package worker

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"time"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/trainer/calibration"
	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/extractor"
	"eventsmith.dev/eventsmith/trainer/fusion"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/settings"
)

// fuse fits a fusion on dev. Its dev predictions are the cross-fitted ones, so their scores are honest.
func (t task) fuse(ctx context.Context, p *plan.Fusion) error {
	members := make([]fusion.Member, len(p.Members))
	for i, member := range p.Members {
		training, err := Read[report.Training](ctx, t.Results, member.Key, record.RecordFile)
		if err != nil {
			return err
		}
		members[i] = fusion.Member{Name: member.Name, Task: member.Task, Thresholds: training.Thresholds}
	}
	devDocs, devSets, err := t.candidates(ctx, p.Members, dev, p.Corpus.Dev)
	if err != nil {
		return err
	}
	design := fusion.Design{Members: members, Schema: p.Corpus.Schema}
	switch p.Ablation {
	case v1alpha1.MFEE:
		design.Without = fusion.Hierarchy
	case v1alpha1.HEE:
		best := fusion.BestOfEachTask(members, design.Schema, devDocs, devSets, p.Metric)
		design.Without, design.Members, devSets = fusion.Trees, pick(members, best), pick(devSets, best)
		p = &plan.Fusion{Members: pick(p.Members, best), Corpus: p.Corpus, Metric: p.Metric}
	}
	trainDocs, err := readLines[event.Document](ctx, t.Results, p.Corpus.Train, documentsFile)
	if err != nil {
		return err
	}
	model, crossFitted, err := fusion.Fit(design, trainDocs, devDocs, devSets, p.Metric)
	if err != nil {
		return err
	}
	defer model.Close()

	testDocs, testSets, err := t.candidates(ctx, p.Members, test, p.Corpus.Test)
	if err != nil {
		return err
	}
	start := time.Now()
	fused, err := model.Fuse(testDocs, testSets)
	if err != nil {
		return err
	}
	summary := model.Summary()
	summary.PredictionRate = rate(len(testDocs), time.Since(start))
	decoder := calibration.Decoder{Schema: p.Corpus.Schema, Thresholds: model.Summary().Thresholds}
	return errors.Join(
		extractor.SaveFused(filepath.Join(t.out, record.ModelDir), model),
		writeJSON(filepath.Join(t.out, record.RecordFile), summary),
		t.calibrate(decoder, split{devDocs, crossFitted}, split{testDocs, fused}),
		t.fuseInt8(ctx, p, model, decoder, devDocs, devSets))
}

func pick[T any](all []T, positions []int) []T {
	picked := make([]T, len(positions))
	for i, at := range positions {
		picked[i] = all[at]
	}
	return picked
}

// fuseInt8 measures what int8 costs the fused score, if any member can run in it.
func (t task) fuseInt8(ctx context.Context, p *plan.Fusion, model *fusion.Model, decoder calibration.Decoder, docs []event.Document, sets [][]candidate.Set) error {
	inInt8, quantised, metric := slices.Clone(sets), false, "ETI"
	for i, member := range p.Members {
		if member.Task != settings.Classifier {
			metric = p.Metric
		}
		own, err := readLines[candidate.Set](ctx, t.Results, member.Key, splitFile(candidatesDir, devInt8))
		if err == nil {
			inInt8[i], quantised = own, true
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	if !quantised {
		return nil
	}
	full, err := model.Fuse(docs, sets)
	if err != nil {
		return err
	}
	fused, err := model.Fuse(docs, inInt8)
	if err != nil {
		return err
	}
	return t.recordInt8(decoder, metric, split{docs, full}, fused)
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
