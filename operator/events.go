package operator

import (
	"cmp"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/redact"
)

// announce tells of a status that has been written, in events and metrics.
func (b *base) announce(object client.Object, before, after view, ended []ending) {
	// The recorder counts events with one reason and action as one, so each step is an action of its own.
	emit := func(warning bool, reason, action, note string) {
		kind := corev1.EventTypeNormal
		if warning {
			kind = corev1.EventTypeWarning
		}
		b.events.Eventf(object, nil, kind, reason, action, "%s", redact.Clip(note, redact.NoteLimit))
	}
	for _, end := range ended {
		b.metrics.attempts.WithLabelValues(stepKind(end.step), cmp.Or(end.reason, "Done")).Inc()
		emit(end.reason != "" && end.reason != v1alpha1.ReasonInterrupted, cmp.Or(end.reason, "StepDone"), end.step, end.step+": "+cmp.Or(end.message, "done"))
	}
	earlier := v1alpha1.Status{Steps: before.steps}
	for _, step := range after.steps {
		was := cmp.Or(earlier.Step(step.Name), &v1alpha1.StepStatus{})
		switch {
		case step.Blocked() && step.State == bus.Waiting && step.Reason != was.Reason:
			emit(true, step.Reason, step.Name, step.Name+": "+step.Message)
		case step.State == bus.Running && was.State != bus.Running:
			emit(false, "StepStarted", step.Name, step.Name+": running as Job "+step.Job)
		case step.State == bus.Done && was.State != bus.Done && step.StartTime != nil:
			b.metrics.stepSeconds.WithLabelValues(stepKind(step.Name)).Observe(step.EndTime.Sub(step.StartTime.Time).Seconds())
		}
	}
	if s := after.summary; s.Phase != before.summary.Phase && s.Phase != v1alpha1.Pending {
		failed := s.Phase == v1alpha1.Failed || s.Phase == v1alpha1.Partial
		emit(failed, string(s.Phase), "Reconcile", cmp.Or(s.Message, s.Progress+" done"))
	}
}

// stepKind is prepare, train, choose, fuse, report, plan or extract.
func stepKind(name string) string {
	kind, _, _ := strings.Cut(name, "-")
	return kind
}
