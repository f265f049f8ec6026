package export

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/trainer/report"
)

// Pull leaves in dir what a local run would have. Of a run that failed, that is its record and logs, and
// an error.
func Pull(ctx context.Context, s store.Store, run record.Run, dir string) (*report.Report, error) {
	if phase := run.Status.Phase; !phase.Finished() {
		return nil, fmt.Errorf("%s has no results, as it has not finished: it was %s when last recorded, with %s steps done", run.Name, phase, run.Status.Progress)
	}
	f, err := Open(dir)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	if err := f.pullLogs(ctx, s, run); err != nil {
		return nil, err
	}
	if run.Status.Phase == v1alpha1.Failed {
		return nil, errors.Join(fmt.Errorf("%s has no results: %s; the logs are in %s", run.Name, run.Status.Message, f.Logs()), f.Save(run))
	}
	result, err := f.Write(ctx, s, run)
	if err != nil {
		return nil, err
	}
	return result, f.Save(run)
}

func (f *Folder) pullLogs(ctx context.Context, s store.Store, run record.Run) error {
	parts, err := record.Logs(ctx, s, run.Name)
	if err != nil {
		return err
	}
	byStep := map[string][]record.LogPart{}
	for _, part := range parts {
		byStep[part.Step] = append(byStep[part.Step], part)
	}
	for step, parts := range byStep {
		if _, err := filepath.Localize(step + ".log"); err != nil {
			return fmt.Errorf("%s: %w", parts[0].Name, fs.ErrInvalid)
		}
		err := f.replace(f.Log(step), func(file *os.File) error { return record.CopyParts(ctx, s, file, parts) })
		if err != nil {
			return err
		}
	}
	return nil
}
