package dashboard

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"io/fs"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/store"
)

// Experiment is what the dashboard knows of a run. It leaves out the spec's data, whose locations may hold credentials.
type Experiment struct {
	Name   string
	Status v1alpha1.Status
	models []v1alpha1.Model
	// dir is the folder of a run that was read from one.
	dir string
}

// reportKey gives the key of the experiment's report, and whether the store has that.
func (e Experiment) reportKey() (string, bool) {
	step := e.Status.Step(plan.ReportStep)
	if step == nil {
		return "", false
	}
	return step.Key, step.HasResult()
}

// reported says whether the experiment has finished with a report.
func (e Experiment) reported() bool {
	_, stored := e.reportKey()
	return stored && e.Status.Phase.Finished()
}

// Source gives experiments and their files. There are two: Cluster and Folders.
type Source interface {
	// experiments may share memory with the source, so nobody may change them.
	experiments(ctx context.Context) ([]Experiment, error)
	// results gives the report's files, or fs.ErrNotExist while there is none.
	results(ctx context.Context, e Experiment) (files, error)
	// log gives the pieces of a step's log, oldest first.
	log(ctx context.Context, e Experiment, step string) ([]piece, error)
	model(ctx context.Context, e Experiment, name string) ([]piece, error)
	// curves gives the store that the experiment's trainings write to, or nil if it is out of reach.
	curves(e Experiment) store.Store
}

// missing is an fs.ErrNotExist in words for the reader.
type missing string

func (m missing) Error() string { return string(m) }

func (missing) Unwrap() error { return fs.ErrNotExist }

const noReport = missing("There are no results yet. They appear here when the report step is done.")

// piece is a stored object, with the name that it has in a download and its checksum if that is known.
type piece struct {
	store store.Store
	store.Object
	path, sha256 string
}

func (p piece) copyTo(ctx context.Context, w io.Writer, offset int64) error {
	body, err := p.store.GetRange(ctx, p.Name, offset, p.Size-offset)
	if err != nil {
		return err
	}
	defer body.Close()
	_, err = io.Copy(w, body)
	return err
}

// files reads report.json and the analysis, in a result or in a run's folder.
type files struct {
	store  store.Store
	object func(name string) (string, bool)
}

func filesIn(dir string) (files, error) {
	s, err := store.Open(dir)
	return files{s, func(name string) (string, bool) { return name, true }}, err
}

// open gives a range of a file; a negative size means all the rest.
func (f files) open(ctx context.Context, name string, offset, size int64) (io.ReadCloser, error) {
	object, ok := f.object(name)
	if !ok {
		return nil, missing("The report lacks " + name + ". Run the experiment again; finished trainings are reused.")
	}
	return f.store.GetRange(ctx, object, offset, size)
}

func (f files) decode(ctx context.Context, name string, offset, size int64, into any) error {
	body, err := f.open(ctx, name, offset, size)
	if err != nil {
		return err
	}
	defer body.Close()
	if err := json.NewDecoder(body).Decode(into); err != nil {
		return fmt.Errorf("read %s: %w", name, err)
	}
	return nil
}
