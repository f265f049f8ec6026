//go:build e2e

package e2e

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/yaml"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/trainer/report"
)

// tinyData starts a spec whose steps take about a second each.
const tinyData = `
  data: {train: "synthetic://train?documents=40", dev: "synthetic://dev?documents=10", test: "synthetic://test?documents=10"}
  encoder: scratch`

// tiny is the cheapest whole spec.
const tiny = tinyData + `
  training: {epochs: 1}
  models: [{kind: odee}]`

func manifest(kind, name, spec string) string {
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata: {name: %s}\nspec:%s\n", v1alpha1.APIVersion, kind, name, spec)
}

func (r *release) start(t *testing.T, name, spec string) {
	t.Helper()
	r.apply(t, manifest(v1alpha1.Kind, name, spec))
}

// eventually polls until done, which may describe what it saw for the message of a failure.
func eventually(t *testing.T, what string, done func() (ok bool, seen any)) {
	t.Helper()
	var seen any
	err := wait.PollUntilContextTimeout(t.Context(), 300*time.Millisecond, patience, true, func(context.Context) (ok bool, _ error) {
		ok, seen = done()
		return ok, nil
	})
	if err != nil {
		t.Fatalf("gave up waiting for %s:\n%s", what, asYAML(seen))
	}
}

func asYAML(value any) string {
	text, _ := yaml.Marshal(value) // only for messages
	return string(text)
}

func (r *release) experiment(t *testing.T, name string) *v1alpha1.Experiment {
	t.Helper()
	var e v1alpha1.Experiment
	check(t, api.Get(t.Context(), r.key(name), &e))
	return &e
}

// await gives the first status of the current spec that is wanted, and fails at once if the experiment ends without one.
func (r *release) await(t *testing.T, name, what string, wanted func(v1alpha1.Status) bool) (status v1alpha1.Status) {
	t.Helper()
	eventually(t, what, func() (bool, any) {
		e := r.experiment(t, name)
		status = e.Status
		return status.ObservedGeneration == e.Generation && (wanted(status) || status.Phase.Finished()), status
	})
	if !wanted(status) {
		t.Fatalf("%s ended while the test waited for %s:\n%s", name, what, asYAML(status))
	}
	return status
}

func (r *release) awaitPhase(t *testing.T, name string, phase v1alpha1.Phase) v1alpha1.Status {
	t.Helper()
	return r.await(t, name, "the phase "+string(phase), func(s v1alpha1.Status) bool { return s.Phase == phase })
}

// awaitReason gives a step that has the reason, once the experiment's events tell of it too.
func (r *release) awaitReason(t *testing.T, name, reason string) v1alpha1.StepStatus {
	t.Helper()
	has := func(step v1alpha1.StepStatus) bool { return step.Reason == reason }
	status := r.await(t, name, "the reason "+reason, func(s v1alpha1.Status) bool { return slices.ContainsFunc(s.Steps, has) })
	eventually(t, "an event with the reason "+reason, func() (bool, any) {
		return r.run(t, "kubectl", "get", "events", "--output=name", "--field-selector=involvedObject.name="+name+",reason="+reason) != "", nil
	})
	return status.Steps[slices.IndexFunc(status.Steps, has)]
}

func stepNamed(t *testing.T, status v1alpha1.Status, name string) v1alpha1.StepStatus {
	t.Helper()
	at := slices.IndexFunc(status.Steps, func(step v1alpha1.StepStatus) bool { return step.Name == name })
	if at < 0 {
		t.Fatalf("there is no step %s in:\n%s", name, asYAML(status))
	}
	return status.Steps[at]
}

// pull gives an experiment's folder and the report in it.
func (r *release) pull(t *testing.T, name string) (string, report.Report) {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "out")
	r.run(t, "eventsmith", "pull", name, "--out", dir)
	var result report.Report
	check(t, json.Unmarshal([]byte(read(t, dir, "report.json")), &result))
	return dir, result
}

func runOf(t *testing.T, result report.Report, model string) report.Run {
	t.Helper()
	for _, m := range result.Models {
		if run, ok := m.Best(); ok && m.Name == model {
			return run
		}
	}
	t.Fatalf("the report has no result for %s", model)
	return report.Run{}
}

func read(t *testing.T, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	check(t, err)
	return string(data)
}

func write(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	check(t, os.WriteFile(path, []byte(text), 0o666))
	return path
}
