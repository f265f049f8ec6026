package operator

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"eventsmith.dev/eventsmith/experiment/api/strict"
	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/operator/config"
	"eventsmith.dev/eventsmith/operator/jobs"
)

type faults = strict.Faults

// base observes and acts for one controller, in the ways that both share.
type base struct {
	*gate
	client  client.Client
	cluster *jobs.Cluster
	config  *config.Config
	events  events.EventRecorder
	// superseded holds, for each request, the resource version that the last status write replaced.
	superseded sync.Map
}

// view is what Experiments and Extractions have in common.
type view struct {
	status     any
	summary    *v1alpha1.Summary
	steps      []v1alpha1.StepStatus
	generation int64
	suspended  bool
	ttl        *int32
}

func viewOf(object client.Object) view {
	if x, ok := object.(*v1alpha1.Extraction); ok {
		return view{&x.Status, &x.Status.Summary, x.Status.Steps, x.Generation, x.Spec.Suspend, x.Spec.TTLSecondsAfterFinished}
	}
	e := object.(*v1alpha1.Experiment)
	return view{&e.Status, &e.Status.Summary, e.Status.Steps, e.Generation, e.Spec.Suspend, e.Spec.TTLSecondsAfterFinished}
}

// work is a decision, ready to be carried out.
type work struct {
	actions
	// object has the new status, and before the old one.
	object client.Object
	before view
	owned  jobs.Owned
	jobs   []*batchv1.Job
	// afterwards, if set, uses the store for something that nothing waits for.
	afterwards func(context.Context) error
}

// get reads an object from the cache, and reports whether to act on it. A copy from before our own
// last write would not know of the newest Jobs, and the newer one is on its way.
func (b *base) get(ctx context.Context, request reconcile.Request, object client.Object) (current bool, err error) {
	if err := b.client.Get(ctx, request.NamespacedName, object); err != nil {
		b.superseded.Delete(request)
		return false, client.IgnoreNotFound(err)
	}
	version, _ := b.superseded.Load(request)
	return version != object.GetResourceVersion() && object.GetDeletionTimestamp() == nil, nil
}

// admit reports whether an object has work left and may do it. If it may not, its status says why.
func admit(v view, digest string, invalid, forbidden func() faults) bool {
	s, now := v.summary, time.Now()
	if s.Phase.Finished() && s.SpecDigest == digest {
		s.Set(s.Phase, s.Reason, s.Message, v.generation, now)
		return false
	}
	reason, found := v1alpha1.ReasonInvalidSpec, invalid()
	if len(found) == 0 {
		reason, found = v1alpha1.ReasonNotAllowed, forbidden()
	}
	if len(found) == 0 {
		return true
	}
	lines := make([]string, len(found))
	for i, fault := range found {
		lines[i] = fault.Path + ": " + fault.Message
	}
	abandon(v.steps, now)
	// Without a digest it is checked again, as when the chart has come to allow more.
	s.SpecDigest = ""
	s.Set(v1alpha1.Failed, reason, jobs.Quote(strings.Join(lines, "\n")), v.generation, now)
	return false
}

func (b *base) observe(ctx context.Context, owned jobs.Owned, v view) (o observed, err error) {
	o = observed{now: time.Now(), template: jobs.Digest(v.summary.SpecDigest, b.config.Store, b.config.Worker)}
	o.attempts, err = b.cluster.Attempts(ctx, owned, v.steps, o.now)
	return o, err
}

// act writes the status before it touches a Job. That write fails if anyone else has written since
// the object was read, so no decision is carried out twice, or on old facts.
func (b *base) act(ctx context.Context, w work) (reconcile.Result, error) {
	after := viewOf(w.object)
	if !equality.Semantic.DeepEqual(w.before.status, after.status) {
		written := w.object.DeepCopyObject().(client.Object)
		if err := b.client.Status().Update(ctx, written); apierrors.IsConflict(err) || apierrors.IsNotFound(err) {
			return reconcile.Result{}, nil // the change that caused it wakes us again
		} else if err != nil {
			return reconcile.Result{}, fmt.Errorf("write status: %w", err)
		}
		if version := w.object.GetResourceVersion(); version != written.GetResourceVersion() {
			b.superseded.Store(reconcile.Request{NamespacedName: client.ObjectKeyFromObject(w.object)}, version)
		}
		b.announce(written, w.before, after, w.ended)
	}
	wanted := after.steps
	if after.suspended {
		wanted = nil
	}
	errs := []error{b.cluster.Prune(ctx, w.owned, wanted)}
	for _, job := range w.jobs {
		refused, err := b.cluster.Submit(ctx, job)
		if errs = append(errs, err); refused {
			w.recheck = time.Millisecond
		}
	}
	if w.afterwards != nil {
		_, _ = b.withStore(ctx, w.afterwards) // a failure is logged, and the next use of the store makes up for it
	}
	if err := errors.Join(errs...); err != nil {
		return reconcile.Result{}, err
	}
	if after.summary.Phase.Finished() {
		return b.expire(ctx, w.object, after)
	}
	return reconcile.Result{RequeueAfter: w.recheck}, nil
}

// expire deletes a finished object whose time is up, unless it has been edited meanwhile.
func (b *base) expire(ctx context.Context, object client.Object, v view) (reconcile.Result, error) {
	if v.ttl == nil {
		return reconcile.Result{}, nil
	}
	if left := time.Until(v.summary.EndTime.Add(time.Duration(*v.ttl) * time.Second)); left > 0 {
		return reconcile.Result{RequeueAfter: left}, nil
	}
	err := b.client.Delete(ctx, object, client.PropagationPolicy(metav1.DeletePropagationBackground),
		client.Preconditions{UID: new(object.GetUID()), ResourceVersion: new(object.GetResourceVersion())})
	if apierrors.IsConflict(err) {
		return reconcile.Result{}, nil
	}
	return reconcile.Result{}, client.IgnoreNotFound(err)
}
