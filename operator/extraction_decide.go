package operator

import (
	"fmt"
	"time"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/shard"
	"eventsmith.dev/eventsmith/operator/jobs"
)

// modelRecheck is how often a model that is not there yet is looked for.
const modelRecheck = 3 * time.Second

// output is what the store says about an extraction.
type output struct {
	// Progress is zero until there is a plan.
	shard.Progress
	// missingModel says why the model is not there yet.
	missingModel string
}

type extractionTurn struct {
	turn
	spec   *v1alpha1.ExtractionSpec
	status *v1alpha1.ExtractionStatus
	// found is nil if the store has not been asked, or has not answered.
	found *output
}

// reviseExtraction starts over after an edit. The new plan keeps the parts that are still right.
func reviseExtraction(x *v1alpha1.Extraction, digest string) {
	summary := x.Status.Summary
	summary.SpecDigest, summary.Revision, summary.EndTime = digest, x.Generation, nil
	x.Status = v1alpha1.ExtractionStatus{Summary: summary, Steps: []v1alpha1.StepStatus{
		{Name: v1alpha1.StepPlan, State: bus.Waiting},
		{Name: v1alpha1.StepExtract, State: bus.Waiting, Needs: []string{v1alpha1.StepPlan}},
	}}
}

// decideExtraction gives an accepted extraction's next status, and what to do once that is written.
func decideExtraction(x *v1alpha1.Extraction, o observed, found *output) (v1alpha1.ExtractionStatus, actions) {
	t := extractionTurn{
		observed: o, owner: x, revision: x.Status.Revision, suspended: x.Spec.Suspend,
		spec: &x.Spec, status: x.Status.DeepCopy(), found: found,
	}
	s := t.status
	planning, extracting := &s.Steps[0], &s.Steps[1]
	if t.plan(planning, extracting); planning.HasResult() {
		t.extract(extracting)
	} else if planning.State == bus.Failed {
		abandon(s.Steps, o.now)
	}
	whole := v1alpha1.Status{Summary: s.Summary, Steps: s.Steps}
	whole.Summarize(x.Generation, x.Spec.Suspend, o.now)
	s.Summary = whole.Summary
	s.Progress = fmt.Sprintf("%d/%d", s.ShardsDone, s.Shards)
	return *s, t.actions
}

func (t *extractionTurn) plan(step, next *v1alpha1.StepStatus) {
	// The store is asked about the model only for a step that came with no attempt.
	asked := step.Job == ""
	switch unconfirmed := t.follow(step); {
	case unconfirmed && t.found == nil:
		t.awaitStore(step)
	case unconfirmed:
		// A plan from before an edit may be there, so only a success counts.
		a := t.attempts[step.Job]
		if t.confirm(step, a.Stage == jobs.Ended && a.Exit == 0 && t.found.Shards > 0); step.HasResult() {
			next.Key = t.found.Digest
		}
	case !idle(step) || !t.due(step):
	case !asked:
		t.launch(step)
	case t.found == nil:
		t.awaitStore(step)
	case t.found.missingModel != "":
		step.Change(bus.Waiting, v1alpha1.ReasonNoModel, t.found.missingModel, t.now)
		t.recheckIn(modelRecheck)
	default:
		t.launch(step)
	}
}

func (t *extractionTurn) extract(step *v1alpha1.StepStatus) {
	if t.found != nil && t.found.Digest != step.Key {
		t.fail(step, jobs.Attempt{Exit: plan.ExitBadInput, Reason: v1alpha1.ReasonBadInput,
			Message: "the plan in spec.output has been replaced or removed; give each Extraction an output of its own"})
		return
	}
	if f, s := t.found, t.status; f != nil {
		s.Model, s.Shards, s.ShardsDone, s.Documents, s.DocumentsDone = f.Model, f.Shards, f.ShardsDone, f.Documents, f.DocumentsDone
	}
	if a := t.attempts[step.Job]; a.Stage != jobs.Ended && a.Parallelism != 0 && a.Parallelism != t.spec.Parallelism {
		t.withdraw(step)
	}
	switch unconfirmed := t.follow(step); {
	case unconfirmed && t.found == nil:
		t.awaitStore(step)
	case unconfirmed:
		t.confirm(step, t.found.ShardsDone == t.found.Shards)
	case step.Job != "" && t.found == nil && !t.suspended:
		// For the progress. A shard is done when its pod ends, which wakes the controller.
		t.wantsStore = true
		t.recheckIn(storeRecheck)
	}
	switch {
	case !idle(step) || !t.due(step):
	case t.found == nil:
		t.awaitStore(step)
	default:
		t.launch(step)
	}
}
