//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
)

// The GPUs are only advertised. The scheduler counts them as it would real ones, while the models compute on the CPU.
func TestGPUs(t *testing.T) {
	needOwnNode(t)
	t.Parallel()
	r := first.usedBy(t)
	r.run(t, "kubectl", "patch", "node", "node", "--subresource=status", `--patch={"status": {"capacity": {"nvidia.com/gpu": "2"}}}`)
	r.run(t, "kubectl", "wait", "node/node", `--for=jsonpath={.status.allocatable.nvidia\.com/gpu}=2`, "--timeout=5m")

	t.Run("two trainers hold one at a time and the waiting ones say why", func(t *testing.T) {
		seen := r.watchPods(t, experimentLabel+"queue")
		r.start(t, "queue", tinyData+`
  training: {epochs: 10, patience: 0, device: cpu}
  resources: {limits: {nvidia.com/gpu: 1}}
  models: [{kind: odee}]
  seeds: [1, 2, 3, 4]`)
		mustContain(t, r.awaitReason(t, "queue", v1alpha1.ReasonNoFreeGPU).Message, "GPU")
		r.awaitPhase(t, "queue", v1alpha1.Complete)
		if most := seen.peakGPUs(); most != 2 {
			t.Errorf("at most %d GPUs were held at once", most)
		}
		for step, pods := range seen.byStep() {
			if holds := gpusOf(pods[0]) == 1; holds != strings.HasPrefix(step, "train-") {
				t.Errorf("%s has %d GPUs", step, gpusOf(pods[0]))
			}
		}
	})

	t.Run("a CUDA image that cannot be pulled is named", func(t *testing.T) {
		r.start(t, "cuda", tiny+"\n  resources: {limits: {nvidia.com/gpu: 1}}")
		mustContain(t, r.awaitReason(t, "cuda", v1alpha1.ReasonImagePull).Message, "eventsmith-worker-cuda")
		r.run(t, "kubectl", "delete", "experiment", "cuda")
	})
}
