// Package jobs makes the Job for an attempt at a step, and reads from Jobs, pods and events how the
// attempt stands.
package jobs

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"strconv"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/operator/config"
)

const (
	// ownerNameKey annotates Jobs and pods with their owner's whole name, which a label may not hold.
	ownerNameKey = "eventsmith.dev/owner-name"
	// templateKey annotates them with Task.Template.
	templateKey = "eventsmith.dev/template"
	queueLabel  = "kueue.x-k8s.io/queue-name"
	// keptSeconds is how long a finished Job stays for kubectl. Its log and outcome are kept elsewhere.
	keptSeconds = 3600
	labelLength = 63
	// The Job controller adds an index and five letters to a Job's name, and a pod's must fit a label.
	nameLength = 50
)

// Owner is the Experiment or Extraction that a Job works for.
type Owner struct {
	metav1.Object
	Kind string
}

// nameLabel gives the key of the label that holds the name of an owner of this kind.
func nameLabel(kind string) string {
	if kind == v1alpha1.Kind {
		return v1alpha1.LabelExperiment
	}
	return v1alpha1.LabelExtraction
}

// Task is all that sets one Job apart from another.
type Task struct {
	Owner Owner
	// Step gives the names of the step and the Job, and the attempt's number.
	Step v1alpha1.StepStatus
	// Template stands for the settings behind the Job, so that one which has not started can be
	// replaced when they change.
	Template string
	// Args follow the program's name. Those that all of a worker's commands share are added.
	Args []string
	Pod  *v1alpha1.Pod
	// Compute is nil for a step that runs no model.
	Compute *Compute
	// Threaded says that the command takes --threads.
	Threaded bool
	// Shards, if above 0, makes an Indexed Job with that many, of which Parallelism run at once.
	Shards, Parallelism int
}

// Digest is a short hash of values that can be written as JSON.
func Digest(values ...any) string {
	text, err := json.Marshal(values)
	if err != nil {
		panic(err) // they came from JSON
	}
	return fmt.Sprintf("%x", sha256.Sum256(text))[:16]
}

// Name gives the same name for the same attempt, and so no attempt can have two Jobs.
func Name(owner metav1.Object, revision int64, step string, attempt int) string {
	suffix := fmt.Sprintf("-%d-%s", attempt, Digest(owner.GetUID(), revision, step, attempt)[:8])
	room := nameLength - len(suffix)
	prefix := cut(owner.GetName(), max(room/3, room-len(step)-1))
	return strings.NewReplacer(".", "-", "_", "-").Replace(cut(prefix+"-"+strings.ToLower(step), room)) + suffix
}

func cut(name string, length int) string {
	return strings.TrimRight(name[:min(len(name), length)], "-._")
}

// Build gives a task's Job.
func Build(c *config.Config, t Task) *batchv1.Job {
	settings := overlay(c.Worker.Pod, *t.Pod)
	labels := map[string]string{
		"app.kubernetes.io/name": "eventsmith", "app.kubernetes.io/component": "worker",
		nameLabel(t.Owner.Kind): cut(t.Owner.GetName(), labelLength),
		v1alpha1.LabelOwner:     string(t.Owner.GetUID()),
		v1alpha1.LabelStep:      cut(t.Step.Name, labelLength),
		v1alpha1.LabelAttempt:   strconv.Itoa(t.Step.Attempts),
	}
	annotations := map[string]string{ownerNameKey: t.Owner.GetName(), templateKey: t.Template}
	job := &batchv1.Job{
		Name: t.Step.Job, Namespace: t.Owner.GetNamespace(), Labels: maps.Clone(labels),
		Annotations: maps.Clone(annotations),
		// Without blockOwnerDeletion, deleting the owner never waits for a pod.
		OwnerReferences: []metav1.OwnerReference{{
			APIVersion: v1alpha1.APIVersion, Kind: t.Owner.Kind, Name: t.Owner.GetName(), UID: t.Owner.GetUID(), Controller: new(true),
		}},
		Spec: batchv1.JobSpec{
			BackoffLimit:            new(int32(0)),
			PodReplacementPolicy:    new(batchv1.Failed),
			TTLSecondsAfterFinished: new(int32(keptSeconds)),
			Template: corev1.PodTemplateSpec{
				ObjectMeta: metav1.ObjectMeta{Labels: merged(settings.Labels, labels), Annotations: merged(settings.Annotations, annotations)},
				Spec:       podSpec(c, t, settings),
			},
		},
	}
	if settings.QueueName != "" {
		// Kueue's webhook suspends the Job until it is admitted.
		job.Labels[queueLabel] = settings.QueueName
	}
	if t.Shards > 0 {
		index(&job.Spec, t)
	}
	return job
}

// index leaves it to the Job controller to replace a shard's pod, so that the others go on meanwhile.
func index(spec *batchv1.JobSpec, t Task) {
	onExit := func(codes ...int32) *batchv1.PodFailurePolicyOnExitCodesRequirement {
		return &batchv1.PodFailurePolicyOnExitCodesRequirement{
			ContainerName: new(containerName), Operator: batchv1.PodFailurePolicyOnExitCodesOpIn, Values: codes,
		}
	}
	spec.CompletionMode = new(batchv1.IndexedCompletion)
	spec.Completions, spec.Parallelism = new(int32(t.Shards)), new(int32(cmp.Or(t.Parallelism, 1)))
	spec.BackoffLimit, spec.BackoffLimitPerIndex = nil, new(int32(1))
	// A fault that every shard has, such as too little memory, shows after one round and not after all.
	spec.MaxFailedIndexes = new(min(*spec.Completions, *spec.Parallelism) - 1)
	spec.PodFailurePolicy = &batchv1.PodFailurePolicy{Rules: []batchv1.PodFailurePolicyRule{
		{Action: batchv1.PodFailurePolicyActionIgnore, OnPodConditions: []batchv1.PodFailurePolicyOnPodConditionsPattern{
			{Type: corev1.DisruptionTarget, Status: corev1.ConditionTrue},
		}},
		{Action: batchv1.PodFailurePolicyActionIgnore, OnExitCodes: onExit(plan.ExitInterrupted)},
		{Action: batchv1.PodFailurePolicyActionFailJob, OnExitCodes: onExit(plan.ExitBadInput, plan.ExitBlocked)},
	}}
}

func merged[M ~map[K]V, K comparable, V any](base, over M) M {
	all := M{}
	maps.Copy(all, base)
	maps.Copy(all, over)
	return all
}
