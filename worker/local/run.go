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
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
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
	// Started, if set, is called once Out holds the run's record. The URL is empty if there is no NATS.
	Started func(s store.Store, busURL string)
}

func (o Options) openStore() (store.Store, error) {
	return store.Open(cmp.Or(o.Store, filepath.Join(o.Out, "store")))
}

func newRun(e *v1alpha1.Experiment, file string) record.Run {
	return record.Run{Name: e.Name, ID: rand.Text(), Local: true, Spec: e.Spec, Dir: filepath.Dir(file)}
}

type runner struct {
	// results waits out a store that is down.
	results worker.Results
	folder  *export.Folder
	machine *machine
	journal *journal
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
	r := &runner{outcomes: newOutcomes()}
	if r.machine, err = thisMachine(&experiment.Spec, o.Parallel); err != nil {
		return nil, err
	}
	s, err := o.openStore()
	if err != nil {
		return nil, err
	}
	if r.folder, err = export.Open(o.Out); err != nil {
		return nil, err
	}
	defer r.folder.Close()
	r.results = worker.Results{Store: store.Patient(s), Scratch: r.folder.Scratch}
	run := newRun(experiment, o.File)
	if r.journal, err = openJournal(ctx, run, s, r.folder); err != nil {
		return nil, orInterrupted(ctx, err)
	}
	r.watch = newWatch(run.ID, filepath.Join(r.folder.Scratch, "nats"), o.Progress, r.journal)
	defer r.watch.close()
	defer context.AfterFunc(ctx, func() {
		fmt.Fprintln(r.watch.display, "stopping once the steps have saved their work; interrupt again to lose it and end now")
	})()
	if o.Started != nil {
		o.Started(s, r.watch.url)
	}

	result, err := r.run(ctx, run)
	unsaved := r.journal.close(ctx, result, err)
	if result == nil {
		return nil, orInterrupted(ctx, err)
	}
	if unsaved != nil {
		return result, fmt.Errorf("record the run: %w", unsaved)
	}
	return result, r.incomplete()
}

func orInterrupted(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return errors.New("interrupted; run the same command again to go on from here")
	}
	return err
}

func thisMachine(spec *v1alpha1.Spec, parallel int) (*machine, error) {
	gpus, err := worker.GPUs()
	if err != nil {
		return nil, err
	}
	m := &machine{cores: runtime.GOMAXPROCS(0), gpus: visibleGPUs(gpus, os.Getenv("CUDA_VISIBLE_DEVICES")), parallel: parallel}
	if spec.MaxParallel != nil {
		m.most = *spec.MaxParallel
	}
	return m, m.check(spec.Resolve())
}

func (r *runner) run(ctx context.Context, run record.Run) (*report.Report, error) {
	if err := r.finish(ctx, &run); err != nil {
		return nil, err
	}
	prepare := run.Steps()[0]
	prepared, err := worker.Read[plan.Prepared](ctx, r.results, prepare.Key, plan.PreparedFile)
	if err != nil {
		return nil, err
	}
	// No other run has this key.
	if err := store.Remove(ctx, r.results.Store, prepare.Key); err != nil {
		return nil, err
	}

	run.Prepared = &prepared
	if err := r.folder.Check(run); err != nil {
		return nil, err
	}
	if err := r.finish(ctx, &run); err != nil {
		return nil, err
	}
	return r.folder.Write(ctx, r.results.Store, run)
}

// finish completes the plan as far as it is known, and fails without its last step.
func (r *runner) finish(ctx context.Context, run *record.Run) error {
	err := r.complete(ctx, run)
	steps := run.Steps()
	step := steps[len(steps)-1]
	if ending, failed := r.failed[step.Key]; failed {
		return fmt.Errorf("%s: %s", step.Name, ending.Reason)
	}
	return err
}

func (r *runner) incomplete() error {
	names := r.journal.failedSteps()
	if names == nil {
		return nil
	}
	return fmt.Errorf("%s failed, and the report goes without; the logs are in %s", strings.Join(names, ", "), r.folder.Logs())
}
