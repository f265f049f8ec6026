package worker

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"

	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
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
	results, grids, err := t.settle(ctx, p.Results)
	if err != nil {
		return err
	}
	s, err := t.newScorer(ctx, p.Corpus)
	if err != nil {
		return err
	}
	outcomes := make([]report.Outcome, len(results))
	for i, result := range results {
		outcomes[i] = report.Outcome{
			Name: result.Name, Kind: result.Kind, Task: result.Task, External: result.External, VariantOf: result.VariantOf,
			Settings: shownSettings(result.Own), Grid: grids[result.Name],
		}
		if outcomes[i].Run, err = t.scored(ctx, result, s); err != nil {
			return err
		}
	}
	built, err := report.Build("", p.Metric, found.Splits, outcomes)
	if err != nil {
		return err
	}
	built.Compare(s.resampled)
	built.SeenTest, built.UnseenTest = len(s.seen)-s.unseenCount, s.unseenCount
	built.Warnings = append(built.Warnings, found.Warnings...)
	if err := t.analyse(ctx, p, built); err != nil {
		return err
	}
	return writeJSON(filepath.Join(t.out, record.ReportFile), built)
}

// scorer holds the gold, and gathers what comparisons need of the runs that it scores.
type scorer struct {
	dev, test, unseen *score.Gold
	// seen says of each test document whether its text stands in train.
	seen        []bool
	unseenCount int
	resampled   map[string]report.Resampled
}

func (t task) newScorer(ctx context.Context, c plan.Corpus) (*scorer, error) {
	var docs [3][]event.Document
	for i, key := range []string{c.Train, c.Dev, c.Test} {
		var err error
		if docs[i], err = readLines[event.Document](ctx, t.Results, key, documentsFile); err != nil {
			return nil, err
		}
	}
	inTrain := map[string]bool{}
	for _, doc := range docs[trainAt] {
		inTrain[doc.Text] = true
	}
	s := &scorer{dev: score.NewGold(docs[devAt]), test: score.NewGold(docs[testAt]), resampled: map[string]report.Resampled{}}
	for _, doc := range docs[testAt] {
		s.seen = append(s.seen, inTrain[doc.Text])
	}
	unseen := s.onlyUnseen(docs[testAt])
	s.unseen, s.unseenCount = score.NewGold(unseen), len(unseen)
	return s, nil
}

func (s *scorer) onlyUnseen(onTest []event.Document) (unseen []event.Document) {
	for i, doc := range onTest {
		if !s.seen[i] {
			unseen = append(unseen, doc)
		}
	}
	return unseen
}

func (s *scorer) score(name string, run *report.Run, onDev, onTest []event.Document) {
	run.Dev, run.DevCalibration = s.dev.Score(onDev), s.dev.Calibration(onDev)
	run.Test, run.TestCalibration = s.test.Score(onTest), s.test.Calibration(onTest)
	run.UnseenTest = s.unseen.Score(s.onlyUnseen(onTest))
	earlier := s.resampled[name]
	s.resampled[name] = report.Resampled{Dev: append(earlier.Dev, s.dev.Resample(onDev)), Test: append(earlier.Test, s.test.Resample(onTest))}
}

func (t task) predictions(ctx context.Context, key, split string) ([]event.Document, error) {
	return readLines[event.Document](ctx, t.Results, key, splitFile(record.PredictionsDir, split))
}

func (t task) scored(ctx context.Context, result plan.Result, s *scorer) (run report.Run, err error) {
	run = report.Run{Seed: result.Seed, Failure: result.Failure}
	if result.Failure != "" {
		return run, nil
	}
	onDev, devErr := t.predictions(ctx, result.Key, dev)
	onTest, testErr := t.predictions(ctx, result.Key, test)
	if err := cmp.Or(devErr, testErr); err != nil {
		return run, err
	}
	if s.score(result.Name, &run, onDev, onTest); result.Kind == report.ExternalKind {
		// Its confidences are not ours to judge, and may be missing.
		run.DevCalibration, run.TestCalibration = score.Calibration{}, score.Calibration{}
		return run, nil
	}
	if !result.External {
		if run.Int8, err = t.int8Cost(ctx, result.Key); err != nil {
			return run, err
		}
	}
	if result.Members != nil {
		run.Fusion, err = Read[*report.Fusion](ctx, t.Results, result.Key, record.RecordFile)
		return run, err
	}
	if run.Training, err = Read[*report.Training](ctx, t.Results, result.Key, record.RecordFile); err != nil {
		return run, err
	}
	// The result may have been trained from the same encoder under another name.
	run.Training.Encoder = cmp.Or(Shown(result.Encoder), run.Training.Encoder)
	return run, nil
}

// int8Cost is nil for a model that cannot run in int8.
func (t task) int8Cost(ctx context.Context, key string) (cost *report.Int8, err error) {
	dir, err := t.Fetch(ctx, key, path.Join(record.ModelDir, report.Int8File))
	if err != nil {
		return nil, err
	}
	if err = folder.Read(filepath.Join(dir, record.ModelDir), report.Int8File, &cost); errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return cost, err
}
