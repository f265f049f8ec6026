package worker

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"eventsmith.dev/eventsmith/experiment/curve"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/trainer/analysis"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/settings"
)

// reportedLosses is how many losses of each training go with the report: more than a chart is wide.
const reportedLosses = 1000

// analyse adds to a report's result all that the dashboard shows, so that the dashboard computes
// nothing over a corpus and a run's folder needs no store.
func (t task) analyse(ctx context.Context, p *plan.Reporting, built *report.Report) error {
	dir := filepath.Join(t.out, analysis.Dir)
	devGold, devErr := readLines[event.Document](ctx, t.Results, p.Corpus.Dev, documentsFile)
	testGold, testErr := readLines[event.Document](ctx, t.Results, p.Corpus.Test, documentsFile)
	if err := errors.Join(devErr, testErr); err != nil {
		return err
	}
	w, err := analysis.NewWriter(dir, devGold, testGold)
	if err != nil {
		return err
	}
	curves := map[string]curve.Curve{}
	for _, result := range p.Results {
		for _, trained := range slices.Concat([]plan.Result{result}, result.Points) {
			if trained.Kind == "" || trained.External || trained.Points != nil {
				continue
			}
			whole, err := curve.Load(ctx, t.Store, trained.Key)
			if err != nil {
				return unavailable(err)
			}
			curves[trained.Key] = whole.Thinned(reportedLosses)
		}
	}
	for _, result := range p.Kept(built) {
		if err := t.analyseModel(ctx, w, result); err != nil {
			return err
		}
	}
	return errors.Join(w.Close(), writeJSON(filepath.Join(dir, analysis.CurvesFile), curves))
}

func (t task) analyseModel(ctx context.Context, w *analysis.Writer, result plan.Result) error {
	onDev, devErr := t.predictions(ctx, result.Key, dev)
	onTest, testErr := t.predictions(ctx, result.Key, test)
	if err := errors.Join(devErr, testErr); err != nil {
		return err
	}
	return w.Add(result.Name, result.Task == settings.Classifier, onDev, onTest)
}
