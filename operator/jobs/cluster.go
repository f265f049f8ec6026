package jobs

import (
	"context"
	"fmt"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	expiring "k8s.io/apimachinery/pkg/util/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/plan"
)

// resubmitAfter is how long the answer to creating a Job stands in for a Job that the cache lacks.
const resubmitAfter = 10 * time.Second

// Cluster reads attempts from a cache that Cached and Index have set up, and makes and deletes Jobs.
type Cluster struct {
	client client.Client
	// answers holds an Attempt for the name of each Job that was lately submitted.
	answers *expiring.Expiring
}

// NewCluster gives a Cluster that works through c.
func NewCluster(c client.Client) *Cluster {
	return &Cluster{client: c, answers: expiring.NewExpiring()}
}

// Owned holds the objects of all attempts of one owner, by the name of their Job.
type Owned map[string]Objects

// List gives an owner's Jobs and pods.
func (c *Cluster) List(ctx context.Context, owner metav1.Object) (Owned, error) {
	var (
		jobs batchv1.JobList
		pods corev1.PodList
	)
	for _, list := range []client.ObjectList{&jobs, &pods} {
		if err := c.client.List(ctx, list, client.MatchingFields{byOwner: string(owner.GetUID())}, client.UnsafeDisableDeepCopy); err != nil {
			return nil, fmt.Errorf("list Jobs and pods: %w", err)
		}
	}
	owned := Owned{}
	for i, job := range jobs.Items {
		owned[job.Name] = Objects{Job: &jobs.Items[i]}
	}
	for _, pod := range pods.Items {
		name := pod.Labels[batchv1.JobNameLabel]
		owned[name] = Objects{Job: owned[name].Job, Pods: append(owned[name].Pods, pod)}
	}
	return owned, nil
}

// Attempts reads the attempts that steps have under way, by the name of their Job.
func (c *Cluster) Attempts(ctx context.Context, owned Owned, steps []v1alpha1.StepStatus, now time.Time) (map[string]Attempt, error) {
	attempts := map[string]Attempt{}
	for _, step := range steps {
		if step.Job == "" {
			continue
		}
		objects := owned[step.Job]
		var err error
		if objects.Warnings, err = c.warnings(ctx, objects); err != nil {
			return nil, fmt.Errorf("list events: %w", err)
		}
		a := Read(objects, step.State == bus.Running, now)
		if answer, found := c.answers.Get(step.Job); found && a.Stage == Absent {
			a = answer.(Attempt)
		}
		attempts[step.Job] = a
	}
	return attempts, nil
}

func (c *Cluster) warnings(ctx context.Context, o Objects) (map[types.UID]string, error) {
	// A Job's warning is past once it has made a pod.
	since := map[types.UID]time.Time{}
	var newest time.Time
	for _, pod := range o.Pods {
		since[pod.UID] = time.Time{}
		newest = slices.MaxFunc([]time.Time{newest, pod.CreationTimestamp.Time}, time.Time.Compare)
	}
	if o.Job != nil {
		since[o.Job.UID] = newest
	}
	latest := map[types.UID]string{}
	for uid, last := range since {
		var events corev1.EventList
		if err := c.client.List(ctx, &events, client.MatchingFields{bySubject: string(uid)}); err != nil {
			return nil, err
		}
		for _, e := range events.Items {
			at := slices.MaxFunc([]time.Time{e.LastTimestamp.Time, e.CreationTimestamp.Time}, time.Time.Compare)
			// Times are in whole seconds, and a tie must fall the same way each time.
			if at.After(last) || at.Equal(last) && e.Message > latest[uid] {
				last, latest[uid] = at, e.Message
			}
		}
	}
	return latest, nil
}

// Submit creates a Job. If the API server refuses it, the next Attempts says why.
func (c *Cluster) Submit(ctx context.Context, job *batchv1.Job) (refused bool, err error) {
	answer, template := Starting(), job.Annotations[templateKey]
	switch err := c.client.Create(ctx, job); {
	case err == nil || apierrors.IsAlreadyExists(err):
	case apierrors.IsInvalid(err):
		answer = failed(plan.ExitBadInput, v1alpha1.ReasonInvalidSpec, "Kubernetes refuses its Job ("+Quote(err.Error())+"); check spec.pod and spec.resources")
	case apierrors.IsForbidden(err) || apierrors.IsBadRequest(err) || apierrors.IsInternalError(err): // quotas and webhooks
		answer = withoutPod(err.Error())
	default:
		return false, fmt.Errorf("create Job %s: %w", job.Name, err)
	}
	answer.Template, answer.Recheck = template, resubmitAfter
	c.answers.Set(job.Name, answer, resubmitAfter)
	return answer.Reason != v1alpha1.ReasonStarting, nil
}

// Prune stops every Job that might still run something, but for those of steps.
func (c *Cluster) Prune(ctx context.Context, owned Owned, steps []v1alpha1.StepStatus) error {
	for name, o := range owned {
		wanted := slices.ContainsFunc(steps, func(step v1alpha1.StepStatus) bool { return step.Job == name })
		if wanted || o.Job == nil || o.Job.DeletionTimestamp != nil || o.over() {
			continue
		}
		// By default the API leaves a deleted Job's pods running.
		err := c.client.Delete(ctx, o.Job.DeepCopy(), client.PropagationPolicy(metav1.DeletePropagationBackground), client.Preconditions{UID: &o.Job.UID})
		if client.IgnoreNotFound(err) != nil {
			return fmt.Errorf("delete Job %s: %w", name, err)
		}
	}
	return nil
}

// Owners wakes the owner, if it is of this kind, of a Job, of a pod, or of what an event is about.
func (c *Cluster) Owners(kind string) handler.EventHandler {
	return handler.EnqueueRequestsFromMapFunc(func(ctx context.Context, object client.Object) []reconcile.Request {
		if event, ok := object.(*corev1.Event); ok {
			about := event.InvolvedObject
			object = map[string]client.Object{"Job": &batchv1.Job{}, "Pod": &corev1.Pod{}}[about.Kind]
			if object == nil || c.client.Get(ctx, client.ObjectKey{Namespace: about.Namespace, Name: about.Name}, object) != nil {
				return nil
			}
		}
		if object.GetLabels()[nameLabel(kind)] == "" {
			return nil
		}
		return []reconcile.Request{{Namespace: object.GetNamespace(), Name: object.GetAnnotations()[ownerNameKey]}}
	})
}
