package operator_test

import (
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/client_golang/prometheus/testutil"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	policy "k8s.io/client-go/kubernetes/typed/policy/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/trainer/report"
)

const (
	oneModel  = "models: [{kind: odee}]"
	twoModels = "models: [{kind: odee}, {kind: idcnn}]"
)

func (w *world) kubectl(args ...string) string {
	w.t.Helper()
	out, err := exec.CommandContext(w.t.Context(), "kubectl", append(args, "--kubeconfig", w.Kubeconfig, "--cache-dir", w.t.TempDir(), "-n", w.namespace)...).CombinedOutput()
	if err != nil {
		w.t.Fatalf("kubectl %v: %v\n%s", args, err, out)
	}
	return string(out)
}

func completesAndIsReused(t *testing.T, w *world) {
	w.start()
	w.apply(strings.Repeat("long.name", 7), twoModels)
	w.finish("prepare", "train-odee", "train-idcnn", "fuse-ensemble", "report")
	w.kubectl("wait", "--for=condition=Complete", "experiment/"+w.name, "--timeout", patience.String())
	if table := w.kubectl("get", "experiments"); !regexp.MustCompile(`PHASE +STEPS +BEST +SCORE .* AGE\n\S+ +Complete +5/5 +odee +75 `).MatchString(table) {
		t.Errorf("kubectl get shows:\n%s", table)
	}
	if run, err := record.Load(t.Context(), w.store, w.name); err != nil || run.Status.Phase != v1alpha1.Complete || run.Prepared == nil {
		t.Errorf("the record is %+v, %v", run, err)
	}

	w.apply("again", twoModels)
	w.finish("prepare")
	for _, step := range w.awaitPhase(v1alpha1.Complete).Status.Steps[1:] {
		if step.State != bus.Cached || step.Attempts != 0 {
			t.Errorf("got %+v, want a cached step", step)
		}
	}
	w.expectJobs("fuse-ensemble/1 prepare/1 prepare/1 report/1 train-idcnn/1 train-odee/1")
	const metrics = "# HELP eventsmith_experiments Experiments, by phase.\n# TYPE eventsmith_experiments gauge\neventsmith_experiments{phase=\"Complete\"} 2\n"
	w.until("the metrics", func() (any, bool) {
		err := testutil.GatherAndCompare(w.registry, strings.NewReader(metrics), "eventsmith_experiments")
		return err, err == nil
	})
}

func choosesInAGrid(t *testing.T, w *world) {
	w.start()
	w.apply("x", "models: [{kind: odee, grid: {epochs: [1, 2]}}, {kind: idcnn}]")
	w.finish("prepare", "train-odee-P2", "train-idcnn")
	w.exit(w.run("train-odee-P1"), plan.ExitBadInput, "Error", "training diverged")
	if points := w.succeed(w.pod("choose-odee")).Choose.Points; points[0].Eligible || !points[1].Eligible {
		t.Errorf("the choice is among %+v", points)
	}
	w.finish("fuse-ensemble", "report")
	w.awaitPhase(v1alpha1.Partial)
	w.expectJobs("choose-odee/1 fuse-ensemble/1 prepare/1 report/1 train-idcnn/1 train-odee-P1/1 train-odee-P2/1")
}

func showsProgress(t *testing.T, w *world) {
	w.start()
	w.apply("x", oneModel)
	w.finish("prepare")
	w.run("train-odee")
	e, changes := w.experiment(), w.watch(&v1alpha1.ExperimentList{})

	publisher, began, epoch := bus.NewPublisher(w.busURL), time.Now(), 0
	defer publisher.Close()
	step := w.awaitStep("train-odee", func(s v1alpha1.StepStatus) bool {
		epoch++
		publisher.Publish(bus.Event{
			Run: e.Status.Run, Step: "train-odee", Attempt: 1, State: bus.Running,
			Progress: &report.Progress{Epoch: epoch, Epochs: 999, Loss: 0.123456, Dev: new(61.54), SecondsLeft: 89.2},
		})
		return s.Epoch >= 20
	})
	if step.Epochs != 999 || *step.Loss != 0.1235 || *step.Dev != 61.5 || step.SecondsLeft != 90 || step.Node != "node" {
		t.Errorf("got %+v", step)
	}
	writes := 0
	for change := range changes.ResultChan() {
		if writes++; change.Object.(*v1alpha1.Experiment).Status.Step("train-odee").Epoch >= 20 {
			break
		}
	}
	if most := 1 + int(time.Since(began).Seconds()/2); writes > most {
		t.Errorf("%d events made %d writes, want at most %d", epoch, writes, most)
	}
}

func survivesRestarts(t *testing.T, w *world) {
	w.start()
	w.apply("x", twoModels)
	w.finish("prepare")
	odee, idcnn := w.run("train-odee"), w.run("train-idcnn")
	w.exit(idcnn, 2, "Error", "")
	idcnn = w.run("train-idcnn")

	// While it is down, one step finishes and loses its Job, the other crashes again, and the first crash's Job goes.
	w.stop()
	w.succeed(odee)
	w.exit(idcnn, 2, "Error", "")
	must(t, w.client.DeleteAllOf(t.Context(), &batchv1.Job{}, client.InNamespace(w.namespace),
		client.MatchingLabels{v1alpha1.LabelAttempt: "1"}, client.PropagationPolicy(metav1.DeletePropagationBackground)))
	w.start()

	w.exit(w.pod("train-idcnn"), 2, "Error", "")
	if step := w.awaitStep("train-idcnn", in(bus.Failed)); !slices.Equal(step.Exits, []int{2, 2, 2}) || step.Attempts != 3 {
		t.Errorf("got %+v", step)
	}
	w.awaitStep("train-odee", in(bus.Done))
	w.expectJobs("report/1 train-idcnn/2 train-idcnn/3")
}

func interruptionsAreFree(t *testing.T, w *world) {
	w.start()
	w.apply("x", oneModel)
	w.finish("prepare")

	pod := w.run("train-odee")
	must(t, w.client.Delete(t.Context(), pod))
	w.exit(pod, 137, "Error", "") // killed when its grace ran out
	w.awaitReason("train-odee", v1alpha1.ReasonInterrupted, "its pod was deleted")

	pod = w.run("train-odee")
	must(t, policy.NewForConfigOrDie(w.Config).Evictions(w.namespace).Evict(t.Context(), &policyv1.Eviction{Name: pod.Name, Namespace: w.namespace}))
	w.checkpoint(pod)

	pod = w.run("train-odee")
	job := &batchv1.Job{Namespace: w.namespace, Name: pod.Labels[batchv1.JobNameLabel]}
	must(t, w.client.Delete(t.Context(), job, client.PropagationPolicy(metav1.DeletePropagationBackground)))
	w.checkpoint(pod)

	w.finish("train-odee", "report")
	if step := w.awaitPhase(v1alpha1.Complete).Status.Step("train-odee"); step.Attempts != 4 || step.Exits != nil {
		t.Errorf("got %+v", step)
	}
}

func aLostNodeIsFree(t *testing.T, w *world) {
	w.start()
	w.apply("x", oneModel)
	// No kubelet ever reports this one's end.
	must(t, w.client.Delete(t.Context(), w.run("prepare"), client.GracePeriodSeconds(0)))
	w.awaitReason("prepare", v1alpha1.ReasonInterrupted, "its node no longer answers")
	w.finish("prepare")
	if step := w.awaitStep("prepare", in(bus.Done)); step.Attempts != 2 || step.Exits != nil {
		t.Errorf("got %+v", step)
	}
}

func suspendsAndResumes(t *testing.T, w *world) {
	w.start()
	w.apply("x", twoModels+", maxParallel: 1")
	w.finish("prepare")
	pod := w.run("train-odee")
	w.awaitStep("train-idcnn", func(s v1alpha1.StepStatus) bool { return s.Reason == v1alpha1.ReasonParallelLimit })

	w.edit(w.experiment(), "suspend: true")
	if step := w.awaitPhase(v1alpha1.Suspended).Status.Step("train-odee"); step.State != bus.Running {
		t.Errorf("a step that is still saving is %+v", step)
	}
	w.checkpoint(pod)
	w.awaitStep("train-odee", in(bus.Stopped))
	w.expectJobs("prepare/1")
	w.until("the record", func() (any, bool) {
		run, err := record.Load(t.Context(), w.store, w.name)
		return run.Status, err == nil && run.Status.Phase == v1alpha1.Suspended
	})

	w.edit(w.experiment(), "suspend: false, maxParallel: 2")
	w.expectJobs("prepare/1 train-idcnn/1 train-odee/2")
}

func editsRunOnlyWhatChanged(t *testing.T, w *world) {
	w.start()
	w.apply("x", "models: [{kind: odee}, {kind: idcnn}, {kind: bert-rcnn}]")
	w.finish("prepare", "train-bert-rcnn")
	odee, idcnn := w.run("train-odee"), w.run("train-idcnn")

	w.edit(w.experiment(), "models: [{kind: odee}, {kind: idcnn, training: {dropout: 0}}, {kind: bert-rcnn}]")
	w.finish("prepare")
	w.checkpoint(idcnn)
	if step := w.succeed(w.pod("train-idcnn")); step.Train.Model.Settings.Dropout != 0 {
		t.Errorf("the new trainer got %+v", step.Train.Model)
	}
	w.succeed(odee)
	w.finish("fuse-mfhee", "fuse-ensemble", "report")
	e := w.awaitPhase(v1alpha1.Complete)
	if state := e.Status.Step("train-bert-rcnn").State; state != bus.Cached {
		t.Errorf("an unchanged model is %s", state)
	}
	w.expectJobs("fuse-ensemble/1 fuse-mfhee/1 prepare/1 prepare/2 report/1 train-bert-rcnn/1 train-idcnn/2 train-odee/1")
}

func deletionKeepsResults(t *testing.T, w *world) {
	w.start()
	w.apply("expiring", oneModel)
	w.finish("prepare", "train-odee", "report")
	w.edit(w.awaitPhase(v1alpha1.Complete), "ttlSecondsAfterFinished: 1")
	w.until("the TTL", func() (any, bool) { return nil, apierrors.IsNotFound(w.get(w.name, &v1alpha1.Experiment{})) })
	if _, err := record.Best(t.Context(), w.store, w.name, ""); err != nil {
		t.Error(err)
	}

	w.apply("deleted", oneModel)
	pod := w.run("prepare")
	w.stop()
	must(t, w.client.Delete(t.Context(), w.experiment()))
	if err := w.get(w.name, &v1alpha1.Experiment{}); !apierrors.IsNotFound(err) {
		t.Errorf("without an operator, a deleted Experiment stays: %v", err)
	}
	w.checkpoint(pod)
	w.expectJobs("")
	w.until("the pod to go", func() (any, bool) { return nil, apierrors.IsNotFound(w.get(pod.Name, &corev1.Pod{})) })
}
