package local

import (
	"context"
	"slices"

	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/store"
)

// outcomes is what a run knows of its steps, by key.
type outcomes struct {
	// committed holds Done or Cached for keys with a result, and "" for those looked up in vain.
	committed map[string]bus.State
	running   map[string]bool
	exits     map[string][]int
	failed    map[string]string
}

func (o outcomes) uncommitted(key string) bool { return o.committed[key] == "" }

// complete runs steps until each is committed or has failed, and gives the last plan. It asks for
// the plan again after each attempt, as a failure changes the steps that follow. It never returns
// while a child runs.
func (r *runner) complete(ctx context.Context, planned func() []plan.Step) ([]plan.Step, error) {
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	ended := make(chan attempt)
	for {
		steps := planned()
		if err := r.observe(ctx, steps); err != nil {
			cancel(err)
		}
		if ctx.Err() == nil {
			r.launch(ctx, steps, ended)
		}
		if len(r.running) == 0 {
			return steps, context.Cause(ctx)
		}
		r.settle(ctx, <-ended)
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
		reason, failed := r.failed[step.Key]
		switch state := r.committed[step.Key]; {
		case state != "":
			r.watch.change(step.Name, len(r.exits[step.Key])+1, state, "")
		case failed:
			r.watch.change(step.Name, len(r.exits[step.Key]), bus.Failed, reason)
		case !r.running[step.Key] && r.exits[step.Key] == nil:
			r.watch.change(step.Name, 1, bus.Waiting, "")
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
			r.watch.change(step.Name, a.number, bus.Running, "")
			go func() { ended <- r.execute(ctx, a) }()
		}
	}
}

// settle records how an attempt ended. The store decides: a child may die after its commit.
func (r *runner) settle(ctx context.Context, a attempt) {
	key := a.step.Key
	delete(r.running, key)
	r.machine.release(a.place)
	found, err := r.results.Has(context.WithoutCancel(ctx), key)
	if found {
		r.committed[key] = bus.Done
		return
	}
	if err != nil {
		a.exit, a.reason = plan.ExitUnavailable, err.Error()
	} else if a.exit == 0 {
		a.exit, a.reason = plan.ExitUnavailable, "its result has gone from the store"
	}
	r.exits[key] = append(r.exits[key], a.exit)
	switch {
	case ctx.Err() != nil:
		r.watch.change(a.step.Name, a.number, bus.Stopped, "")
	case plan.Retry(r.exits[key]):
		r.watch.change(a.step.Name, a.number, bus.Retrying, a.reason)
	default:
		r.failed[key] = a.reason
	}
}
