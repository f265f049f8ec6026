package jobs

import (
	"context"
	"errors"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/selection"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
)

const (
	byOwner   = "owner"
	bySubject = "subject"
)

// warnings selects the events that may tell what no pod's status does: why a Job makes no pod, or a
// pod gets no volume or network. The reasons left out are in a status, or do not stop a pod.
const warnings = "type=Warning,reason!=FailedScheduling,reason!=Failed,reason!=BackOff,reason!=FailedToRetrieveImagePullSecret," +
	"reason!=MissingClusterDNS,reason!=DNSConfigForming,involvedObject.apiVersion!=" + v1alpha1.APIVersion

// Cached says which Jobs, pods and events the cache holds, and trims them to what Read looks at.
func Cached() (map[client.Object]cache.ByObject, error) {
	owned, err := labels.NewRequirement(v1alpha1.LabelOwner, selection.Exists, nil)
	if err != nil {
		return nil, err
	}
	ours := labels.NewSelector().Add(*owned)
	return map[client.Object]cache.ByObject{
		&batchv1.Job{}:  {Label: ours, Transform: trim},
		&corev1.Pod{}:   {Label: ours, Transform: trim},
		&corev1.Event{}: {Field: fields.ParseSelectorOrDie(warnings), Transform: trim},
	}, nil
}

// Index prepares the cache for the look-ups of Cluster.
func Index(ctx context.Context, indexer client.FieldIndexer) error {
	owner := func(o client.Object) []string { return []string{o.GetLabels()[v1alpha1.LabelOwner]} }
	subject := func(o client.Object) []string { return []string{string(o.(*corev1.Event).InvolvedObject.UID)} }
	return errors.Join(
		indexer.IndexField(ctx, &batchv1.Job{}, byOwner, owner),
		indexer.IndexField(ctx, &corev1.Pod{}, byOwner, owner),
		indexer.IndexField(ctx, &corev1.Event{}, bySubject, subject),
	)
}

func trim(object any) (any, error) {
	switch o := object.(type) {
	case *batchv1.Job:
		trimMeta(&o.ObjectMeta)
		o.Spec = batchv1.JobSpec{Suspend: o.Spec.Suspend, CompletionMode: o.Spec.CompletionMode, Parallelism: o.Spec.Parallelism}
		o.Status = batchv1.JobStatus{Conditions: o.Status.Conditions}
	case *corev1.Pod:
		trimMeta(&o.ObjectMeta)
		for i, c := range o.Spec.Containers {
			o.Spec.Containers[i] = corev1.Container{Name: c.Name, Resources: corev1.ResourceRequirements{Limits: c.Resources.Limits}}
		}
		s := o.Status
		for i, c := range s.ContainerStatuses {
			s.ContainerStatuses[i] = corev1.ContainerStatus{Name: c.Name, State: c.State}
		}
		o.Spec = corev1.PodSpec{NodeName: o.Spec.NodeName, Containers: o.Spec.Containers}
		o.Status = corev1.PodStatus{Phase: s.Phase, Reason: s.Reason, Message: s.Message, Conditions: s.Conditions, ContainerStatuses: s.ContainerStatuses}
	case *corev1.Event:
		trimMeta(&o.ObjectMeta)
	}
	return object, nil
}

func trimMeta(m *metav1.ObjectMeta) {
	m.ManagedFields, m.OwnerReferences, m.Finalizers = nil, nil, nil
	m.Annotations = map[string]string{ownerNameKey: m.Annotations[ownerNameKey], templateKey: m.Annotations[templateKey]}
}
