//go:build cgo

package worker

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"eventsmith.dev/eventsmith/experiment/curve"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/train"
)

// train fits a model, predicts with it as `extract` would, and commits both.
func (t task) train(ctx context.Context, p *plan.Training) error {
	saved := checkpoints{Results: t.Results, key: t.step.Key}
	// A model that was interrupted while it predicted has no use for the training loop again.
	fitted, err := t.Fetch(ctx, saved.fitted(), record.ModelDir, record.RecordFile)
	if err == nil {
		t.out = fitted
	} else if errors.Is(err, errLost) {
		err = t.fit(ctx, p, saved)
	}
	if err != nil {
		return err
	}

	err = t.predict(ctx, p)
	uninterrupted, cancel := outlast(ctx)
	defer cancel()
	if ctx.Err() != nil && isAny(err, []error{ctx.Err(), context.Cause(ctx)}) {
		return errors.Join(err, t.commit(uninterrupted, saved.fitted(), t.out))
	}
	if err != nil {
		return err
	}
	if err := t.finish(uninterrupted); err != nil {
		return err
	}
	if err := saved.removeAll(uninterrupted); err != nil {
		slog.Warn("the result is committed, but its checkpoints remain", "error", err)
	}
	return nil
}

func (t task) fit(ctx context.Context, p *plan.Training, saved checkpoints) (err error) {
	recorder := curve.Record(ctx, t.Store, t.step.Key)
	defer recorder.Close()
	saved.beforeCommit = recorder.Flush
	job := train.Job{
		Kind: p.Model.Kind.Name, Settings: p.Model.Settings, Seed: p.Seed, Encoder: p.Model.Encoder,
		Schema: p.Corpus.Schema, Threads: t.Threads,
		Checkpoints: saved, CheckpointEvery: p.Model.CheckpointEvery, Progress: t.progress(recorder.Add),
	}
	if job.Train, err = readLines[event.Document](ctx, t.Results, p.Corpus.Train, documentsFile); err != nil {
		return err
	}
	if job.Dev, err = readLines[event.Document](ctx, t.Results, p.Corpus.Dev, documentsFile); err != nil {
		return err
	}
	if p.Encoder != "" {
		if job.EncoderDir, err = t.Fetch(ctx, p.Encoder); err != nil {
			return err
		}
		defer os.RemoveAll(job.EncoderDir)
	}
	training, err := train.Run(ctx, job, filepath.Join(t.out, record.ModelDir))
	if err != nil && job.EncoderDir != "" && strings.Contains(err.Error(), job.EncoderDir) {
		// The copy is gone by the time that anyone reads this.
		return reworded{err, strings.ReplaceAll(err.Error(), job.EncoderDir, job.Encoder)}
	}
	if err != nil {
		return err
	}
	training.TrainingRate = rate(len(job.Train)*len(training.Epochs), time.Duration(training.Seconds*float64(time.Second)))
	training.PeakMemory = peakMemory()
	slog.Info("trained", "epochs", len(training.Epochs), "bestEpoch", training.BestEpoch, "seconds", training.Seconds)
	return writeJSON(filepath.Join(t.out, record.RecordFile), training)
}

// progress publishes and records where training stands, and logs the start of each epoch.
func (t task) progress(keep func(report.Progress)) func(report.Progress) {
	logged := 0
	return func(p report.Progress) {
		t.publish("", &p)
		keep(p)
		if p.Epoch == logged {
			return
		}
		logged = p.Epoch
		fields := []any{"epoch", p.Epoch, "of", p.Epochs, "step", p.Step, "loss", p.Loss}
		if p.Dev != nil {
			fields = append(fields, "dev", *p.Dev)
		}
		slog.Info("training", fields...)
	}
}
