package operator_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
)

// newPods gives the pods of a Job that a kubelet would now start.
func (w *world) newPods(job string) []corev1.Pod {
	var list corev1.PodList
	must(w.t, w.client.List(w.t.Context(), &list, client.InNamespace(w.namespace), client.MatchingLabels{batchv1.JobNameLabel: job}))
	return slices.DeleteFunc(list.Items, func(p corev1.Pod) bool {
		return p.Spec.NodeName == "" || p.Status.Phase != corev1.PodPending || p.DeletionTimestamp != nil
	})
}

// pod waits for a step to have a new pod on the node.
func (w *world) pod(step string) *corev1.Pod {
	w.t.Helper()
	var pods []corev1.Pod
	w.awaitStep(step, func(s v1alpha1.StepStatus) bool {
		pods = w.newPods(s.Job)
		return len(pods) > 0
	})
	return &pods[0]
}

func (w *world) report(pod *corev1.Pod, phase corev1.PodPhase, state corev1.ContainerState) {
	w.t.Helper()
	must(w.t, retry.RetryOnConflict(retry.DefaultRetry, func() error {
		must(w.t, w.get(pod.Name, pod))
		pod.Status.Phase = phase
		pod.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "worker", State: state}}
		return w.client.Status().Update(w.t.Context(), pod)
	}))
}

func (w *world) hold(pod *corev1.Pod, reason, message string) {
	w.t.Helper()
	w.report(pod, corev1.PodPending, corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: reason, Message: message}})
}

func (w *world) launch(pod *corev1.Pod) {
	w.t.Helper()
	w.report(pod, corev1.PodRunning, corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.Now()}})
}

// run starts a step's pod, and waits for the status to say so.
func (w *world) run(step string) *corev1.Pod {
	w.t.Helper()
	pod := w.pod(step)
	w.launch(pod)
	w.awaitStep(step, in(bus.Running))
	return pod
}

// exit ends a pod's container, and removes the pod if it has been deleted.
func (w *world) exit(pod *corev1.Pod, code int32, reason, message string) {
	w.t.Helper()
	phase := corev1.PodFailed
	if code == 0 {
		phase = corev1.PodSucceeded
	}
	w.report(pod, phase, corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{
		ExitCode: code, Reason: reason, Message: message, StartedAt: metav1.Now(), FinishedAt: metav1.Now(),
	}})
	if pod.DeletionTimestamp != nil {
		must(w.t, client.IgnoreNotFound(w.client.Delete(w.t.Context(), pod, client.GracePeriodSeconds(0))))
	}
}

// checkpoint waits for a pod to be told to stop, and ends it as a worker would.
func (w *world) checkpoint(pod *corev1.Pod) {
	w.t.Helper()
	w.until(pod.Name+" to be deleted", func() (any, bool) { return nil, w.get(pod.Name, pod) == nil && pod.DeletionTimestamp != nil })
	w.exit(pod, plan.ExitInterrupted, "Error", "")
}

// commit stores a result for the step that a pod was given, and gives that step.
func (w *world) commit(pod *corev1.Pod) (step plan.Step) {
	w.t.Helper()
	text, err := store.ReadAll(w.t.Context(), w.store, pod.Spec.Containers[0].Args[1])
	must(w.t, err)
	must(w.t, json.Unmarshal(text, &step))
	file, content := "result.json", any(step.Name)
	switch {
	case step.Prepare != nil:
		file, content = plan.PreparedFile, plan.Prepared{Corpus: plan.Corpus{Train: "data/1", Dev: "data/2", Test: "data/3"}}
	case step.Report != nil:
		run := report.Run{Seed: 1, Dev: score.Scores{TC: score.Counts{Right: 3, Predicted: 4, Gold: 4}}}
		file = record.ReportFile
		content, err = report.Build("", "TC", nil, []report.Outcome{{Name: "odee", Kind: "odee", Run: run}})
		must(w.t, err)
	}
	dir := w.t.TempDir()
	text, err = json.Marshal(content)
	must(w.t, err)
	must(w.t, os.WriteFile(filepath.Join(dir, file), text, 0o666))
	_, err = store.Commit(w.t.Context(), w.store, step.Key, dir)
	must(w.t, err)
	return step
}

func (w *world) succeed(pod *corev1.Pod) plan.Step {
	w.t.Helper()
	step := w.commit(pod)
	w.exit(pod, 0, "Completed", "")
	return step
}

// finish sees steps through, one after another.
func (w *world) finish(steps ...string) {
	w.t.Helper()
	for _, step := range steps {
		w.succeed(w.pod(step))
	}
}
