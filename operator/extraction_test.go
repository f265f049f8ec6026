package operator_test

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"testing"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/shard"
)

func (w *world) awaitExtraction(what string, holds func(v1alpha1.ExtractionStatus) bool) (x *v1alpha1.Extraction) {
	w.t.Helper()
	w.until(what, func() (any, bool) {
		x = &v1alpha1.Extraction{}
		must(w.t, w.get("bulk", x))
		return x.Status, x.Status.ObservedGeneration == x.Generation && holds(x.Status)
	})
	return x
}

// extractionPods waits for so many new pods of the first or the second step.
func (w *world) extractionPods(step, count int) (pods []corev1.Pod) {
	w.t.Helper()
	w.awaitExtraction("pods", func(s v1alpha1.ExtractionStatus) bool {
		pods = w.newPods(s.Steps[step].Job)
		return len(pods) == count
	})
	return pods
}

// planShards plays the first step, which finds that many shards of ten documents.
func (w *world) planShards(count int) shard.Plan {
	w.t.Helper()
	pod := w.extractionPods(0, 1)[0]
	p := shard.Plan{Format: shard.Format, Model: "experiment:x/odee"}
	for i := range count {
		p.Add(10, strconv.Itoa(i))
	}
	text, err := json.Marshal(p)
	must(w.t, err)
	must(w.t, w.store.Write(w.t.Context(), "out/"+shard.PlanFile, text))
	w.exit(&pod, 0, "Completed", "")
	return p
}

func extractionWaitsForItsModel(t *testing.T, w *world) {
	w.start()
	w.create(manifest(t, document(v1alpha1.ExtractionKind, "bulk", `model: "experiment:x", input: in, output: out, parallelism: 2`)))
	w.awaitExtraction("a reason", func(s v1alpha1.ExtractionStatus) bool { return s.Reason == v1alpha1.ReasonNoModel })
	w.apply("x", oneModel)
	w.finish("prepare", "train-odee", "report")
	w.planShards(2)
	w.extractionPods(1, 2)
}

func extractsInShards(t *testing.T, w *world) {
	w.start()
	w.create(manifest(t, document(v1alpha1.ExtractionKind, "bulk", `model: "s3://models/a", input: in, output: out, parallelism: 2`)))
	p := w.planShards(2)
	extract := func(pod corev1.Pod) {
		index, err := strconv.Atoi(pod.Annotations[batchv1.JobCompletionIndexAnnotation])
		must(t, err)
		must(t, w.store.Write(t.Context(), "out/"+p.Shards[index].Name, []byte("{}\n")))
		w.exit(&pod, 0, "Completed", "")
	}
	pods := w.extractionPods(1, 2)
	if args := pods[0].Spec.Containers[0].Args; !slices.Contains(args, "--plan="+p.Digest()) {
		t.Errorf("a shard's pod runs %q", args)
	}
	w.launch(&pods[1])
	extract(pods[0])
	w.awaitExtraction("progress", func(s v1alpha1.ExtractionStatus) bool {
		return s.Phase == v1alpha1.Running && s.Progress == "1/2" && s.DocumentsDone == 10 && s.Documents == 20
	})

	must(t, w.client.Delete(t.Context(), &pods[1]))
	w.checkpoint(&pods[1])
	extract(w.extractionPods(1, 1)[0])
	x := w.awaitExtraction("the end", func(s v1alpha1.ExtractionStatus) bool { return s.Phase == v1alpha1.Complete })
	if s := x.Status; s.DocumentsDone != 20 || s.Steps[1].Attempts != 1 || s.Model != p.Model {
		t.Errorf("got %+v", s)
	}
}

func extractionFailsOnBadInput(t *testing.T, w *world) {
	w.start()
	w.create(manifest(t, document(v1alpha1.ExtractionKind, "bulk", `model: "s3://models/a", input: in, output: out`)))
	w.planShards(2)
	w.extractionPods(1, 1)
	w.edit(w.awaitExtraction("a status", func(v1alpha1.ExtractionStatus) bool { return true }), "parallelism: 2")
	pods := w.extractionPods(1, 2)
	w.expectJobs("extract/2 plan/1")

	w.exit(&pods[0], plan.ExitBadInput, "Error", "model.safetensors is cut short")
	w.checkpoint(&pods[1])
	x := w.awaitExtraction("the end", func(s v1alpha1.ExtractionStatus) bool { return s.Phase == v1alpha1.Failed })
	if s := x.Status; s.Reason != v1alpha1.ReasonBadInput || s.Message != "extract: model.safetensors is cut short" {
		t.Errorf("got %+v", s)
	}
}

func extractionRunsOutOfMemory(t *testing.T, w *world) {
	w.start()
	w.create(manifest(t, document(v1alpha1.ExtractionKind, "bulk", `model: "s3://models/a", input: in, output: out`)))
	w.planShards(100)
	for range 2 {
		w.exit(&w.extractionPods(1, 1)[0], 137, "OOMKilled", "")
	}
	w.awaitExtraction("the remedy", func(s v1alpha1.ExtractionStatus) bool {
		return s.Steps[1].Reason == v1alpha1.ReasonOutOfMemory && strings.Contains(s.Steps[1].Message, "raise spec.resources.requests.memory")
	})
}
