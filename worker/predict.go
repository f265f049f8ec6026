//go:build cgo

package worker

import (
	"context"
	"errors"
	"maps"
	"path/filepath"
	"slices"
	"time"

	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/trainer/calibration"
	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/extractor"
	"eventsmith.dev/eventsmith/trainer/folder"
	"eventsmith.dev/eventsmith/trainer/network"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
	"eventsmith.dev/eventsmith/trainer/settings"
	"eventsmith.dev/eventsmith/trainer/tensor"
)

// devInt8 names the candidates of a BERT or ERNIE on dev in int8, beside those of the splits.
const devInt8 = "dev-int8"

// split is a split's documents, with a model's candidates for each.
type split struct {
	docs []event.Document
	sets []candidate.Set
}

// proposal is a split with the time that the model took over it.
type proposal struct {
	split
	took time.Duration
}

// predict completes a trained model's folder with what dev says of it, and writes its predictions.
func (t task) predict(ctx context.Context, p *plan.Training) error {
	training, err := readJSON[report.Training](filepath.Join(t.out, record.RecordFile))
	if err != nil {
		return err
	}
	on, err := t.propose(ctx, p.Model.Settings.Device, p.Model.Settings.Precision, map[string]string{dev: p.Corpus.Dev, test: p.Corpus.Test})
	if err != nil {
		return err
	}
	decoder := calibration.Decoder{Schema: p.Corpus.Schema, Thresholds: training.Thresholds}
	training.PredictionRate = rate(len(on[dev].docs)+len(on[test].docs), on[dev].took+on[test].took)
	if err := errors.Join(writeJSON(filepath.Join(t.out, record.RecordFile), training), t.calibrate(decoder, on[dev].split, on[test].split)); err != nil {
		return err
	}
	if quantised, err := t.quantise(ctx, p); err != nil || !quantised {
		return err
	}
	// A GPU computes the same integers, so this also speaks for a model that will be served on CPUs.
	inInt8, err := t.propose(ctx, p.Model.Settings.Device, settings.Int8, map[string]string{devInt8: p.Corpus.Dev})
	if err != nil {
		return err
	}
	return t.recordInt8(decoder, training.Metric, on[dev].split, inInt8[devInt8].sets)
}

// propose stores and gives the model's candidates for the documents under each key, by the key's name.
func (t task) propose(ctx context.Context, device, precision string, keys map[string]string) (map[string]proposal, error) {
	model, err := extractor.Open(filepath.Join(t.out, record.ModelDir), extractor.Options{Device: device, Precision: precision, Threads: t.Threads})
	if err != nil {
		return nil, err
	}
	defer model.Close()
	splits := map[string]proposal{}
	for _, name := range slices.Sorted(maps.Keys(keys)) {
		t.publish("predicting on "+name, nil)
		var s split
		if s.docs, err = readLines[event.Document](ctx, t.Results, keys[name], documentsFile); err != nil {
			return nil, err
		}
		start := time.Now()
		if s.sets, err = model.Candidates(ctx, s.docs); err != nil {
			return nil, err
		}
		splits[name] = proposal{s, time.Since(start)}
		if err := writeJSON(filepath.Join(t.out, splitFile(candidatesDir, name)), s.sets...); err != nil {
			return nil, err
		}
	}
	return splits, nil
}

// calibrate fits the confidences on dev, and writes their curves and the predictions for both splits.
func (t task) calibrate(decoder calibration.Decoder, onDev, onTest split) error {
	crossFitted := decoder.Fit(onDev.docs, onDev.sets)
	return errors.Join(
		decoder.Save(filepath.Join(t.out, record.ModelDir)),
		WriteDocuments(filepath.Join(t.out, splitFile(record.PredictionsDir, dev)), crossFitted),
		WriteDocuments(filepath.Join(t.out, splitFile(record.PredictionsDir, test)), decoder.Documents(onTest.docs, onTest.sets, 0)))
}

// quantise adds int8 weights to the folder of a model on a BERT or ERNIE, and reports whether it is one.
func (t task) quantise(ctx context.Context, p *plan.Training) (bool, error) {
	if p.Encoder == "" {
		return false, nil
	}
	backend, err := tensor.Choose(p.Model.Settings.Device, settings.FP32)
	if err != nil {
		return false, err
	}
	docs, err := readLines[event.Document](ctx, t.Results, p.Corpus.Train, documentsFile)
	if err != nil {
		return false, err
	}
	return network.WriteInt8(filepath.Join(t.out, record.ModelDir), backend.Device, docs)
}

// recordInt8 scores dev at full precision and in int8, for the model's folder and the report.
func (t task) recordInt8(decoder calibration.Decoder, metric string, full split, inInt8 []candidate.Set) error {
	gold := score.NewGold(full.docs)
	of := func(sets []candidate.Set) float64 {
		value, _ := gold.Score(decoder.Documents(full.docs, sets, 0)).Metric(metric) // fitting has used the name
		return value
	}
	return folder.Write(filepath.Join(t.out, record.ModelDir), report.Int8File, report.Int8{Metric: metric, Full: of(full.sets), Int8: of(inInt8)})
}
