// Package worker carries out the steps of a plan. A step reads its inputs from the store and
// commits its result there, so it runs alike as a child process and in a pod.
package worker

import (
	"context"
	"errors"
	"fmt"

	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/trainer/report"
)

// BusVariable names the environment variable that gives a step the URL of NATS, which may hold a
// password and so stays off the command line.
const BusVariable = "EVENTSMITH_NATS_URL"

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

// Do commits the step's result, unless that has been done. When ctx ends, a training saves a
// checkpoint before it returns.
func (w Worker) Do(ctx context.Context, step plan.Step) error {
	if found, err := w.Has(ctx, step.Key); found || err != nil {
		return err
	}
	out, err := w.newDir()
	if err != nil {
		return err
	}
	t := task{Worker: w, step: step, out: out}
	switch {
	case step.Prepare != nil:
		err = t.prepare(ctx, step.Prepare)
	case step.Train != nil:
		return t.train(ctx, step.Train)
	case step.Fuse != nil:
		err = t.fuse(ctx, step.Fuse)
	case step.Report != nil:
		err = t.report(ctx, step.Report)
	default:
		err = fmt.Errorf("step %q is of no kind that this version knows", step.Name)
	}
	if err != nil {
		return err
	}
	return w.commit(ctx, step.Key, out)
}

// task is a step in progress, which fills the folder out with its result.
type task struct {
	Worker
	step plan.Step
	out  string
}

func (t task) publish(message string, progress *report.Progress) {
	t.Bus.Publish(bus.Event{
		Run: t.Run, Step: t.step.Name, Attempt: t.Attempt, State: bus.Running, Message: message, Progress: progress,
	})
}

// storeError is a failure of the store rather than of the step, so another attempt may succeed.
type storeError struct{ error }

func (e storeError) Unwrap() error { return e.error }

func unavailable(err error) error {
	if err == nil {
		return nil
	}
	return storeError{err}
}

// ExitCode is how a process tells its engine about an error of Do; plan.Retry reads it.
func ExitCode(err error) int {
	switch {
	case errors.Is(err, context.Canceled):
		return plan.ExitInterrupted
	case errors.As(err, new(storeError)):
		return plan.ExitUnavailable
	default:
		return plan.ExitBadInput
	}
}
