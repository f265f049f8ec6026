//go:build e2e

package e2e

import (
	"strings"
	"testing"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
)

// It takes the shared release away for a while, and so is the one test that does not run beside the others.
func TestUninstallingTheFirstReleaseKeepsTheCRDsAndTheData(t *testing.T) {
	r := first.usedBy(t)
	r.start(t, "kept", tiny)
	r.awaitPhase(t, "kept", v1alpha1.Complete)
	r.mustSurviveUninstalling(t, "kept")
}

func (r *release) mustSurviveUninstalling(t *testing.T, experiment string) {
	t.Helper()
	before, _ := r.pull(t, experiment)
	r.run(t, "helm", "uninstall", "eventsmith", "--wait")
	// This needs the CRD, and would hang on a finalizer.
	r.run(t, "kubectl", "delete", "experiment", experiment, "--timeout=1m")
	r.run(t, "kubectl", "get", "extractions")
	check(t, r.install(t.Context()))
	after, _ := r.pull(t, experiment)
	mustHoldTheSameResults(t, before, after)
	mustContain(t, r.run(t, "eventsmith", "logs", experiment, "train-odee"), "committed")
}

func TestSuspendingAndDeletingStopThePods(t *testing.T) {
	t.Parallel()
	const name = "endless"
	r := first.usedBy(t)
	r.start(t, name, strings.Replace(tiny, "epochs: 1", "epochs: 1000, patience: 0", 1))
	r.await(t, name, "progress over NATS", func(s v1alpha1.Status) bool {
		return len(s.Steps) > 1 && s.Steps[1].Epoch > 1 && s.Steps[1].Loss != nil && s.Steps[1].Dev != nil && s.Steps[1].SecondsLeft > 0
	})

	r.run(t, "kubectl", "patch", "experiment", name, "--type=merge", `--patch={"spec": {"suspend": true}}`)
	r.awaitPhase(t, name, v1alpha1.Suspended)
	r.awaitNoLivePods(t, experimentLabel+name)

	r.run(t, "kubectl", "patch", "experiment", name, "--type=merge", `--patch={"spec": {"suspend": false}}`)
	_, err := r.podThatLogs(t.Context(), experimentLabel+name+","+stepLabel+"=train-odee,eventsmith.dev/attempt=2", "resuming")
	check(t, err)

	r.run(t, "kubectl", "delete", "experiment", name, "--timeout=1m")
	r.awaitNoLivePods(t, experimentLabel+name)
}

func TestAnEditRunsOnlyWhatChangedAndATTLDeletes(t *testing.T) {
	t.Parallel()
	const name = "edited"
	r := first.usedBy(t)
	seen := r.watchPods(t, experimentLabel+name)
	spec := tiny + "\n  seeds: [2]"
	r.start(t, name, spec)
	r.awaitPhase(t, name, v1alpha1.Complete)
	spec = strings.Replace(spec, "{kind: odee}", "{kind: odee}, {kind: bert-rcnn}", 1)
	r.start(t, name, spec)
	r.awaitPhase(t, name, v1alpha1.Complete)
	mustHaveHadPods(t, seen, map[string]int{"prepare": 2, "train-odee": 1, "train-bert-rcnn": 1, "fuse-ensemble": 1, "report": 2})

	r.start(t, name, spec+"\n  ttlSecondsAfterFinished: 1")
	eventually(t, "the TTL", func() (bool, any) {
		err := api.Get(t.Context(), r.key(name), &v1alpha1.Experiment{})
		return apierrors.IsNotFound(err), err
	})
	_, result := r.pull(t, name)
	runOf(t, result, v1alpha1.Ensemble)
}
