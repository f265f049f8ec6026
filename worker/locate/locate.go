// Package locate brings a model to the local disk from wherever the user says that it is.
package locate

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/worker/download"
)

// ExperimentPrefix starts a location that names an experiment's result: experiment:NAME[/MODEL].
const ExperimentPrefix = "experiment:"

// Found is a model on the local disk.
type Found struct {
	Dir string
	// Location names this very model, where the user named a run or an experiment.
	Location string
	// Result is set for an experiment's model. It stays the same when the experiment is run again.
	Result *plan.Result
	// copied is the folder that was made for a download.
	copied string
}

// Remove deletes the model's folder if it was downloaded.
func (f Found) Remove() {
	if f.copied != "" {
		_ = os.RemoveAll(f.copied) // it lies in a temporary folder
	}
}

// Model finds a model's folder or the best model of a run's folder, on disk or on s3://, or an
// experiment's result in results. A download goes into a new folder in scratch.
func Model(ctx context.Context, location string, results store.Store, scratch string) (f Found, err error) {
	reference, isResult := strings.CutPrefix(location, ExperimentPrefix)
	switch {
	case location == "":
		return f, errors.New("no model is named; give its folder, such as OUT/models/odee from a run")
	case isResult && results == nil:
		return f, fmt.Errorf("%s needs the store that holds the experiment's results", location)
	case isResult:
	case download.IsURL(location) && !strings.HasPrefix(location, "s3://"):
		return f, errors.New("a model is a folder, s3://bucket/prefix or experiment:NAME; download any other first")
	default:
		if f.Location, err = bestIfRun(ctx, location); err != nil || !download.IsURL(location) {
			f.Dir = f.Location
			return f, err
		}
	}
	if f.copied, err = os.MkdirTemp(scratch, "eventsmith-"); err != nil {
		return f, err
	}
	if isResult {
		err = f.fetchResult(ctx, results, reference)
	} else {
		f.Dir, err = download.Data(ctx, strings.TrimSuffix(f.Location, "/")+"/", f.copied, nil)
	}
	if err != nil {
		f.Remove()
	}
	return f, err
}

func (f *Found) fetchResult(ctx context.Context, results store.Store, reference string) error {
	experiment, model, _ := strings.Cut(reference, "/")
	result, err := record.Best(ctx, results, experiment, model)
	if err != nil {
		return err
	}
	f.Dir, f.Location = filepath.Join(f.copied, "model"), ExperimentPrefix+experiment+"/"+result.Name
	f.Result = &result
	return record.FetchModel(ctx, results, result, f.Dir)
}

// bestIfRun gives the location of a run's best model, and any other location as it is.
func bestIfRun(ctx context.Context, location string) (string, error) {
	switch info, err := os.Stat(location); {
	case download.IsURL(location):
	case err != nil:
		return location, nil //nolint:nilerr // opening it says that it is no model's folder
	case !info.IsDir():
		return "", fmt.Errorf("%s is a file, but a model is a folder; name that folder, and unpack a download first", location)
	}
	folder, err := store.Open(location)
	if err != nil {
		return "", err
	}
	text, err := store.ReadAll(ctx, folder, record.ReportFile)
	if errors.Is(err, fs.ErrNotExist) {
		return location, nil
	}
	if err != nil {
		return "", err
	}
	var r report.Report
	if err := json.Unmarshal(text, &r); err != nil {
		return "", fmt.Errorf("%s/%s is damaged: %w", folder, record.ReportFile, err)
	}
	if r.Best == "" {
		return "", fmt.Errorf("no model of the run in %s scores above 0 on dev; to use one anyway, name its folder in models/", location)
	}
	return strings.TrimSuffix(location, "/") + "/models/" + r.Best, nil
}
