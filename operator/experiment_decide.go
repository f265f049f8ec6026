package operator

import (
	"fmt"
	"slices"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/redact"
	"eventsmith.dev/eventsmith/trainer/report"
)

// results is what the store says about an experiment.
type results struct {
	// steps is prepare and, once that is committed, the rest of the plan.
	steps     []plan.Step
	prepared  *plan.Prepared
	committed map[string]bool
	// report is nil until the last step is committed.
	report *report.Report
}

type experimentTurn struct {
	turn
	spec   *v1alpha1.Spec
	status *v1alpha1.Status
	// stored is nil if the store has not been asked, or has not answered.
	stored *results
}

// decideExperiment gives an accepted experiment's next status, and what to do once that is written.
// Progress holds the latest event of each step.
func decideExperiment(e *v1alpha1.Experiment, o observed, stored *results, progress map[string]bus.Event) (v1alpha1.Status, actions) {
	t := experimentTurn{
		observed: o, owner: e, revision: e.Status.Revision, suspended: e.Spec.Suspend,
		spec: &e.Spec, status: e.Status.DeepCopy(), stored: stored,
	}
	if stored != nil {
		t.replan()
	}
	steps := t.status.Steps
	for i := range steps {
		t.settle(&steps[i], i == 0 || steps[0].HasResult())
		showProgress(&steps[i], progress[steps[i].Name])
	}
	for i := range steps {
		if idle(&steps[i]) && (i == 0 || steps[0].HasResult()) {
			t.consider(&steps[i])
		}
	}
	if steps[0].State == bus.Failed {
		abandon(steps, o.now)
	}
	if last := steps[len(steps)-1]; last.HasResult() && stored != nil && stored.report != nil {
		t.status.SetBest(stored.report)
	}
	t.status.Summarize(e.Generation, e.Spec.Suspend, o.now)
	return *t.status, t.actions
}

// revise starts an experiment over after an edit. Attempts that are under way go on, and those whose
// keys turn out the same are kept.
func revise(e *v1alpha1.Experiment, digest, dir string) {
	s := &e.Status
	s.Run, s.SpecDigest, s.Revision = string(e.UID), digest, e.Generation
	s.BestModel, s.BestScore, s.EndTime = "", nil, nil
	steps := plan.Outline(&e.Spec, runOf(e, dir).Steps()[0])
	for i := range steps {
		switch old := s.Step(steps[i].Name); {
		case old == nil:
		case i > 0 && old.Job != "":
			old.Needs, old.Exits = steps[i].Needs, nil
			steps[i] = *old
		default:
			steps[i].Attempts = old.Attempts
		}
	}
	s.Steps = steps
}

// replan gives each step its key in the plan. One whose key has changed, or whose result has gone
// from the store, starts afresh.
func (t *experimentTurn) replan() {
	planned := v1alpha1.Status{Steps: plan.Statuses(t.stored.steps)}
	steps := t.status.Steps
	if t.stored.prepared == nil {
		steps = steps[:1]
	}
	for i := range steps {
		step := &steps[i]
		switch next := planned.Step(step.Name); {
		case next == nil:
			*step = v1alpha1.StepStatus{Name: step.Name, Needs: step.Needs, Attempts: step.Attempts, State: bus.Skipped, Message: plan.SkippedBecause}
		case next.Key != step.Key || step.HasResult() && !t.stored.committed[step.Key]:
			next.Attempts = step.Attempts
			*step = *next
		default:
			step.Needs = next.Needs
		}
	}
}

// settle takes note of what a step's attempt and the store have to say. Until a step is planned, its
// key may be one from before an edit.
func (t *experimentTurn) settle(step *v1alpha1.StepStatus, planned bool) {
	unconfirmed := t.follow(step)
	switch {
	case !planned:
	case unconfirmed && t.stored == nil:
		t.awaitStore(step)
	case unconfirmed:
		t.confirm(step, t.stored.committed[step.Key])
	case t.stored == nil || !t.stored.committed[step.Key]:
	case step.HasResult() || step.State == bus.Failed || step.Job != "" && !step.Blocked():
	default:
		// Another experiment has made it, or an attempt that was stopped just after its commit.
		state := bus.Cached
		if step.Job = ""; step.StartTime != nil {
			state = bus.Done
		}
		step.Change(state, "", "", t.now)
	}
}

// consider starts an idle step, or says why not.
func (t *experimentTurn) consider(step *v1alpha1.StepStatus) {
	needs := func(test func(v1alpha1.StepStatus) bool) bool {
		return slices.ContainsFunc(t.status.Steps, func(other v1alpha1.StepStatus) bool {
			return test(other) && slices.Contains(step.Needs, other.Name)
		})
	}
	// Models that differ only in name share a key, and the first trains for all.
	twin := t.status.Steps[slices.IndexFunc(t.status.Steps, func(other v1alpha1.StepStatus) bool { return other.Key == step.Key })]
	switch {
	case twin.State == bus.Failed:
		step.Change(bus.Failed, twin.Reason, twin.Message, t.now)
	case needs(func(need v1alpha1.StepStatus) bool { return need.State == bus.Failed }):
		t.awaitStore(step) // for a plan that goes without
	case twin.Name != step.Name || needs(func(need v1alpha1.StepStatus) bool { return !need.HasResult() }):
		step.Change(bus.Waiting, "", "", t.now)
	case !t.due(step):
	case t.spec.MaxParallel != nil && t.underWay() >= *t.spec.MaxParallel:
		step.Change(bus.Waiting, v1alpha1.ReasonParallelLimit, fmt.Sprintf("spec.maxParallel lets %d run at once", *t.spec.MaxParallel), t.now)
	case t.stored == nil:
		t.awaitStore(step)
	default:
		t.launch(step)
	}
}

// underWay counts the steps that hold a place under spec.maxParallel. Trainers from before an edit do
// not keep its prepare waiting, as only that can tell whether they are still wanted.
func (t *experimentTurn) underWay() (n int) {
	for _, step := range t.status.Steps {
		if step.Job != "" && t.status.Steps[0].HasResult() {
			n++
		}
	}
	return n
}

func showProgress(step *v1alpha1.StepStatus, e bus.Event) {
	if e.Attempt != step.Attempts || step.StartTime == nil {
		return
	}
	if e.Progress != nil {
		step.SetProgress(*e.Progress)
	}
	if step.State == bus.Running && step.Reason == "" {
		step.Message = redact.Status(e.Message)
	}
}
