package local

import (
	"context"
	"fmt"
	"os"
	"slices"

	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/redact"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/worker/child"
)

// outcomes is what a run knows of its steps, by key.
type outcomes struct {
	// committed holds Done or Cached for keys with a result, and "" for those looked up in vain.
	committed map[string]bus.State
	running   map[string]bool
	exits     map[string][]int
	failed    map[string]child.Ending
}

func newOutcomes() outcomes {
	return outcomes{committed: map[string]bus.State{}, running: map[string]bool{}, exits: map[string][]int{}, failed: map[string]child.Ending{}}
}

func (o outcomes) uncommitted(key string) bool { return o.committed[key] == "" }

// reasons gives the failures as they go into the report, which quotes no corpus.
func (o outcomes) reasons() map[string]string {
	reasons := map[string]string{}
	for key, ending := range o.failed {
		reasons[key] = redact.Status(ending.Reason)
	}
	return reasons
}

// attempt is one child process at one step.
type attempt struct {
	step plan.Step
	// number counts from 1.
	number int
	place  place
	child.Ending
}

// complete runs steps until each is committed or has failed. It asks for the plan again after each
// attempt, as a failure changes the steps that follow. It never returns while a child runs.
func (r *runner) complete(ctx context.Context, run *record.Run) error {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	ended := make(chan attempt)
	for {
		run.Failed = r.reasons()
		steps := run.Steps()
		if err := r.journal.replan(ctx, *run, steps); err != nil {
			cancel(err)
		} else if err := r.observe(ctx, steps); err != nil {
			cancel(err)
		}
		if ctx.Err() == nil {
			r.launch(ctx, steps, ended)
		}
		if len(r.running) == 0 {
			return context.Cause(ctx)
		}
		if err := r.settle(ctx, <-ended); err != nil {
			cancel(err)
		}
	}
}

// observe looks up the steps that are new to this run, and shows those that wait or are over.
func (r *runner) observe(ctx context.Context, steps []plan.Step) error {
	r.watch.skipAllBut(steps)
	for _, step := range steps {
		if _, known := r.committed[step.Key]; !known {
			found, err := r.reusable(ctx, step)
			if err != nil {
				return err
			}
			if r.committed[step.Key] = ""; found {
				r.committed[step.Key] = bus.Cached
			}
		}
		ending, failed := r.failed[step.Key]
		switch state := r.committed[step.Key]; {
		case state != "":
			r.watch.change(step.Name, len(r.exits[step.Key])+1, state, child.Ending{})
		case failed:
			r.watch.change(step.Name, len(r.exits[step.Key]), bus.Failed, ending)
		case !r.running[step.Key] && r.exits[step.Key] == nil:
			r.watch.change(step.Name, 1, bus.Waiting, child.Ending{})
		}
	}
	return nil
}

// reusable reports whether the store has a step's result. One that was made from a result since lost
// is removed: made again on other hardware, that model would not be the one that was fused and scored.
func (r *runner) reusable(ctx context.Context, step plan.Step) (bool, error) {
	found, err := r.results.Has(ctx, step.Key)
	if found && slices.ContainsFunc(step.Needs, r.uncommitted) {
		return false, store.Remove(ctx, r.results.Store, step.Key)
	}
	return found, err
}

// launch starts every step that has its inputs and fits on the machine.
func (r *runner) launch(ctx context.Context, steps []plan.Step, ended chan<- attempt) {
	for _, step := range byPriority(steps) {
		_, failed := r.failed[step.Key]
		if failed || r.running[step.Key] || !r.uncommitted(step.Key) || slices.ContainsFunc(step.Needs, r.uncommitted) {
			continue
		}
		if place, ok := r.machine.take(step); ok {
			a := attempt{step: step, number: len(r.exits[step.Key]) + 1, place: place}
			r.running[step.Key] = true
			r.watch.change(step.Name, a.number, bus.Running, child.Ending{})
			go func() {
				a.Ending = r.execute(ctx, a)
				ended <- a
			}()
		}
	}
}

// execute runs an attempt to its end. Cancelling ctx asks the child to save its work and stop.
func (r *runner) execute(ctx context.Context, a attempt) child.Ending {
	log, err := os.OpenFile(r.folder.Log(a.step.Name), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return child.Ending{Exit: 1, Reason: fmt.Sprintf("could not start: %v", err)}
	}
	defer log.Close()
	ending := child.Process{
		Store: r.results.Store.String(), Scratch: r.folder.Scratch, Run: r.watch.run, Attempt: a.number, Threads: a.place.threads,
		Environment: append(a.place.environment(), bus.URLVariable+"="+r.watch.url),
	}.Do(ctx, a.step, log)
	if ending.Exit == child.Killed {
		ending.Reason = "killed, most likely for lack of memory; lower --parallel, training.batchSize or training.windowTokens"
	}
	return ending
}

// settle records how an attempt ended. The store decides, as a child may die after its commit; but a run
// that is stopping does not wait for it.
func (r *runner) settle(ctx context.Context, a attempt) error {
	key := a.step.Key
	delete(r.running, key)
	r.machine.release(a.place)
	found, err := r.results.Has(ctx, key)
	if found || err != nil && a.Exit == 0 {
		r.committed[key] = bus.Done
		return err
	}
	if a.Exit == 0 {
		a.Ending = child.Ending{Exit: 1, Reason: "its result has gone from the store"}
	}
	// A step waits out an outage by itself. What is left, such as a full disk or no network, counts as a
	// crash: here there is no other node to try, and the user is waiting to hear of it.
	exit := a.Exit
	if exit == plan.ExitUnavailable {
		exit = 1
	}
	r.exits[key] = append(r.exits[key], exit)
	switch {
	case err != nil || ctx.Err() != nil:
		r.watch.change(a.step.Name, a.number, bus.Stopped, child.Ending{})
	case plan.Retry(r.exits[key]):
		r.watch.change(a.step.Name, a.number, bus.Retrying, a.Ending)
	default:
		r.failed[key] = a.Ending
	}
	return err
}
