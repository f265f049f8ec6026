// Package local runs an experiment on this machine, each step as a child process of the same binary.
package local

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/worker"
	"eventsmith.dev/eventsmith/worker/export"
)

// Options say what to run, and where.
type Options struct {
	// File is the experiment file, and Out the folder for its results.
	File, Out string
	// Store is a folder or an s3:// prefix; empty means the folder "store" in Out.
	Store string
	// Parallel is how many trainers share the CPU or one GPU; 0 chooses by the model.
	Parallel int
	// Progress is where steps are shown.
	Progress io.Writer
}

type runner struct {
	id      string
	results worker.Results
	folder  *folder
	machine *machine
	watch   *watch
	outcomes
}

// Run does the steps that the store lacks, and exports the results. If some models fail, it gives
// both the report and an error. When ctx ends, running steps save their work for the next Run.
func Run(ctx context.Context, o Options) (*report.Report, error) {
	experiment, err := v1alpha1.Load(o.File)
	if err != nil {
		return nil, err
	}
	gpus, err := worker.GPUs()
	if err != nil {
		return nil, err
	}
	r := &runner{id: rand.Text(), outcomes: outcomes{
		committed: map[string]bus.State{}, running: map[string]bool{}, exits: map[string][]int{}, failed: map[string]string{},
	}}
	r.machine = &machine{cores: runtime.GOMAXPROCS(0), gpus: visibleGPUs(gpus, os.Getenv("CUDA_VISIBLE_DEVICES")), parallel: o.Parallel}
	if err := r.machine.check(experiment.Spec.Resolve()); err != nil {
		return nil, err
	}
	if r.results.Store, err = store.Open(cmp.Or(o.Store, filepath.Join(o.Out, "store"))); err != nil {
		return nil, err
	}
	if r.folder, err = openFolder(o.Out); err != nil {
		return nil, err
	}
	defer r.folder.close()
	r.results.Scratch = r.folder.scratch
	r.watch = newWatch(r.id, filepath.Join(r.folder.scratch, "nats"), o.Progress)
	defer r.watch.close()

	result, err := r.run(ctx, experiment, filepath.Dir(o.File))
	if result == nil && ctx.Err() != nil {
		return nil, errors.New("interrupted; run the same command again to go on from here")
	}
	return result, err
}

func (r *runner) run(ctx context.Context, experiment *v1alpha1.Experiment, dir string) (*report.Report, error) {
	prepare := plan.Prepare(&experiment.Spec, r.id, dir)
	if _, err := r.finish(ctx, func() []plan.Step { return []plan.Step{prepare} }); err != nil {
		return nil, err
	}
	prepared, err := worker.Read[plan.Prepared](ctx, r.results, prepare.Key, plan.PreparedFile)
	if err != nil {
		return nil, err
	}
	// No other run has this key.
	if err := store.Remove(ctx, r.results.Store, prepare.Key); err != nil {
		return nil, err
	}

	planned := func() []plan.Step { return plan.For(&experiment.Spec, prepared, r.failed) }
	if err := export.Check(r.folder.dir, last(planned()).Report.Results); err != nil {
		return nil, err
	}
	step, err := r.finish(ctx, planned)
	if err != nil {
		return nil, err
	}
	result, err := export.Write(ctx, r.results, r.folder.dir, experiment.Name, step)
	if err != nil {
		return nil, err
	}
	return result, r.incomplete(planned())
}

// finish completes a plan, and gives its last step, without which the run cannot go on.
func (r *runner) finish(ctx context.Context, planned func() []plan.Step) (plan.Step, error) {
	steps, err := r.complete(ctx, planned)
	step := last(steps)
	if reason, failed := r.failed[step.Key]; failed {
		return step, fmt.Errorf("%s: %s", step.Name, reason)
	}
	return step, err
}

func last(steps []plan.Step) plan.Step { return steps[len(steps)-1] }

func (r *runner) incomplete(steps []plan.Step) error {
	var names []string
	for _, step := range steps {
		if _, failed := r.failed[step.Key]; failed {
			names = append(names, step.Name)
		}
	}
	if names == nil {
		return nil
	}
	return fmt.Errorf("%s failed, and the report goes without; the logs are in %s", strings.Join(names, ", "), filepath.Dir(r.folder.log("")))
}
