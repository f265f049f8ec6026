//go:build e2e

package e2e

import (
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
)

func TestAMissingSecretIsNamedUntilItIsMade(t *testing.T) {
	t.Parallel()
	r := first.usedBy(t)
	r.start(t, "gated", tiny+`
  pod: {env: [{name: HF_TOKEN, valueFrom: {secretKeyRef: {name: hub-token, key: token}}}]}`)
	mustContain(t, r.awaitReason(t, "gated", v1alpha1.ReasonMissingSecret).Message, "hub-token")
	r.run(t, "kubectl", "create", "secret", "generic", "hub-token", "--from-literal=token=unused")
	r.awaitPhase(t, "gated", v1alpha1.Complete)
}

func TestAQuotaIsNamedUntilItIsLifted(t *testing.T) {
	t.Parallel()
	r := first.usedBy(t)
	// Only this test's pods ask for ephemeral storage, so the others pass.
	r.run(t, "kubectl", "create", "quota", "little-disk", "--hard=requests.ephemeral-storage=1Mi")
	r.run(t, "kubectl", "wait", "quota/little-disk", "--for=jsonpath={.status.hard}")
	r.start(t, "rationed", tiny+`
  seeds: [3]
  resources: {requests: {ephemeral-storage: 100Mi}}`)
	mustContain(t, r.awaitReason(t, "rationed", v1alpha1.ReasonQuotaExceeded).Message, "little-disk")
	r.run(t, "kubectl", "delete", "quota", "little-disk")
	r.awaitPhase(t, "rationed", v1alpha1.Complete)
}

func TestAModelOutOfMemoryGetsTheRemedyAndTheOthersFinish(t *testing.T) {
	t.Parallel()
	r := first.usedBy(t)
	r.start(t, "starved", tinyData+`
  training: {epochs: 1}
  models: [{kind: odee}, {kind: idcnn, resources: {requests: {memory: 48Mi}, limits: {memory: 48Mi}}}]`)
	mustContain(t, r.awaitReason(t, "starved", v1alpha1.ReasonOutOfMemory).Message, "limits.memory")
	r.awaitPhase(t, "starved", v1alpha1.Partial)
	dir, result := r.pull(t, "starved")
	runOf(t, result, "odee")
	mustContain(t, read(t, dir, "report.md"), "idcnn", "memory")
}

func TestBadDataFailsAtOnceAndItsTextStaysOutOfTheCluster(t *testing.T) {
	t.Parallel()
	const marker = "Zyxwvut"
	r := first.usedBy(t)
	check(t, r.store(t).Write(t.Context(), "corpora/bad.jsonl", []byte(`{"id": "a", "text": "`+marker+` fell ill.", "events": [`+
		`{"type": "Illness", "trigger": {"start": 0, "end": 7, "text": "fell"}, "arguments": []}]}`)))
	r.start(t, "faulty", strings.Replace(tiny, "synthetic://train?documents=40", "s3://eventsmith/corpora/bad.jsonl", 1))
	step := r.awaitReason(t, "faulty", v1alpha1.ReasonBadInput)
	mustContain(t, step.Message, "bad.jsonl:1", "offsets")
	if step.State != bus.Failed || step.Attempts != 1 {
		t.Errorf("the step is %s after %d attempts", step.State, step.Attempts)
	}
	r.awaitPhase(t, "faulty", v1alpha1.Failed)

	log := r.run(t, "eventsmith", "logs", "faulty", "prepare")
	mustContain(t, log, marker)
	objects := r.run(t, "kubectl", "get", "experiments,jobs,pods,events,configmaps", "--output=json")
	if strings.Contains(objects, marker) {
		t.Error("the corpus's text is in an object of the cluster")
	}
	logs := log + r.run(t, "kubectl", "logs", "deployment/eventsmith-operator")
	for name, key := range map[string]string{"eventsmith-store": "AWS_SECRET_ACCESS_KEY", "eventsmith-nats": "token", "eventsmith-dashboard": "token"} {
		if strings.Contains(objects+logs, r.secret(t, name, key)) {
			t.Errorf("the credential of %s is in an object or a log", name)
		}
	}
}
