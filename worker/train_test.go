//go:build cgo

package worker

import (
	"context"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/synthetic"
)

// tripwire calls trip whenever the result of a key is read.
type tripwire struct {
	store.Store
	key  string
	trip func()
}

func (s tripwire) Get(ctx context.Context, name string) (io.ReadCloser, error) {
	if strings.HasPrefix(name, s.key) {
		s.trip()
	}
	return s.Store.Get(ctx, name)
}

func TestAModelInterruptedWhilePredictingIsNotTrainedAgain(t *testing.T) {
	r, dir := newResults(t), t.TempDir()
	docs, _, _ := synthetic.Corpus(1)
	must(t, WriteDocuments(filepath.Join(dir, "train.jsonl"), docs[:8]))
	must(t, WriteDocuments(filepath.Join(dir, "dev.jsonl"), docs[:4]))
	must(t, WriteDocuments(filepath.Join(dir, "test.jsonl"), docs[8:11]))
	e, err := v1alpha1.Parse("spec", []byte(`{apiVersion: eventsmith.dev/v1alpha1, kind: Experiment, metadata: {name: x}, spec: {
		data: {train: train.jsonl, dev: dev.jsonl, test: test.jsonl}, models: [{kind: idcnn}], training: {epochs: 1, device: cpu}}}`))
	must(t, err)
	first := plan.Prepare(&e.Spec, "run", dir)
	must(t, Worker{Results: r}.Do(t.Context(), first))
	prepared, err := Read[plan.Prepared](t.Context(), r, first.Key, plan.PreparedFile)
	must(t, err)
	step := plan.For(&e.Spec, prepared, nil)[0]
	do := func(ctx context.Context, key string, trip func()) error {
		return Worker{Store: tripwire{r.Store, key, trip}, Scratch: r.Scratch, Threads: 1}.Do(ctx, step)
	}

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	if err := do(ctx, prepared.Corpus.Test, interrupt); ExitCode(err) != plan.ExitInterrupted {
		t.Fatalf("the interrupted step gave %v", err)
	}
	must(t, do(t.Context(), prepared.Corpus.Train, func() { t.Error("the training data was read again") }))

	for split, want := range map[string]int{dev: 4, test: 3} {
		if got, err := readLines[event.Document](t.Context(), r, step.Key, splitFile(record.PredictionsDir, split)); len(got) != want {
			t.Errorf("%s has %d predictions (%v), want %d", split, len(got), err, want)
		}
	}
	if left, err := r.Store.List(t.Context(), "checkpoints"); len(left) > 0 || err != nil {
		t.Errorf("the store still holds %v (%v)", left, err)
	}
}
