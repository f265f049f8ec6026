package local

import (
	"context"
	"errors"
	"maps"
	"sync"
	"time"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/redact"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/worker/export"
)

const (
	// folderEvery is the least time between two saves in the folder, where the dashboard looks.
	folderEvery = 200 * time.Millisecond
	// lastSaveTimeout bounds how long Ctrl-C waits for a store that is down.
	lastSaveTimeout = 3 * time.Second
)

// journal keeps a run's record up to date, in its folder and in the store. Only a change of plan and the
// end wait for the store.
type journal struct {
	store  store.Store
	folder *export.Folder

	mu  sync.Mutex
	run record.Run
	// closed says that the run's status is final.
	closed bool

	// saving keeps an older record from overtaking a newer one on the way to the store.
	saving  sync.Mutex
	changed chan struct{}
	stop    context.CancelFunc
	savers  sync.WaitGroup
}

// openJournal records a new run. It does not wait for the store, so that a mistyped one fails at once.
func openJournal(ctx context.Context, run record.Run, s store.Store, folder *export.Folder) (*journal, error) {
	run.Status = v1alpha1.Status{Run: run.ID, Steps: plan.Outline(&run.Spec, run.Steps()[0])}
	j := &journal{store: s, folder: folder, run: run, changed: make(chan struct{}, 1)}
	if err := j.save(ctx); err != nil {
		return nil, err
	}
	if err := folder.Save(j.snapshot()); err != nil {
		return nil, err
	}
	// These saves need no error: the next makes up for one that fails, and close reports the last.
	ctx, j.stop = context.WithCancel(context.WithoutCancel(ctx))
	j.savers.Go(func() {
		for wait(ctx, time.After(record.Heartbeat)) {
			_ = j.save(ctx)
		}
	})
	j.savers.Go(func() {
		for wait(ctx, j.changed) {
			_ = folder.Save(j.snapshot())
			wait(ctx, time.After(folderEvery))
		}
	})
	return j, nil
}

// wait reports whether the channel gave something before ctx ended.
func wait[T any](ctx context.Context, c <-chan T) bool {
	select {
	case <-c:
		return true
	case <-ctx.Done():
		return false
	}
}

func (j *journal) save(ctx context.Context) error {
	j.saving.Lock()
	defer j.saving.Unlock()
	return record.Save(ctx, j.store, j.snapshot())
}

func (j *journal) savePatiently(ctx context.Context) error {
	return store.Patience{}.Do(ctx, func() error { return j.save(ctx) })
}

func (j *journal) snapshot() record.Run {
	j.mu.Lock()
	defer j.mu.Unlock()
	if s := &j.run.Status; !j.closed {
		now := time.Now()
		// Whoever reads that the run has finished will look for what it exports.
		if s.Summarize(0, false, now); s.Phase.Finished() {
			s.Set(v1alpha1.Running, "", "", 0, now)
		}
	}
	run := j.run
	run.Status = *run.Status.DeepCopy()
	return run
}

// edit changes the status of a step.
func (j *journal) edit(name string, change func(*v1alpha1.StepStatus)) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if step := j.run.Status.Step(name); step != nil && !j.closed {
		change(step)
	}
	select {
	case j.changed <- struct{}{}:
	default:
	}
}

// replan takes in a run's plan. A new one is in the store before any of its keys is looked up, so that
// gc cannot remove a result that the run has found.
func (j *journal) replan(ctx context.Context, run record.Run, steps []plan.Step) error {
	j.mu.Lock()
	known := j.run.Prepared == run.Prepared && len(j.run.Failed) == len(run.Failed)
	j.run.Prepared, j.run.Failed = run.Prepared, maps.Clone(run.Failed)
	j.mu.Unlock()
	if known {
		return nil
	}
	for _, planned := range plan.Statuses(steps) {
		j.edit(planned.Name, func(s *v1alpha1.StepStatus) { s.Key, s.Needs = planned.Key, planned.Needs })
	}
	return j.savePatiently(ctx)
}

func (j *journal) failedSteps() (names []string) {
	for _, step := range j.snapshot().Status.Steps {
		if step.State == bus.Failed {
			names = append(names, step.Name)
		}
	}
	return names
}

// close records how the run ended: with a result, with ctx, or else with an error.
func (j *journal) close(ctx context.Context, result *report.Report, failure error) error {
	j.stop()
	j.savers.Wait()
	j.conclude(result, failure, ctx.Err() != nil)
	err := j.folder.Save(j.snapshot())
	if result == nil || ctx.Err() != nil {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(context.WithoutCancel(ctx), lastSaveTimeout)
		defer cancel()
	}
	return errors.Join(err, j.savePatiently(ctx))
}

func (j *journal) conclude(result *report.Report, failure error, interrupted bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.closed = true
	s, now := &j.run.Status, time.Now()
	s.Summarize(0, interrupted, now)
	switch {
	case result != nil:
		s.SetBest(result)
	case interrupted:
		s.Set(v1alpha1.Suspended, "", "", 0, now)
	case s.Phase != v1alpha1.Failed: // the runner's own failure, such as a full disk in the export
		s.Set(v1alpha1.Failed, v1alpha1.ReasonCrashed, redact.Status(failure.Error()), 0, now)
	}
}
