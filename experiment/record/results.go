package record

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/trainer/report"
)

// What results hold.
const (
	// ReportFile holds a report.Report.
	ReportFile = "report.json"
	// ModelDir holds a model folder. That of a fusion lacks its members, which have their own keys.
	ModelDir = "model"
	// PredictionsDir holds dev.jsonl and test.jsonl.
	PredictionsDir = "predictions"
	// RecordFile holds a report.Training, a report.Fusion or the choice in a grid.
	RecordFile = "record.json"
)

// Part is a piece of a model folder: the ModelDir of a key, and its slash-separated path in the whole.
type Part struct{ Key, Path string }

// ModelParts gives the parts of a result's self-contained model folder, its own first.
func ModelParts(ctx context.Context, s store.Store, result plan.Result) ([]Part, error) {
	members := result.Members
	if result.Name == v1alpha1.HEE { // it keeps only the best of them
		fused, err := ReadJSON[report.Fusion](ctx, s, result.Key, RecordFile)
		if err != nil {
			return nil, err
		}
		members = slices.DeleteFunc(slices.Clone(members), func(m plan.Result) bool { return !slices.Contains(fused.Members, m.Name) })
	}
	parts := []Part{{Key: result.Key, Path: "."}}
	for _, member := range members {
		parts = append(parts, Part{Key: member.Key, Path: path.Join("members", member.Name)})
	}
	return parts, nil
}

// FetchModel makes dir, which must not exist, a result's self-contained model folder. It appears whole
// or not at all.
func FetchModel(ctx context.Context, s store.Store, result plan.Result, dir string) error {
	parts, err := ModelParts(ctx, s, result)
	if err != nil {
		return err
	}
	staging, err := os.MkdirTemp(filepath.Dir(dir), ".fetching-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	whole := filepath.Join(staging, "whole")
	for _, part := range parts {
		if err := fetch(ctx, s, part.Key, staging, ModelDir); err != nil {
			return err
		}
		target := filepath.Join(whole, filepath.FromSlash(part.Path))
		if err := os.MkdirAll(filepath.Dir(target), 0o777); err != nil {
			return err
		}
		if err := os.Rename(filepath.Join(staging, ModelDir), target); err != nil {
			return err
		}
	}
	return os.Rename(whole, dir)
}

func fetch(ctx context.Context, s store.Store, key, dir, name string) error {
	manifest, err := lookup(ctx, s, key)
	if err != nil {
		return err
	}
	return store.Fetch(ctx, s, manifest, dir, name)
}

// Reporting gives the run's last step, or false until it is prepared.
func (r Run) Reporting() (plan.Step, bool) {
	if r.Report != nil && r.Report.Report != nil {
		return *r.Report, true
	}
	steps := r.Steps()
	return steps[len(steps)-1], r.Prepared != nil
}

// Report gives a run's report. Until there is one, the error is fs.ErrNotExist.
func Report(ctx context.Context, s store.Store, r Run) (*report.Report, error) {
	step, ok := r.Reporting()
	if !ok {
		return nil, missingError(r.Name + " has no report, as its data has not been prepared")
	}
	result, err := ReadJSON[*report.Report](ctx, s, step.Key, ReportFile)
	if errors.As(err, new(missingError)) {
		return nil, missingError(r.Name + " has no report yet")
	}
	if err != nil {
		return nil, err
	}
	// The stored report has no name, so that experiments which differ only in theirs can share it.
	result.Experiment = r.Name
	return result, nil
}

// Best gives the seed that is best on dev of a model of the named experiment, or with "" of its best model.
func Best(ctx context.Context, s store.Store, name, model string) (plan.Result, error) {
	r, err := Load(ctx, s, name)
	if err != nil {
		return plan.Result{}, err
	}
	scored, err := Report(ctx, s, r)
	if err != nil {
		return plan.Result{}, err
	}
	if model = cmp.Or(model, scored.Best); model == "" {
		return plan.Result{}, fmt.Errorf("no model of %s learned anything; see its report", name)
	}
	var names []string
	step, _ := r.Reporting()
	for _, result := range step.Report.Kept(scored) {
		switch {
		case result.Name == model && result.External:
			return plan.Result{}, fmt.Errorf("%s of %s is or needs another system, of which there are only predictions, so it cannot extract; name another model", model, name)
		case result.Name == model:
			return result, nil
		case !result.External:
			names = append(names, result.Name)
		}
	}
	slices.Sort(names)
	return plan.Result{}, fmt.Errorf("%s has no trained model %s; name one of %s", name, model, strings.Join(names, ", "))
}
