//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/shard"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/trainer/event"
)

func TestAnExtractionWithAKilledPodOutputsEveryDocumentOnce(t *testing.T) {
	r := afterDemo(t)
	// One file: the test split, and enough copies of it that a shard takes a while.
	test := rawTestTexts()
	input := slices.Clone(test)
	for i := range 3 * len(test) {
		input = append(input, event.Document{ID: fmt.Sprint("copy-", i), Text: test[i%len(test)].Text})
	}
	s := r.store(t)
	check(t, s.Write(t.Context(), "texts/all.jsonl", []byte(jsonLines(t, input))))
	const shards = extractionLabel + "bulk,batch.kubernetes.io/job-completion-index"
	r.apply(t, manifest("Extraction", "bulk", " {model: \"experiment:demo\", input: texts, output: events, parallelism: 2}"))

	victim, err := r.podThatLogs(t.Context(), shards+"=0", "extracting")
	check(t, err)
	check(t, kill(t.Context(), victim))
	var extraction v1alpha1.Extraction
	eventually(t, "the extraction to end", func() (bool, any) {
		check(t, api.Get(t.Context(), r.key("bulk"), &extraction))
		return extraction.Status.Phase.Finished(), extraction.Status
	})
	if extraction.Status.Phase != v1alpha1.Complete {
		t.Fatal(asYAML(extraction.Status))
	}
	pods, err := r.pods(t.Context(), shards+"=0")
	check(t, err)
	if !slices.ContainsFunc(pods, func(pod corev1.Pod) bool { return pod.UID != victim.UID }) {
		t.Error("the killed pod had finished its shard")
	}

	found := documents(t, parts(t, s, "events"))
	if !slices.EqualFunc(found, input, func(a, b event.Document) bool { return a.ID == b.ID && a.Text == b.Text }) {
		t.Fatalf("the %d documents of the output are not the input's %d, in order", len(found), len(input))
	}
	_, result := r.pull(t, "demo")
	mustScoreAsReported(t, result, found[:len(test)])
}

// parts joins an extraction's output.
func parts(t *testing.T, s store.Store, prefix string) string {
	objects, err := s.List(t.Context(), prefix)
	check(t, err)
	var text strings.Builder
	for _, object := range objects {
		if shard.IsPart(strings.TrimPrefix(object.Name, prefix+"/")) {
			data, err := store.ReadAll(t.Context(), s, object.Name)
			check(t, err)
			text.Write(data)
		}
	}
	return text.String()
}
