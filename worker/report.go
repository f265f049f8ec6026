package worker

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"

	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/folder"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
)

// report scores every result from its stored predictions. The experiment's name is left for the
// export to fill in, so that the same experiment under another name finds its report in the store.
func (t task) report(ctx context.Context, p *plan.Reporting) error {
	found, err := Read[report.Findings](ctx, t.Results, p.Findings, findingsFile)
	if err != nil {
		return err
	}
	gold := map[string]*score.Gold{}
	for split, key := range map[string]string{dev: p.Corpus.Dev, test: p.Corpus.Test} {
		docs, err := readLines[event.Document](ctx, t.Results, key, documentsFile)
		if err != nil {
			return err
		}
		gold[split] = score.NewGold(docs)
	}
	outcomes := make([]report.Outcome, len(p.Results))
	for i, result := range p.Results {
		run, err := t.scored(ctx, result, gold)
		if err != nil {
			return err
		}
		outcomes[i] = report.Outcome{Name: result.Name, Kind: result.Kind, Task: result.Task, Run: run}
	}
	built, err := report.Build("", p.Metric, found.Splits, outcomes)
	if err != nil {
		return err
	}
	built.Warnings = append(built.Warnings, found.Warnings...)
	if err := t.analyse(ctx, p, built); err != nil {
		return err
	}
	return writeJSON(filepath.Join(t.out, ReportFile), built)
}

func (t task) scored(ctx context.Context, result plan.Result, gold map[string]*score.Gold) (run report.Run, err error) {
	run = report.Run{Seed: result.Seed, Failure: result.Failure}
	if result.Failure != "" {
		return run, nil
	}
	scoreOn := func(split string) (score.Scores, score.Calibration, error) {
		predicted, err := readLines[event.Document](ctx, t.Results, result.Key, splitFile(PredictionsDir, split))
		return gold[split].Score(predicted), gold[split].Calibration(predicted), err
	}
	if run.Dev, run.DevCalibration, err = scoreOn(dev); err != nil {
		return run, err
	}
	if run.Test, run.TestCalibration, err = scoreOn(test); err != nil {
		return run, err
	}
	if run.Int8, err = t.int8Cost(ctx, result.Key); err != nil {
		return run, err
	}
	if result.Members != nil {
		run.Fusion, err = Read[*report.Fusion](ctx, t.Results, result.Key, recordFile)
		return run, err
	}
	if run.Training, err = Read[*report.Training](ctx, t.Results, result.Key, recordFile); err != nil {
		return run, err
	}
	// The result may have been trained from the same encoder under another name.
	run.Training.Encoder = cmp.Or(Shown(result.Encoder), run.Training.Encoder)
	return run, nil
}

// int8Cost is nil for a model that cannot run in int8.
func (t task) int8Cost(ctx context.Context, key string) (cost *report.Int8, err error) {
	dir, err := t.Fetch(ctx, key, path.Join(ModelDir, report.Int8File))
	if err != nil {
		return nil, err
	}
	if err = folder.Read(filepath.Join(dir, ModelDir), report.Int8File, &cost); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return cost, err
}
