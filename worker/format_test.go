//go:build cgo

package worker

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/extractor"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
	"eventsmith.dev/eventsmith/trainer/settings"
)

// What a folder of fixtures holds. Once a format is released its folder never changes.
const (
	fixtureModel       = "model"
	fixturePredictions = "predictions.jsonl"
	// fixtureStore holds the inputs and the checkpoint of the training in fixtureStep.
	fixtureStore = "store"
	fixtureStep  = "step.json"
)

func eachFormat(t *testing.T, test func(t *testing.T, dir string)) {
	dirs, err := filepath.Glob("testdata/format*")
	if len(dirs) == 0 {
		t.Fatalf("there are no fixtures: %v", err)
	}
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) { test(t, dir) })
	}
}

func TestAModelOfEveryFormatStillFindsItsEvents(t *testing.T) {
	t.Parallel()
	eachFormat(t, func(t *testing.T, dir string) {
		want, _, err := corpus.Load(filepath.Join(dir, fixturePredictions), corpus.Options{})
		must(t, err)
		// Another CPU rounds differently, which can move an event across a threshold.
		for precision, least := range map[string]float64{settings.FP32: 97, settings.Int8: 85} {
			model, err := extractor.Open(filepath.Join(dir, fixtureModel), extractor.Options{Device: settings.CPU, Precision: precision, Threads: 1})
			must(t, err)
			got, err := model.Extract(t.Context(), want, 0)
			must(t, err)
			if agreement, _ := score.Of(want, got).Metric(score.Best); agreement < least || !model.Calibrated() {
				t.Errorf("in %s it scores %.1f against what it once found; calibrated: %v", precision, agreement, model.Calibrated())
			}
			must(t, model.Close())
		}
	})
}

func TestACheckpointOfEveryFormatIsStillResumed(t *testing.T) {
	t.Parallel()
	eachFormat(t, func(t *testing.T, dir string) {
		root := t.TempDir()
		must(t, os.CopyFS(root, os.DirFS(filepath.Join(dir, fixtureStore))))
		s, err := store.Open(root)
		must(t, err)
		step, err := readJSON[plan.Step](filepath.Join(dir, fixtureStep))
		must(t, err)
		w := Worker{Store: s, Scratch: t.TempDir(), Threads: 1}
		must(t, w.Do(t.Context(), step))
		training, err := Read[report.Training](t.Context(), w.Results, step.Key, record.RecordFile)
		if training.Resumes != 1 || len(training.Epochs) != step.Train.Model.Settings.Epochs {
			t.Errorf("got %+v, %v", training, err)
		}
	})
}

func TestAnyFileOfAModelThatIsChangedOrCutShortIsNamed(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "format1", fixtureModel))))
	own, _ := filepath.Glob(filepath.Join(dir, "*.*"))
	members, _ := filepath.Glob(filepath.Join(dir, "members", "*", "*"))
	if len(members) < 8 {
		t.Fatalf("the members have only %v", members)
	}
	for _, path := range append(own, members...) {
		whole, err := os.ReadFile(path)
		must(t, err)
		changed := append([]byte{}, whole...)
		changed[len(changed)-2] ^= 1
		for _, content := range [][]byte{whole[:len(whole)/2], changed} {
			must(t, os.WriteFile(path, content, 0o666))
			if _, err := extractor.Open(dir, extractor.Options{Threads: 1}); err == nil || !strings.Contains(err.Error(), path) {
				t.Errorf("%s with %d of %d bytes gives %v", path, len(content), len(whole), err)
			}
		}
		must(t, os.WriteFile(path, whole, 0o666))
	}
}
