package jobs

import (
	"cmp"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/plan"
)

// Stage is how far an attempt has come.
type Stage int

// The stages.
const (
	// Absent attempts have no Job, and never ran.
	Absent Stage = iota
	Waiting
	Running
	Ended
)

// Attempt is what the cluster says of one attempt at a step.
type Attempt struct {
	Stage Stage
	// Reason and Message say why it waits or has failed. They are fit for a status.
	Reason, Message string
	// Exit is the code for plan.Retry, once it has ended.
	Exit int
	// Pause is the least time until the next attempt, after a node has turned this one away.
	Pause time.Duration
	Node  string
	// Started is zero until a container has run.
	Started time.Time
	// Recheck, if above 0, is when the attempt changes even if nothing in the cluster does.
	Recheck time.Duration
	// Template and Parallelism are those of the Task.
	Template    string
	Parallelism int
}

// Objects is what the cluster holds of one attempt. Any of it may have been deleted.
type Objects struct {
	Job  *batchv1.Job
	Pods []corev1.Pod
	// Warnings holds the latest warning about the Job and each pod.
	Warnings map[types.UID]string
}

// Read says how an attempt stands. Ran tells whether it was last seen running.
//
// Pods are asked first, as a Job takes seconds to reflect them and never gives their reasons.
func Read(o Objects, ran bool, now time.Time) Attempt {
	pods := make([]Attempt, len(o.Pods))
	newestFirst := func(a, b corev1.Pod) int {
		return cmp.Or(b.CreationTimestamp.Compare(a.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name))
	}
	for i, pod := range slices.SortedFunc(slices.Values(o.Pods), newestFirst) {
		pods[i] = readPod(&pod, o.Warnings[pod.UID], now)
	}
	if o.Job == nil && len(pods) == 1 && o.Pods[0].Labels[v1alpha1.LabelStep] != v1alpha1.StepExtract {
		return pods[0] // the caches of Jobs and of pods are not in step
	}
	if o.Job == nil {
		return withoutJob(pods, ran)
	}
	var a Attempt
	switch job := o.Job; {
	case is(job, batchv1.JobComplete) && (len(pods) == 0 || indexed(job)):
		a = Attempt{Stage: Ended, Started: job.CreationTimestamp.Time}
	case job.Spec.Suspend != nil && *job.Spec.Suspend:
		a = waiting(v1alpha1.ReasonQueued, "Kueue has not admitted the Job yet; `kubectl get workloads` shows the queue")
	case indexed(job):
		a = readShards(o, pods, ran)
	case len(pods) > 0:
		a = pods[0]
	case ran || is(job, batchv1.JobFailed):
		a = interrupted("its pod was deleted")
	default:
		a = withoutPod(o.Warnings[job.UID])
	}
	a.Template = o.Job.Annotations[templateKey]
	if indexed(o.Job) {
		a.Parallelism = int(*o.Job.Spec.Parallelism)
	}
	return a
}

// withoutJob waits for the pods of a deleted Job, so that the next attempt finds their checkpoints.
func withoutJob(pods []Attempt, ran bool) Attempt {
	if live, found := first(pods, func(a Attempt) bool { return a.Stage != Ended }); found {
		return live
	}
	if ran || len(pods) > 0 {
		return interrupted("its Job was deleted")
	}
	return Attempt{}
}

// readShards sums up an Indexed Job, which replaces its own pods and so has the last word.
func readShards(o Objects, pods []Attempt, ran bool) Attempt {
	if is(o.Job, batchv1.JobFailed) {
		for _, matters := range []func(Attempt) bool{
			func(a Attempt) bool { return a.Exit != 0 && !plan.Retry([]int{a.Exit}) },
			func(a Attempt) bool { return a.Exit != 0 && a.Exit != plan.ExitInterrupted },
		} {
			if failed, found := first(pods, matters); found {
				return failed
			}
		}
		return interrupted("its pods were deleted")
	}
	if running, found := first(pods, func(a Attempt) bool { return a.Stage == Running }); found {
		return running
	}
	if blocked, found := first(pods, func(a Attempt) bool { return a.Stage == Waiting && a.Reason != v1alpha1.ReasonStarting }); found {
		return blocked
	}
	if _, starting := first(pods, func(a Attempt) bool { return a.Stage == Waiting }); !starting && o.Warnings[o.Job.UID] != "" {
		return withoutPod(o.Warnings[o.Job.UID])
	}
	if ran {
		return Attempt{Stage: Running}
	}
	return Starting()
}

func first(attempts []Attempt, match func(Attempt) bool) (Attempt, bool) {
	if at := slices.IndexFunc(attempts, match); at >= 0 {
		return attempts[at], true
	}
	return Attempt{}, false
}

// over reports whether a Job will run nothing more, so that it may stay to be looked at.
func (o Objects) over() bool {
	stopped := len(o.Pods) == 1 && !indexed(o.Job) && o.Pods[0].DeletionTimestamp == nil && hasStopped(&o.Pods[0])
	return stopped || is(o.Job, batchv1.JobComplete) || is(o.Job, batchv1.JobFailed)
}

// hasStopped is false while an injected sidecar outlives the worker, as the pod then keeps its GPU.
func hasStopped(pod *corev1.Pod) bool {
	alive := slices.ContainsFunc(pod.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool { return s.State.Terminated == nil })
	return pod.Status.Phase == corev1.PodFailed || worker(pod).State.Terminated != nil && !alive
}

func indexed(job *batchv1.Job) bool {
	return job.Spec.CompletionMode != nil && *job.Spec.CompletionMode == batchv1.IndexedCompletion
}

func is(job *batchv1.Job, kind batchv1.JobConditionType) bool {
	return slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool {
		return c.Type == kind && c.Status == corev1.ConditionTrue
	})
}
