package operator

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"golang.org/x/sync/errgroup"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/store"
)

// requests is how many one experiment has under way at once. The largest plan must be looked up and
// written out within storeDeadline, or it would never start.
const requests = 16

// forEach makes a request of the store for each step, and gives the answers in order.
func forEach[T any](ctx context.Context, steps []plan.Step, ask func(context.Context, plan.Step) (T, error)) ([]T, error) {
	answers := make([]T, len(steps))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(requests)
	for i, step := range steps {
		group.Go(func() (err error) {
			answers[i], err = ask(ctx, step)
			return err
		})
	}
	return answers, group.Wait()
}

// runOf gives an experiment's record, but for what prepare has found.
func runOf(e *v1alpha1.Experiment, dir string) record.Run {
	run := record.Run{
		Name: e.Name, ID: e.Status.Run, Revision: fmt.Sprint("-", e.Status.Revision), Spec: e.Spec, Dir: dir,
		Status: e.Status, Failed: map[string]string{},
	}
	for _, step := range e.Status.Steps {
		if step.State == bus.Failed {
			run.Failed[step.Key] = step.Message
		}
	}
	return run
}

// saveRun saves a record, with what its prepare step has found if that is committed, and gives it.
func saveRun(ctx context.Context, s store.Store, run record.Run) (record.Run, error) {
	key := run.Steps()[0].Key
	prepared, err := record.ReadJSON[*plan.Prepared](ctx, s, key, plan.PreparedFile)
	if err = discardDamaged(ctx, s, key, err); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return run, err
	}
	run.Prepared = prepared
	return run, record.Save(ctx, s, run)
}

// consult asks the store about a whole plan. It saves the record first, so that gc spares what it finds.
func consult(ctx context.Context, s store.Store, run record.Run) (*results, error) {
	run, err := saveRun(ctx, s, run)
	if err != nil {
		return nil, err
	}
	r := &results{steps: run.Steps(), prepared: run.Prepared, committed: map[string]bool{}}
	r.committed[r.steps[0].Key] = run.Prepared != nil
	if err := r.lookUp(ctx, s); err != nil {
		return nil, err
	}
	if last := r.steps[len(r.steps)-1]; last.Report != nil && r.committed[last.Key] {
		if r.report, err = record.Report(ctx, s, run); err != nil {
			r.committed[last.Key] = false
			return r, discardDamaged(ctx, s, last.Key, err)
		}
	}
	return r, nil
}

func (r *results) lookUp(ctx context.Context, s store.Store) error {
	steps := r.steps[1:]
	found, err := forEach(ctx, steps, func(ctx context.Context, step plan.Step) (bool, error) { return store.Has(ctx, s, step.Key) })
	if err != nil {
		return err
	}
	for i, step := range steps {
		r.committed[step.Key] = found[i]
		if found[i] && slices.ContainsFunc(step.Needs, func(key string) bool { return !r.committed[key] }) {
			if err := r.dropIfOrphaned(ctx, s, step); err != nil {
				return err
			}
		}
	}
	return nil
}

// dropIfOrphaned removes a result that was made from one since lost: trained again, that model would
// not be the one that was fused and scored. It looks once more, as the lookups ran in no order.
func (r *results) dropIfOrphaned(ctx context.Context, s store.Store, step plan.Step) (err error) {
	for _, key := range step.Needs {
		if r.committed[key], err = store.Has(ctx, s, key); err != nil {
			return err
		}
		if !r.committed[key] {
			r.committed[step.Key] = false
			return store.Remove(ctx, s, step.Key)
		}
	}
	return nil
}

// discardDamaged removes a result if err says that it is damaged, so that it is made again.
func discardDamaged(ctx context.Context, s store.Store, key string, err error) error {
	if errors.Is(err, store.ErrDamaged) {
		return store.Remove(ctx, s, key)
	}
	return err
}
