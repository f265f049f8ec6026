package cluster

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/util/retry"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/gc"
)

const fieldManager = "eventsmith"

func (r *Release) ours(resource string) dynamic.ResourceInterface {
	return r.client.Resource(v1alpha1.GroupVersion.WithResource(resource)).Namespace(r.Namespace)
}

// Experiment gives the one of that name, or nil if there is none.
func (r *Release) Experiment(ctx context.Context, name string) (*v1alpha1.Experiment, error) {
	e, err := get[v1alpha1.Experiment](ctx, r.ours("experiments"), name)
	if apierrors.IsNotFound(err) {
		return nil, nil
	}
	return &e, err
}

// Apply creates an Experiment, or gives the one of its name exactly this spec, and adds to its labels and
// annotations. It gives the result, and whether the spec is news to the cluster.
//
// With the same spec as before, again decides from the status whether to run it once more.
func (r *Release) Apply(ctx context.Context, e *v1alpha1.Experiment, again func(v1alpha1.Phase) bool) (applied *v1alpha1.Experiment, changed bool, err error) {
	raced := func(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }
	// The operator writes the status of a busy experiment every few seconds.
	err = retry.OnError(retry.DefaultBackoff, raced, func() error {
		old, err := r.Experiment(ctx, e.Name)
		if err != nil {
			return err
		}
		applied, err = r.write(ctx, merged(old, e, again))
		changed = old == nil || applied.Generation != old.Generation
		return err
	})
	if apierrors.IsNotFound(err) {
		err = fmt.Errorf("%w; the cluster lacks the Experiment CRD, which the chart installs with crds.install=true", err)
	}
	return applied, changed, err
}

func merged(old, e *v1alpha1.Experiment, again func(v1alpha1.Phase) bool) *v1alpha1.Experiment {
	next := &v1alpha1.Experiment{TypeMeta: e.TypeMeta, Name: e.Name, Spec: e.Spec}
	if old != nil {
		next.ObjectMeta = old.ObjectMeta
		if next.Spec.Rerun == "" {
			next.Spec.Rerun = old.Spec.Rerun
		}
		phase := old.Status.Phase
		if old.Status.ObservedGeneration != old.Generation {
			phase = v1alpha1.Pending
		}
		if equality.Semantic.DeepEqual(old.Spec, next.Spec) && again(phase) {
			next.Spec.Rerun = time.Now().UTC().Format(time.RFC3339Nano)
		}
	}
	next.Labels, next.Annotations = labels.Merge(next.Labels, e.Labels), labels.Merge(next.Annotations, e.Annotations)
	return next
}

func (r *Release) write(ctx context.Context, e *v1alpha1.Experiment) (*v1alpha1.Experiment, error) {
	fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(e)
	if err != nil {
		return e, err
	}
	object := &unstructured.Unstructured{Object: fields}
	// Strict, so that a release older than this program refuses a setting rather than drops it.
	if e.ResourceVersion == "" {
		object, err = r.ours("experiments").Create(ctx, object, metav1.CreateOptions{FieldManager: fieldManager, FieldValidation: metav1.FieldValidationStrict})
	} else {
		object, err = r.ours("experiments").Update(ctx, object, metav1.UpdateOptions{FieldManager: fieldManager, FieldValidation: metav1.FieldValidationStrict})
	}
	written, err := typed[v1alpha1.Experiment](object, err)
	return &written, err
}

// Resources gives all Experiments and Extractions, as gc takes them.
func (r *Release) Resources(ctx context.Context) ([]gc.Resource, error) {
	var resources []gc.Resource
	for _, kind := range []string{"experiments", "extractions"} {
		list, err := r.ours(kind).List(ctx, metav1.ListOptions{})
		if err != nil {
			return nil, advise(err)
		}
		for _, item := range list.Items {
			text, err := json.Marshal([]any{item.Object["spec"], item.Object["status"]})
			if err != nil {
				return nil, err
			}
			resource := gc.Resource{Text: string(text)}
			if item.GetKind() == v1alpha1.Kind {
				resource.Experiment = item.GetName()
			} else if phase, _, _ := unstructured.NestedString(item.Object, "status", "phase"); !v1alpha1.Phase(phase).Finished() {
				resource.Extraction = item.GetName()
			}
			resources = append(resources, resource)
		}
	}
	return resources, nil
}
