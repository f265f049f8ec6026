// Package export writes an experiment's results from the store into the folder that people read:
// report.json, report.md, report.html, analysis, models/NAME and predictions/NAME.
package export

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"eventsmith.dev/eventsmith/dashboard"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/trainer/analysis"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/worker"
)

const markdownFile = "report.md"

// ModelDir is where an export puts the named model, relative to its folder.
func ModelDir(name string) string { return filepath.Join("models", name) }

func predictionsDir(name string) string { return filepath.Join("predictions", name) }

// Check fails if exporting a prepared run would replace something that no export wrote. It
// lets a run find that out before it trains.
func (f *Folder) Check(run record.Run) error {
	step, prepared := run.Reporting()
	if !prepared {
		return errors.New("the run has no results, as its data was never prepared")
	}
	l, err := openLedger(f.Dir)
	if err != nil {
		return err
	}
	names := []string{record.ReportFile, markdownFile, dashboard.ReportFile, analysis.Dir}
	for _, result := range step.Report.Results {
		if names = append(names, predictionsDir(result.Name)); !result.External {
			names = append(names, ModelDir(result.Name))
		}
	}
	for _, name := range names {
		_, ours := l.parts[name]
		if err := l.claim(name, ours); err != nil {
			return err
		}
	}
	return nil
}

// Write exports a run whose report is committed, with the point and seed of each model that are best on
// dev, and removes what earlier exports wrote for other models.
func (f *Folder) Write(ctx context.Context, s store.Store, run record.Run) (*report.Report, error) {
	if err := f.Check(run); err != nil {
		return nil, err
	}
	step, _ := run.Reporting()
	results := worker.Results{Store: s, Scratch: f.Scratch}
	r, err := worker.Read[*report.Report](ctx, results, step.Key, record.ReportFile)
	if err != nil {
		return nil, err
	}
	r.Experiment = run.Name
	l, err := openLedger(f.Dir)
	if err != nil {
		return nil, err
	}
	e := exporter{Results: results, ledger: l, models: map[string]string{}, stale: maps.Clone(l.parts)}

	// A report is never left beside the models of another run: it goes first and comes back last.
	if err := errors.Join(l.remove(record.ReportFile), l.remove(markdownFile), l.remove(dashboard.ReportFile)); err != nil {
		return nil, err
	}
	// Fusions, which come last, are assembled while their members' folders are still in scratch.
	for _, result := range slices.Backward(step.Report.Kept(r)) {
		if err := e.result(ctx, result); err != nil {
			return nil, err
		}
	}
	if err := e.pages(ctx, f.Dir, step.Key, r, run); err != nil {
		return nil, err
	}
	for name := range e.stale {
		if err := l.remove(name); err != nil {
			return nil, err
		}
	}
	text, err := json.MarshalIndent(r, "", "  ")
	if err != nil {
		return nil, err
	}
	if err := e.file(markdownFile, []byte(r.Markdown())); err != nil {
		return nil, err
	}
	return r, e.file(record.ReportFile, append(text, '\n'))
}

type exporter struct {
	worker.Results
	ledger *ledger
	// models holds the model folders that have been fetched into scratch, by key.
	models map[string]string
	// stale holds the parts of earlier exports that this one has not come to.
	stale map[string]part
}

func (e exporter) result(ctx context.Context, result plan.Result) error {
	// A result that was lost and made again keeps its key, so the attempt tells the two apart.
	manifest, _, err := store.Lookup(ctx, e.Store, result.Key)
	if err != nil {
		return err
	}
	source := result.Key + "/" + manifest.Attempt
	if !result.External {
		if err := e.folder(ModelDir(result.Name), source, func() (string, error) { return e.model(ctx, result) }); err != nil {
			return err
		}
	}
	return e.folder(predictionsDir(result.Name), source, func() (string, error) {
		dir, err := e.Fetch(ctx, result.Key, record.PredictionsDir)
		return filepath.Join(dir, record.PredictionsDir), err
	})
}

// pages exports what the dashboard reads, and report.html, which is made from it.
func (e exporter) pages(ctx context.Context, dir, key string, r *report.Report, run record.Run) error {
	manifest, _, err := store.Lookup(ctx, e.Store, key)
	if err != nil {
		return err
	}
	err = e.folder(analysis.Dir, key+"/"+manifest.Attempt, func() (string, error) {
		fetched, err := e.Fetch(ctx, key, analysis.Dir)
		return filepath.Join(fetched, analysis.Dir), err
	})
	if err != nil {
		return err
	}
	var page bytes.Buffer
	if err := dashboard.WriteReport(ctx, &page, dir, r, run, 0); err != nil {
		return err
	}
	delete(e.stale, dashboard.ReportFile)
	return e.file(dashboard.ReportFile, page.Bytes())
}

// folder replaces a part with the folder that stage gives, unless it is current.
func (e exporter) folder(name, source string, stage func() (string, error)) error {
	delete(e.stale, name)
	if e.ledger.current(name, source) {
		return nil
	}
	staged, err := stage()
	if err != nil {
		return err
	}
	return e.ledger.replace(name, source, staged)
}

func (e exporter) file(name string, text []byte) error {
	staged := filepath.Join(e.Scratch, name)
	if err := os.WriteFile(staged, text, 0o666); err != nil {
		return err
	}
	return e.ledger.replace(name, "", staged)
}

// model gives a self-contained model folder, which the caller may move.
func (e exporter) model(ctx context.Context, result plan.Result) (string, error) {
	own, err := e.stored(ctx, result.Key)
	delete(e.models, result.Key)
	if err != nil {
		return "", err
	}
	parts, err := record.ModelParts(ctx, e.Store, result)
	if err != nil {
		return "", err
	}
	for _, part := range parts[1:] {
		member, err := e.stored(ctx, part.Key)
		if err == nil {
			err = os.CopyFS(filepath.Join(own, filepath.FromSlash(part.Path)), os.DirFS(member))
		}
		if err != nil {
			return "", err
		}
	}
	return own, nil
}

// stored fetches a result's model folder, once for all the fusions that it is a member of.
func (e exporter) stored(ctx context.Context, key string) (string, error) {
	if e.models[key] == "" {
		dir, err := e.Fetch(ctx, key, record.ModelDir)
		if err != nil {
			return "", err
		}
		e.models[key] = filepath.Join(dir, record.ModelDir)
	}
	return e.models[key], nil
}
