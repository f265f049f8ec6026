package local

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/worker"
	"eventsmith.dev/eventsmith/worker/progress"
)

// Outlook is what a run would do.
type Outlook struct {
	Experiment string `json:"experiment"`
	// Store is empty if the options name none.
	Store string     `json:"store"`
	Steps []Foreseen `json:"steps"`
}

// Foreseen is one step of an Outlook.
type Foreseen struct {
	Name string `json:"name"`
	// Key is empty for prepare, which has a new one in every run.
	Key    string   `json:"key,omitempty"`
	Needs  []string `json:"needs,omitempty"`
	Cached bool     `json:"cached"`
}

// Preview lists the steps that Run would take, and only reads the store. It needs no libtorch.
func Preview(ctx context.Context, o Options) (Outlook, error) {
	experiment, err := v1alpha1.Load(o.File)
	if err != nil {
		return Outlook{}, err
	}
	run := newRun(experiment, o.File)
	outlook := Outlook{Experiment: run.Name}
	var s store.Store
	if o.Out != "" || o.Store != "" {
		if s, err = o.openStore(); err != nil {
			return Outlook{}, err
		}
		outlook.Store = s.String()
	}
	fmt.Fprintln(o.Progress, "reading the data and the encoders")
	defer progress.LogTo(io.Discard)()
	prepared, err := prepareAside(ctx, run.Steps()[0])
	if err != nil {
		return Outlook{}, orInterrupted(ctx, fmt.Errorf("prepare: %w", err))
	}
	run.Prepared = &prepared
	steps, cached := run.Steps(), map[string]bool{}
	for i, status := range plan.Statuses(steps) {
		step := steps[i]
		if step.Prepare != nil {
			status.Key = ""
		} else if s != nil && !slices.ContainsFunc(step.Needs, func(key string) bool { return !cached[key] }) {
			// As in a run, neither a damaged result counts nor one whose inputs are lost.
			if _, cached[step.Key], err = store.Lookup(ctx, s, step.Key); err != nil && !errors.Is(err, store.ErrDamaged) {
				return Outlook{}, err
			}
		}
		outlook.Steps = append(outlook.Steps, Foreseen{Name: step.Name, Key: status.Key, Needs: status.Needs, Cached: cached[step.Key]})
	}
	return outlook, nil
}

// prepareAside carries out the prepare step in a temporary store, for the digests that the other keys hold.
func prepareAside(ctx context.Context, step plan.Step) (prepared plan.Prepared, err error) {
	var w worker.Worker
	if w.Scratch, err = os.MkdirTemp("", "eventsmith-"); err != nil {
		return prepared, err
	}
	defer os.RemoveAll(w.Scratch)
	if w.Store, err = store.Open(filepath.Join(w.Scratch, "store")); err != nil {
		return prepared, err
	}
	if err := w.Do(ctx, step); err != nil {
		return prepared, err
	}
	return worker.Read[plan.Prepared](ctx, w.Results, step.Key, plan.PreparedFile)
}
