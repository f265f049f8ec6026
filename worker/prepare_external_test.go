package worker

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
)

func TestAnotherSystemIsPairedByIDAndScoredOnUnseenTexts(t *testing.T) {
	r := newResults(t)
	p := plan.Preparation{
		Data:     v1alpha1.Data{Train: "train.jsonl", Dev: "dev.jsonl", Test: "test.jsonl"},
		Schema:   v1alpha1.Schema{Rename: v1alpha1.Rename{Types: map[string]string{"Visit": "Call"}}},
		External: []v1alpha1.External{{Name: "other", Dev: "dev.jsonl", Test: "other.jsonl"}},
	}
	// Test shares four texts with train. The system is right on those and on two more, and lists them last.
	files := map[string][]event.Document{
		"train.jsonl": visits(0, 10, "Visit"), "dev.jsonl": visits(20, 24, "Visit"), "test.jsonl": visits(6, 16, "Visit"),
		"other.jsonl": append(visits(12, 16, "Trip"), visits(6, 12, "Visit")...),
	}
	got, err := prepare(t, r, p, files)
	must(t, err)
	other := plan.Result{Name: "other", Key: got.External["other"], Kind: report.ExternalKind, External: true}
	step := plan.Step{Key: "report/1", Report: &plan.Reporting{Results: []plan.Result{other}, Corpus: got.Corpus, Findings: got.Findings, Metric: "TC"}}
	must(t, Worker{Results: r}.Do(t.Context(), step))
	built, err := Read[report.Report](t.Context(), r, step.Key, record.ReportFile)
	must(t, err)
	run := built.Models[0].Runs[0]
	if run.Test.TC != (score.Counts{Right: 6, Predicted: 10, Gold: 10}) || run.UnseenTest.TC != (score.Counts{Right: 2, Predicted: 6, Gold: 6}) {
		t.Errorf("got %+v on test and %+v on its unseen texts", run.Test.TC, run.UnseenTest.TC)
	}
	if !slices.ContainsFunc(built.Warnings, func(w string) bool { return strings.Contains(w, "count as wrong: Trip;") }) {
		t.Errorf("got the warnings %q", built.Warnings)
	}

	files["other.jsonl"][1].Events[0].Confidence = 87
	if _, err := prepare(t, r, p, files); err == nil || !strings.Contains(err.Error(), `external[0].test: other.jsonl: document "p6-13" has a "confidence" outside`) {
		t.Errorf("got %v", err)
	}
	files["other.jsonl"][1].Events[0].Confidence = 0.87

	files["other.jsonl"][0].Text += " "
	if _, err := prepare(t, r, p, files); err == nil || !strings.Contains(err.Error(), `document "p6-12": the predicted text differs`) {
		t.Errorf("got %v", err)
	}
}

func TestPredictionsWithoutTextGetNoAdviceThatAppliesToTheDataAlone(t *testing.T) {
	const whole, bare = `{"id": "a", "text": "Ann went.", "events": []}`, `{"id": "b", "events": []}`
	for _, content := range []string{bare, whole + "\n" + bare} {
		dir := t.TempDir()
		must(t, os.WriteFile(filepath.Join(dir, "other.jsonl"), []byte(content), 0o666))
		_, _, err := Source{Preparation: &plan.Preparation{Dir: dir}}.predictions(t.Context(), v1alpha1.Location{Path: "other.jsonl"}, nil)
		if said := fmt.Sprint(err); !strings.Contains(said, `has no "text" field`) || strings.Contains(said, "textField") {
			t.Errorf("%s gives %v", content, err)
		}
	}
}

func TestAnotherSystemVotesOnAttributesOnlyIfItPredictsSome(t *testing.T) {
	negated := func(docs []event.Document) []event.Document {
		for _, doc := range docs {
			doc.Events[0].Attributes = map[string]string{"Negation": "true"}
		}
		return docs
	}
	r := newResults(t)
	got, err := prepare(t, r, plan.Preparation{
		Data:     v1alpha1.Data{Train: "train.jsonl", Dev: "dev.jsonl", Test: "test.jsonl"},
		External: []v1alpha1.External{{Name: "aware", Dev: "dev.jsonl", Test: "test.jsonl"}, {Name: "blind", Dev: "plain.jsonl", Test: "test.jsonl"}},
	}, map[string][]event.Document{
		"train.jsonl": negated(visits(0, 10, "Visit")), "dev.jsonl": negated(visits(20, 24, "Visit")),
		"plain.jsonl": visits(20, 24, "Visit"), "test.jsonl": visits(30, 34, "Visit"),
	})
	must(t, err)
	for name, want := range map[string]bool{"aware": true, "blind": false} {
		sets, err := readLines[candidate.Set](t.Context(), r, got.External[name], splitFile(candidatesDir, test))
		must(t, err)
		if votes := len(sets[0].Attributes) > 0; votes != want {
			t.Errorf("%s votes %+v", name, sets[0].Attributes)
		}
	}
}
