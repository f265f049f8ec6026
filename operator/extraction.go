package operator

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strconv"

	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/shard"
	"eventsmith.dev/eventsmith/operator/jobs"
)

// extractions is the controller of Extractions.
type extractions struct{ *base }

// Reconcile observes, decides and acts.
func (r *extractions) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	x := &v1alpha1.Extraction{}
	if current, err := r.get(ctx, request, x); !current {
		return reconcile.Result{}, err
	}
	owned, err := r.cluster.List(ctx, x)
	if err != nil {
		return reconcile.Result{}, err
	}
	w := work{object: x, before: viewOf(x.DeepCopy()), owned: owned}
	if r.admit(x) {
		if err := r.advance(ctx, x, &w); err != nil {
			return reconcile.Result{}, err
		}
	}
	return r.act(ctx, w)
}

func (r *extractions) admit(x *v1alpha1.Extraction) bool {
	// Another parallelism keeps the shards as they are, so that none is done twice.
	steering := x.Spec
	steering.Suspend, steering.TTLSecondsAfterFinished, steering.Parallelism = false, nil, 0
	digest := jobs.Digest(steering)
	invalid := func() faults {
		found := x.Spec.Validate()
		if err := shard.CheckPrefixes(shard.Locate(r.store, x.Spec.Input), shard.Locate(r.store, x.Spec.Output)); err != nil {
			found.Add("spec", "%v", err)
		}
		return found
	}
	if !admit(viewOf(x), digest, invalid, func() faults { return r.config.CheckPod(&x.Spec.Pod) }) {
		return false
	}
	if digest != x.Status.SpecDigest {
		reviseExtraction(x, digest)
	}
	return true
}

func (r *extractions) advance(ctx context.Context, x *v1alpha1.Extraction, w *work) error {
	o, err := r.observe(ctx, w.owned, viewOf(x))
	if err != nil {
		return err
	}
	status, next := decideExtraction(x, o, nil)
	if next.wantsStore {
		var found *output
		_, o.storeErr = r.withStore(ctx, func(ctx context.Context) (err error) {
			found, err = r.consult(ctx, x)
			return err
		})
		status, next = decideExtraction(x, o, found)
	}
	x.Status, w.actions = status, next
	for _, step := range status.Steps {
		if len(next.start) > 0 && next.start[0] == step.Name {
			w.jobs = append(w.jobs, jobs.Build(r.config, extractionTask(x, step, o.template)))
		}
	}
	return nil
}

func (r *extractions) consult(ctx context.Context, x *v1alpha1.Extraction) (*output, error) {
	if planning := x.Status.Steps[0]; !planning.HasResult() && planning.Job == "" {
		missing, err := r.missingModel(ctx, x)
		if err != nil {
			return nil, err
		}
		return &output{missingModel: missing}, nil
	}
	progress, err := shard.ReadProgress(ctx, r.store, x.Spec.Output)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return &output{Progress: progress}, nil
}

// missingModel says why the model is not there yet, so that an Extraction can be applied together
// with its Experiment. Other faults of the model are for the plan's pod to find.
func (r *extractions) missingModel(ctx context.Context, x *v1alpha1.Extraction) (string, error) {
	name, ok := x.Spec.Experiment()
	if !ok {
		return "", nil
	}
	var e v1alpha1.Experiment
	err := r.client.Get(ctx, client.ObjectKey{Namespace: x.Namespace, Name: name}, &e)
	if err == nil && (!e.Status.Phase.Finished() || e.Status.ObservedGeneration != e.Generation) {
		return "it starts when the experiment " + name + " has finished", nil
	}
	run, err := record.Load(ctx, r.store, name)
	if err == nil {
		_, err = record.Report(ctx, r.store, run)
	}
	if errors.Is(err, fs.ErrNotExist) {
		return fmt.Sprintf("the store has no result of an experiment named %s; run that, or change spec.model", name), nil
	}
	return "", err
}

func extractionTask(x *v1alpha1.Extraction, step v1alpha1.StepStatus, template string) jobs.Task {
	spec := &x.Spec
	t := jobs.Task{Owner: jobs.Owner{Object: x, Kind: v1alpha1.ExtractionKind}, Step: step, Template: template, Pod: &spec.Pod}
	flag := func(name, value string) {
		if value != "" {
			t.Args = append(t.Args, "--"+name+"="+value)
		}
	}
	if step.Name == v1alpha1.StepExtract {
		t.Args = []string{"shard", "run", "--output=" + spec.Output, "--plan=" + step.Key}
		flag("device", spec.ResolvedDevice())
		t.Compute = &jobs.Compute{Resources: spec.Resources, Device: spec.ResolvedDevice()}
		t.Threaded, t.Shards, t.Parallelism = true, x.Status.Shards, spec.Parallelism
		return t
	}
	t.Args = []string{"shard", "plan", "--output=" + spec.Output, "--input=" + spec.Input, "--model=" + spec.Model}
	flag("parallelism", strconv.Itoa(spec.Parallelism))
	flag("text-field", spec.TextField)
	flag("encoding", spec.Encoding)
	flag("precision", spec.Precision)
	if spec.MinConfidence > 0 {
		flag("min-confidence", fmt.Sprint(spec.MinConfidence))
	}
	return t
}
