//go:build cgo

package worker

import (
	"context"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/trainer/event"
)

func TestAModelInterruptedWhilePredictingIsNotTrainedAgain(t *testing.T) {
	t.Parallel()
	r := newResults(t)
	step := smallPlan(t, Worker{Results: r})[0]
	// do calls trip whenever the result of the key is read.
	do := func(ctx context.Context, key string, trip func()) error {
		return through(r, func(call, name string) error {
			if call == "Get" && strings.HasPrefix(name, key) {
				trip()
			}
			return nil
		}).Do(ctx, step)
	}

	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	if err := do(ctx, step.Train.Corpus.Test, interrupt); ExitCode(err) != plan.ExitInterrupted {
		t.Fatalf("the interrupted step gave %v", err)
	}
	must(t, do(t.Context(), step.Train.Corpus.Train, func() { t.Error("the training data was read again") }))

	for split, want := range map[string]int{dev: 4, test: 2} {
		if got, err := readLines[event.Document](t.Context(), r, step.Key, splitFile(record.PredictionsDir, split)); len(got) != want {
			t.Errorf("%s has %d predictions (%v), want %d", split, len(got), err, want)
		}
	}
	if left, err := r.Store.List(t.Context(), "checkpoints"); len(left) > 0 || err != nil {
		t.Errorf("the store still holds %v (%v)", left, err)
	}
}
