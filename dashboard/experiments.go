package dashboard

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/trainer/settings"
)

// Running reports whether the experiment's clock is going.
func (e Experiment) Running() bool {
	return e.Status.Phase == v1alpha1.Running || e.Status.Phase == v1alpha1.Pending
}

// Done is the number of steps done, with the running trainings in part.
func (e Experiment) Done() float64 {
	done := float64(e.Status.StepsDone)
	for _, step := range e.Status.Steps {
		if step.State == bus.Running && step.Epochs > 0 {
			done += float64(step.Epoch-1) / float64(step.Epochs)
		}
	}
	return done
}

// Left estimates the time until the trainings end, or is empty. One that has not begun is taken to need
// what the others need on average, and as many to run at once as do now.
func (e Experiment) Left() string {
	var longest, remaining, lengths, known, running, waiting float64
	for _, step := range e.Status.Steps {
		left := float64(step.SecondsLeft)
		switch {
		case !plan.IsTraining(step.Name):
		case step.State == bus.Running && step.Epochs > 0 && step.StartTime != nil:
			running, known, longest, remaining = running+1, known+1, max(longest, left), remaining+left
			lengths += time.Since(step.StartTime.Time).Seconds() + left
		case step.State == bus.Done && step.StartTime != nil && step.EndTime != nil:
			known, lengths = known+1, lengths+step.EndTime.Sub(step.StartTime.Time).Seconds()
		case !step.State.Final():
			waiting++
		}
	}
	if running == 0 || !e.Running() {
		return ""
	}
	return "about " + duration(time.Duration(max(longest, (remaining+waiting*lengths/known)/running))*time.Second)
}

// Leader gives the training that is ahead on dev so far, or nil. Classifiers have another, easier score.
func (e Experiment) Leader() (leader *v1alpha1.StepStatus) {
	for i, step := range e.Status.Steps {
		if step.Dev != nil && (leader == nil || *step.Dev > *leader.Dev) && !e.classifies(step) {
			leader = &e.Status.Steps[i]
		}
	}
	return leader
}

func (e Experiment) classifies(step v1alpha1.StepStatus) bool {
	name := plan.Trains(plan.Family(step.Name))
	if at := slices.IndexFunc(e.models, func(m v1alpha1.Model) bool { return m.Name == name }); at >= 0 {
		name = e.models[at].Kind
	}
	kind, _ := settings.KindNamed(name) // a model's name defaults to its kind
	return kind.Task == settings.Classifier
}

func (d *dashboard) list(w http.ResponseWriter, r *http.Request) error {
	all, err := d.source.experiments(r.Context())
	if err != nil {
		return err
	}
	started := func(e Experiment) time.Time {
		if e.Status.StartTime == nil {
			return time.Unix(1<<40, 0) // not yet, so the newest
		}
		return e.Status.StartTime.Time
	}
	slices.SortFunc(all, func(a, b Experiment) int { return cmp.Or(started(b).Compare(started(a)), cmp.Compare(a.Name, b.Name)) })
	for i := range all {
		all[i] = d.live.freshen(all[i])
	}
	_, inCluster := d.source.(Cluster)
	return page{Title: "Experiments", Live: true, Body: map[string]any{"All": all, "InCluster": inCluster}}.send(w, r, "list")
}

func (d *dashboard) overview(w http.ResponseWriter, r *http.Request, e Experiment) error {
	return page{Title: "Steps", Experiment: &e, Tab: "steps", Live: true}.send(w, r, "overview")
}
