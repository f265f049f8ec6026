// Package worker carries out the steps of a plan. A step reads its inputs from the store and
// commits its result there, so it runs alike as a child process and in a pod.
package worker

import (
	"context"
	"fmt"
	"path/filepath"

	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/redact"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/trainer/folder"
	"eventsmith.dev/eventsmith/trainer/report"
)

// Worker makes one attempt at a step.
type Worker struct {
	Results
	// Threads is how many the step may use; 0 means all.
	Threads int
	// Bus carries the step's progress, under Run and Attempt. It may be nil.
	Bus     *bus.Publisher
	Run     string
	Attempt int
}

// Do commits the step's result, unless that has been done. It waits out a store that is down. When ctx
// ends, a training saves a checkpoint before it returns. ExitCode sorts its errors.
func (w Worker) Do(ctx context.Context, step plan.Step) error {
	t := task{Worker: w, step: step}
	t.Store = t.patience().With(w.Store)
	return explain(ctx, t.do(ctx))
}

// task is a step in progress, which fills the folder out with its result.
type task struct {
	Worker
	step plan.Step
	out  string
}

func (t task) do(ctx context.Context) error {
	if found, err := t.Has(ctx, t.step.Key); found || err != nil {
		return err
	}
	var err error
	if t.out, err = t.newDir(); err != nil {
		return err
	}
	switch step := t.step; {
	case step.Prepare != nil:
		err = t.prepare(ctx, step.Prepare)
	case step.Train != nil:
		return t.train(ctx, step.Train)
	case step.Choose != nil:
		err = t.choose(ctx, step.Choose)
	case step.Fuse != nil:
		fusion := *step.Fuse
		if fusion.Members, _, err = t.settle(ctx, fusion.Members); err == nil {
			err = t.fuse(ctx, &fusion)
		}
	case step.Report != nil:
		err = t.report(ctx, step.Report)
	default:
		err = fmt.Errorf("step %q is of no kind that this version knows", step.Name)
	}
	if err != nil {
		return err
	}
	return t.finish(ctx)
}

// finish commits the result. A model in it gets the checksums that it needs once it has left the store.
func (t task) finish(ctx context.Context) error {
	if t.step.Train != nil || t.step.Fuse != nil {
		if err := folder.Seal(filepath.Join(t.out, record.ModelDir)); err != nil {
			return err
		}
	}
	return t.commit(ctx, t.step.Key, t.out)
}

func (t task) patience() store.Patience {
	return store.Patience{Waiting: func(err error) { t.publish("waiting: "+redact.Status(err.Error()), nil) }}
}

func (t task) publish(message string, progress *report.Progress) {
	t.Bus.Publish(bus.Event{
		Run: t.Run, Step: t.step.Name, Attempt: t.Attempt, State: bus.Running, Message: message, Progress: progress,
	})
}
