package operator

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	batchv1 "k8s.io/api/batch/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/operator/jobs"
)

// experiments is the controller of Experiments. All that it must remember is in their status.
type experiments struct {
	*base
	progress *progress
}

// Reconcile observes, decides and acts.
func (r *experiments) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	e := &v1alpha1.Experiment{}
	if current, err := r.get(ctx, request, e); !current {
		if e.UID == "" {
			r.progress.forget(request)
		}
		return reconcile.Result{}, err
	}
	owned, err := r.cluster.List(ctx, e)
	if err != nil {
		return reconcile.Result{}, err
	}
	w := work{object: e, before: viewOf(e.DeepCopy()), owned: owned}
	if r.admit(e) {
		if err := r.advance(ctx, request, e, &w); err != nil {
			return reconcile.Result{}, err
		}
	}
	if e.Status.Phase.Finished() {
		r.progress.forget(request)
	}
	return r.act(ctx, w)
}

// admit checks the spec, takes note of an edit, and reports whether there is work to do.
func (r *experiments) admit(e *v1alpha1.Experiment) bool {
	e.APIVersion, e.Kind = v1alpha1.APIVersion, v1alpha1.Kind
	e.Default()
	steering := e.Spec
	steering.Suspend, steering.TTLSecondsAfterFinished, steering.MaxParallel = false, nil, nil
	digest := jobs.Digest(steering)
	if !admit(viewOf(e), digest, e.Validate, func() faults { return r.config.CheckExperiment(&e.Spec) }) {
		return false
	}
	if digest != e.Status.SpecDigest {
		revise(e, digest, r.config.DataDir(&e.Spec.Pod))
	}
	return true
}

// advance gives e its next status, and w the Jobs to create. The store is asked only if the decision
// turns on it, so that progress, stuck pods and suspension show while the store is down.
func (r *experiments) advance(ctx context.Context, request reconcile.Request, e *v1alpha1.Experiment, w *work) error {
	o, err := r.observe(ctx, w.owned, viewOf(e))
	if err != nil {
		return err
	}
	progress := r.progress.of(request, e.Status.Run)
	status, next := decideExperiment(e, o, nil, progress)
	if next.wantsStore {
		var answered bool
		answered, o.storeErr = r.withStore(ctx, func(ctx context.Context) error {
			stored, err := consult(ctx, r.store, runOf(e, r.config.DataDir(&e.Spec.Pod)))
			if err != nil {
				return err
			}
			status, next = decideExperiment(e, o, stored, progress)
			w.jobs, err = r.stage(ctx, e, status, next, stored, o.template)
			return err
		})
		if !answered {
			status, next = decideExperiment(e, o, nil, progress)
		}
	} else if status.Phase != e.Status.Phase {
		w.afterwards = func(ctx context.Context) error { return r.save(ctx, e, status) }
	}
	e.Status, w.actions = status, next
	return nil
}

// stage stores what must be there before the status says so: the steps for the pods to read, and the
// record for whoever waits for the experiment to finish. It gives the Jobs.
func (r *experiments) stage(ctx context.Context, e *v1alpha1.Experiment, status v1alpha1.Status, next actions, stored *results, template string) ([]*batchv1.Job, error) {
	steps := slices.DeleteFunc(slices.Clone(stored.steps), func(s plan.Step) bool { return !slices.Contains(next.start, s.Name) })
	objects, err := forEach(ctx, steps, func(ctx context.Context, step plan.Step) (string, error) {
		return record.SaveStep(ctx, r.store, e.Name, step)
	})
	if err != nil {
		return nil, err
	}
	var made []*batchv1.Job
	for i, step := range steps {
		task := jobs.Task{Owner: jobs.Owner{Object: e, Kind: v1alpha1.Kind}, Step: *status.Step(step.Name), Template: template, Pod: &e.Spec.Pod, Threaded: true}
		task.Args = []string{"step", objects[i], "--experiment=" + e.Name, "--run=" + status.Run, "--attempt=" + strconv.Itoa(task.Step.Attempts)}
		if step.Train != nil {
			task.Compute = &jobs.Compute{Resources: step.Train.Model.Resources, Device: step.Train.Model.Settings.Device}
		}
		made = append(made, jobs.Build(r.config, task))
	}
	run := r.record(e, status)
	run.Prepared = stored.prepared
	if err := record.Save(ctx, r.store, run); err != nil {
		return nil, err
	}
	return made, nil
}

func (r *experiments) record(e *v1alpha1.Experiment, status v1alpha1.Status) record.Run {
	return runOf(&v1alpha1.Experiment{ObjectMeta: e.ObjectMeta, Spec: e.Spec, Status: status}, r.config.DataDir(&e.Spec.Pod))
}

// save brings the record up to date with a change of phase that needed no store.
func (r *experiments) save(ctx context.Context, e *v1alpha1.Experiment, status v1alpha1.Status) error {
	if _, err := saveRun(ctx, r.store, r.record(e, status)); err != nil {
		return fmt.Errorf("save the record of %s: %w", client.ObjectKeyFromObject(e), err)
	}
	return nil
}
