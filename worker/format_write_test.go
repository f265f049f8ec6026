//go:build cgo

package worker

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/trainer/encoder"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/folder"
	"eventsmith.dev/eventsmith/trainer/network"
	"eventsmith.dev/eventsmith/trainer/synthetic"
	"eventsmith.dev/eventsmith/trainer/wordpiece"
)

var writeFixtures = flag.Bool("write-fixtures", false, "write the fixtures of the current format, which must not have been released")

func TestWriteFixtures(t *testing.T) {
	if !*writeFixtures {
		t.Skip("needs -write-fixtures")
	}
	dir, encoders := fmt.Sprintf("testdata/format%d", folder.Format), t.TempDir()
	must(t, os.RemoveAll(dir))
	must(t, os.MkdirAll(dir, 0o777))
	docs, _, _ := synthetic.Corpus(1)
	var texts []string
	for _, doc := range docs {
		texts = append(texts, doc.Text)
	}
	must(t, os.Mkdir(filepath.Join(encoders, "tiny-bert"), 0o777))
	must(t, encoder.WriteRandom(filepath.Join(encoders, "tiny-bert"), wordpiece.Learn(texts, 400),
		encoder.Config{Width: 16, Layers: 1, Heads: 2, Inner: 32, Positions: 128}))
	writeModelFixture(t, dir, encoders)
	writeCheckpointFixture(t, dir, encoders)
}

// fixturePlan plans ODEE, a tagger and their fusion, on a BERT that is small enough to commit.
func fixturePlan(t *testing.T, r Results, encoders string, documents, epochs int) []plan.Step {
	t.Helper()
	e, err := v1alpha1.Parse("spec", fmt.Appendf(nil, `{apiVersion: eventsmith.dev/v1alpha1, kind: Experiment, metadata: {name: x}, spec: {
		data: {train: "synthetic://train?documents=%d", dev: "synthetic://dev?documents=%d", test: "synthetic://test?documents=%d"},
		encoder: tiny-bert, models: [{kind: odee}, {kind: bert-globalpointer}],
		training: {epochs: %d, patience: 0, encoderRate: 0.01, headRate: 0.01, device: cpu, precision: fp32}}}`, documents, documents/4, documents/8, epochs))
	must(t, err)
	first := plan.Prepare(&e.Spec, "run", encoders)
	must(t, Worker{Results: r}.Do(t.Context(), first))
	prepared, err := Read[plan.Prepared](t.Context(), r, first.Key, plan.PreparedFile)
	must(t, err)
	for _, unused := range []string{first.Key, prepared.Findings} {
		must(t, store.Remove(t.Context(), r.Store, unused))
	}
	return plan.For(&e.Spec, prepared, nil)
}

func writeModelFixture(t *testing.T, dir, encoders string) {
	r := newResults(t)
	steps := fixturePlan(t, r, encoders, 400, 8)
	for _, step := range steps[:len(steps)-1] {
		must(t, Worker{Results: r, Threads: 1}.Do(t.Context(), step))
	}
	results := steps[len(steps)-1].Report.Results
	ensemble := results[len(results)-1]
	must(t, record.FetchModel(t.Context(), r.Store, ensemble, filepath.Join(dir, fixtureModel)))
	predicted, err := readLines[event.Document](t.Context(), r, ensemble.Key, splitFile(record.PredictionsDir, test))
	must(t, err)
	must(t, WriteDocuments(filepath.Join(dir, fixturePredictions), predicted))
}

func writeCheckpointFixture(t *testing.T, dir, encoders string) {
	r := newResults(t)
	step := fixturePlan(t, r, encoders, 8, 40)[0]
	must(t, writeJSON(filepath.Join(dir, fixtureStep), step))

	// The first checkpoint that holds best weights interrupts the training.
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	step.Train.Model.CheckpointEvery = 1
	err := through(r, func(call, name string) error {
		if call == "Put" && strings.HasSuffix(name, network.WeightsFile) {
			interrupt()
		}
		return nil
	}).Do(ctx, step)
	if ExitCode(err) != plan.ExitInterrupted {
		t.Fatal(err)
	}
	must(t, store.Prune(t.Context(), r.Store, "checkpoints/"+step.Key, 1))
	must(t, store.Prune(t.Context(), r.Store, "curves", 0))
	must(t, os.CopyFS(filepath.Join(dir, fixtureStore), os.DirFS(r.Store.String())))
}
