//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"strings"
	"testing"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/trainer/settings"
	"eventsmith.dev/eventsmith/trainer/synthetic"
)

// The test's own release is installed by someone with rights to one namespace, under another user id, and used by
// someone with only the users' Role. The undisturbed run is on the first release, which shares no results with it.
func TestASecondReleaseLosesNothingWhateverIsKilled(t *testing.T) {
	t.Parallel()
	const name = "chaos"
	file := experimentWithLocalData(t, name)
	first.run(t, "eventsmith", "submit", file, "--detach")
	r := another(t, name, "podSecurityContext.runAsUser=1000123,podSecurityContext.fsGroup=1000123").as(t, "owner", "--clusterrole=admin")
	check(t, r.install(t.Context()))
	user := r.as(t, "researcher", "--role=eventsmith-user")
	seen := r.watchPods(t, experimentLabel+name)
	user.run(t, "eventsmith", "submit", file, "--detach")

	trainers := r.endEachTrainerOnce(t.Context(), name)
	r.disturbTheRelease(t, name)
	status := r.awaitPhase(t, name, v1alpha1.Complete)
	check(t, trainers.Wait())

	disturbed, result := user.pull(t, name)
	pods := map[string]int{"prepare": 1, "fuse-mfhee": 1, "fuse-ensemble": 1, "report": 1}
	for i, kind := range settings.DefaultKinds {
		pods["train-"+kind.Name] = 2
		if resumes := runOf(t, result, kind.Name).Training.Resumes; resumes != 1 {
			t.Errorf("%s resumed %d times", kind.Name, resumes)
		}
		if end, exits := endings[i%len(endings)], stepNamed(t, status, "train-"+kind.Name).Exits; !end.crash && len(exits) > 0 {
			t.Errorf("the %s of %s used up a retry: %v", end.name, kind.Name, exits)
		}
	}
	mustHaveHadPods(t, seen, pods)
	first.awaitPhase(t, name, v1alpha1.Complete)
	undisturbed, _ := first.pull(t, name)
	mustHoldTheSameResults(t, undisturbed, disturbed)
	r.mustSurviveUninstalling(t, name)

	user.run(t, "eventsmith", "gc", "--forget", name, "--yes")
	left, err := user.store(t).List(t.Context(), "")
	check(t, err)
	for _, object := range left {
		t.Errorf("forgetting the only run has left %s", object.Name)
	}
}

// experimentWithLocalData writes a file for all seven models, each of which trains for a few seconds.
func experimentWithLocalData(t *testing.T, name string) string {
	dir := t.TempDir()
	train, dev, test := synthetic.Corpus(2)
	write(t, dir, "train.jsonl", jsonLines(t, train[:200]))
	write(t, dir, "dev.jsonl", jsonLines(t, dev[:30]))
	write(t, dir, "test.jsonl", jsonLines(t, test[:30]))
	return write(t, dir, "experiment.yaml", manifest(v1alpha1.Kind, name, `
  data: {train: train.jsonl, dev: dev.jsonl, test: test.jsonl}
  encoder: scratch
  training: {epochs: 7, patience: 0, checkpointEvery: 1s}
  maxParallel: 3`))
}

var endings = []struct {
	name  string
	crash bool
	do    func(context.Context, *corev1.Pod) error
}{
	{"deletion", false, deletePod},
	{"killing", true, kill},
	{"eviction", false, func(ctx context.Context, pod *corev1.Pod) error {
		return api.SubResource("eviction").Create(ctx, pod, &policyv1.Eviction{})
	}},
}

// endEachTrainerOnce ends each trainer's first pod, in turn by each of the endings, right after its first checkpoint.
func (r *release) endEachTrainerOnce(ctx context.Context, experiment string) *errgroup.Group {
	var group errgroup.Group
	for i, kind := range settings.DefaultKinds {
		group.Go(func() error {
			pod, err := r.podThatLogs(ctx, experimentLabel+experiment+","+stepLabel+"=train-"+kind.Name, "saved a checkpoint")
			if err != nil {
				return err
			}
			return endings[i%len(endings)].do(ctx, pod)
		})
	}
	return &group
}

// disturbTheRelease kills a part after each of the first steps, and then upgrades the chart so that all of them restart.
func (r *release) disturbTheRelease(t *testing.T, experiment string) {
	midRun := func(done int) {
		r.await(t, experiment, fmt.Sprint(done, " steps to be done and others not"), func(s v1alpha1.Status) bool {
			return s.StepsDone >= done && !s.Phase.Finished()
		})
	}
	for i, part := range []string{"nats", "minio", "operator"} {
		midRun(i + 1)
		pods, err := r.pods(t.Context(), partLabel+part)
		check(t, err)
		check(t, kill(t.Context(), &pods[0]))
	}
	midRun(5)
	credential := r.secret(t, "eventsmith-store", "AWS_SECRET_ACCESS_KEY")
	check(t, r.install(t.Context(), "operator.podLabels.upgraded=yes,minio.podLabels.upgraded=yes,nats.podLabels.upgraded=yes"))
	if r.secret(t, "eventsmith-store", "AWS_SECRET_ACCESS_KEY") != credential {
		t.Error("the upgrade changed the store's credentials")
	}
}

func mustHaveHadPods(t *testing.T, seen *history, want map[string]int) {
	t.Helper()
	got := map[string]int{}
	for step, pods := range seen.byStep() {
		got[step] = len(pods)
	}
	if !maps.Equal(got, want) {
		t.Errorf("the steps had these pods: %v\nwant %v", got, want)
	}
}

// mustHoldTheSameResults compares the models and predictions of two folders, byte for byte.
func mustHoldTheSameResults(t *testing.T, want, got string) {
	t.Helper()
	weights := 0
	for _, folder := range []string{"models", "predictions"} {
		check(t, fs.WalkDir(os.DirFS(want), folder, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || !entry.Type().IsRegular() {
				return err
			}
			if strings.HasSuffix(path, ".safetensors") {
				weights++
			}
			if read(t, want, path) != read(t, got, path) {
				t.Errorf("%s differs", path)
			}
			return nil
		}))
	}
	if weights == 0 {
		t.Errorf("%s holds no weights", want)
	}
}
