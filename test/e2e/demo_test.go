//go:build e2e

package e2e

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
	"eventsmith.dev/eventsmith/trainer/settings"
	"eventsmith.dev/eventsmith/trainer/synthetic"
)

// demoManifest is the shipped file, which -short cuts down to a fraction of its training.
func demoManifest(t *testing.T) string {
	text := read(t, "../../manifests/demo.yaml")
	if testing.Short() {
		text = strings.Replace(text, "synthetic://train", "synthetic://train?documents=200", 1) + "  training: {epochs: 6, batchSize: 8}\n"
	}
	return text
}

// afterDemo lets a test run beside the others, and gives the first release once the demo is complete there.
func afterDemo(t *testing.T) *release {
	t.Helper()
	t.Parallel()
	r := first.usedBy(t)
	// A server-side apply is safe to race, and changes nothing the second time.
	_, err := r.output(t.Context(), demoManifest(t), "kubectl", "apply", "--server-side", "--filename=-")
	check(t, err)
	r.awaitPhase(t, "demo", v1alpha1.Complete)
	return r
}

func TestDemoCompletesAndItsModelExtracts(t *testing.T) {
	r := afterDemo(t)
	r.run(t, "kubectl", "wait", "--for=condition=Complete", "experiment/demo", "--timeout=1m")
	dir, result := r.pull(t, "demo")
	mustContain(t, r.run(t, "kubectl", "get", "experiment", "demo"), "Complete", "11/11", result.Best)
	for _, kind := range settings.DefaultKinds {
		if run := runOf(t, result, kind.Name); run.Training == nil || run.Test.ETI.F1() < 50 {
			t.Errorf("%s learned too little:\n%s", kind.Name, asYAML(run))
		}
	}
	if runOf(t, result, v1alpha1.MFHEE).Fusion == nil || runOf(t, result, v1alpha1.Ensemble).Fusion == nil {
		t.Error("a fusion is missing")
	}
	input := write(t, t.TempDir(), "texts.jsonl", jsonLines(t, rawTestTexts()))
	out, err := output(t.Context(), "", "eventsmith", "extract", "--model", filepath.Join(dir, "models", result.Best), input)
	check(t, err)
	mustScoreAsReported(t, result, documents(t, out))
}

func TestTheSameSpecUnderTheLongestNameRunsOnlyPrepare(t *testing.T) {
	r := afterDemo(t)
	name := strings.Repeat("long-", 12) + "est"
	seen := r.watchPods(t, experimentLabel+name)
	r.apply(t, strings.Replace(demoManifest(t), "name: demo", "name: "+name, 1))
	status := r.awaitPhase(t, name, v1alpha1.Complete)
	if steps := slices.Sorted(maps.Keys(seen.byStep())); !slices.Equal(steps, []string{"prepare"}) {
		t.Errorf("there were pods for %v", steps)
	}
	for _, step := range status.Steps[1:] {
		if step.State != bus.Cached {
			t.Errorf("%s is %s", step.Name, step.State)
		}
	}
	t.Logf("complete %v after prepare", status.EndTime.Sub(status.Steps[0].EndTime.Time))
	r.pull(t, name)
}

func testSplit() []event.Document {
	_, _, test := synthetic.Corpus(1)
	return test
}

func rawTestTexts() (texts []event.Document) {
	for _, doc := range testSplit() {
		texts = append(texts, event.Document{ID: doc.ID, Text: doc.Text})
	}
	return texts
}

// mustScoreAsReported takes the best model's events for the demo's test split.
func mustScoreAsReported(t *testing.T, result report.Report, found []event.Document) {
	t.Helper()
	paired, missing, err := score.Pair(testSplit(), found)
	check(t, err)
	got, want := score.Of(testSplit(), paired), runOf(t, result, result.Best).Test
	// The tests' own node has one kind of CPU. Another cluster may have several, which round differently.
	tolerance := map[bool]float64{true: 0, false: 0.5}[*ownNode]
	for _, metric := range []string{"TC", "AC", "AC+", "Event"} {
		g, err := got.Metric(metric)
		check(t, err)
		w, err := want.Metric(metric)
		check(t, err)
		if len(missing) > 0 || w == 0 || math.Abs(g-w) > tolerance {
			t.Errorf("%s is %.2f with %d documents missing, and the report says %.2f", metric, g, len(missing), w)
		}
	}
}

func jsonLines(t *testing.T, docs []event.Document) string {
	t.Helper()
	var text bytes.Buffer
	check(t, corpus.Write(&text, docs))
	return text.String()
}

func documents(t *testing.T, lines string) (docs []event.Document) {
	t.Helper()
	for line := range strings.Lines(lines) {
		var doc event.Document
		check(t, json.Unmarshal([]byte(line), &doc))
		docs = append(docs, doc)
	}
	return docs
}
