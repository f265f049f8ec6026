package operator

import (
	"cmp"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/redact"
	"eventsmith.dev/eventsmith/operator/jobs"
)

// storeRecheck is how soon a store that has failed is asked again.
const storeRecheck = 5 * time.Second

// observed is what both controllers know when they decide.
type observed struct {
	now time.Time
	// attempts holds those that are under way, by the name of their Job.
	attempts map[string]jobs.Attempt
	// template is what a Job made now would have.
	template string
	// storeErr is why the store, if it was asked, did not answer.
	storeErr error
}

// actions is what follows from a decision, beside the new status.
type actions struct {
	// start names the steps whose Jobs are to be created.
	start []string
	// ended lists the attempts that this decision takes note of.
	ended []ending
	// wantsStore says that the decision would go further with the store's answers.
	wantsStore bool
	// recheck, if above 0, is when to decide again though nothing has changed.
	recheck time.Duration
}

// ending is the end of an attempt. Its reason is empty if the step has its result.
type ending struct{ step, reason, message string }

// turn is a decision in the making, with the rules for one step that both controllers follow.
type turn struct {
	observed
	actions
	owner     metav1.Object
	revision  int64
	suspended bool
}

func (t *turn) recheckIn(wait time.Duration) {
	if wait > 0 && (t.recheck == 0 || wait < t.recheck) {
		t.recheck = wait
	}
}

// follow brings a step up to date with its attempt. It reports whether the store must be asked
// what comes next: after a success; after a last failure, as a worker may die after its commit; and
// when the Job is missing.
func (t *turn) follow(step *v1alpha1.StepStatus) (unconfirmed bool) {
	if step.Job == "" {
		return false
	}
	a := t.attempts[step.Job]
	t.recheckIn(a.Recheck)
	step.Node = cmp.Or(a.Node, step.Node)
	if step.StartTime == nil && !a.Started.IsZero() {
		step.StartTime = v1alpha1.Timestamp(a.Started)
	}
	switch {
	case a.Stage == jobs.Ended && (a.Exit == 0 || !plan.Retry(append(slices.Clone(step.Exits), a.Exit))):
		return true
	case a.Stage == jobs.Ended:
		t.fail(step, a)
	case a.Stage == jobs.Running && t.suspended:
		step.Change(bus.Running, v1alpha1.ReasonSuspended, "it is saving its work", t.now)
	case a.Stage == jobs.Running && step.State == bus.Running && step.Reason != v1alpha1.ReasonSuspended:
	case a.Stage == jobs.Running:
		step.Change(bus.Running, "", "", t.now)
	case a.Stage == jobs.Absent && !t.suspended:
		return true
	case t.suspended || a.Template != t.template:
		t.withdraw(step)
	case step.State != bus.Retrying || a.Reason != v1alpha1.ReasonStarting: // why it is retried says more
		step.Change(bus.Waiting, a.Reason, a.Message, t.now)
	}
	return false
}

// withdraw gives up a step's attempt, whose Job is then deleted.
func (t *turn) withdraw(step *v1alpha1.StepStatus) {
	step.Job = ""
	step.Change(bus.Waiting, "", "", t.now)
}

// confirm settles an attempt that follow left open, by whether the store has its result.
func (t *turn) confirm(step *v1alpha1.StepStatus, committed bool) {
	a := t.attempts[step.Job]
	switch {
	case committed:
		t.ended = append(t.ended, ending{step: step.Name})
		step.Job = ""
		step.Change(bus.Done, "", "", t.now)
	case a.Stage == jobs.Absent:
		// The status is written before the Job is made, so that may have failed. If the cache is merely
		// behind, the name keeps the Job from being made twice.
		t.start = append(t.start, step.Name)
	case a.Exit == 0:
		a.Exit, a.Reason = 1, v1alpha1.ReasonCrashed
		a.Message = "it finished, but the operator finds no result; check that workers and operator use the same store"
		fallthrough
	default:
		t.fail(step, a)
	}
}

func (t *turn) fail(step *v1alpha1.StepStatus, a jobs.Attempt) {
	t.ended = append(t.ended, ending{step.Name, a.Reason, a.Message})
	step.Job = ""
	pause := a.Pause
	if a.Exit != plan.ExitInterrupted {
		step.Exits = append(step.Exits, a.Exit)
		pause = plan.Pause(step.Exits)
	}
	if !plan.Retry(step.Exits) {
		step.Change(bus.Failed, a.Reason, a.Message, t.now)
		return
	}
	step.Change(bus.Retrying, a.Reason, a.Message, t.now)
	if pause > 0 {
		step.RetryTime = v1alpha1.Timestamp(t.now.Add(pause + time.Second))
	}
}

// due reports whether a step that has its inputs, and no attempt, may have one now.
func (t *turn) due(step *v1alpha1.StepStatus) bool {
	if t.suspended {
		step.Change(bus.Stopped, v1alpha1.ReasonSuspended, "unset spec.suspend to go on", t.now)
		return false
	}
	if step.RetryTime != nil && step.RetryTime.After(t.now) {
		t.recheckIn(step.RetryTime.Sub(t.now))
		return false
	}
	return true
}

func (t *turn) launch(step *v1alpha1.StepStatus) {
	step.Attempts++
	step.Job, step.RetryTime = jobs.Name(t.owner, t.revision, step.Name, step.Attempts), nil
	t.start = append(t.start, step.Name)
	if starting := jobs.Starting(); step.State != bus.Retrying || step.Reason == v1alpha1.ReasonStoreUnavailable {
		step.Change(bus.Waiting, starting.Reason, starting.Message, t.now)
	}
}

// awaitStore holds a step back until the store has answered.
func (t *turn) awaitStore(step *v1alpha1.StepStatus) {
	t.wantsStore = true
	t.recheckIn(storeRecheck)
	// An error's details, such as a port, change with each try.
	if t.storeErr != nil && step.Reason != v1alpha1.ReasonStoreUnavailable {
		message := "the operator cannot use the store, and goes on when it can: " + t.storeErr.Error()
		step.Change(bus.Waiting, v1alpha1.ReasonStoreUnavailable, redact.Status(message), t.now)
	}
}

// idle reports whether a step has yet to get a result, and has no attempt under way.
func idle(step *v1alpha1.StepStatus) bool {
	return step.Job == "" && !step.HasResult() && step.State != bus.Failed && step.State != bus.Skipped
}

// abandon skips the steps that are not over, and so stops their Jobs.
func abandon(steps []v1alpha1.StepStatus, now time.Time) {
	for i := range steps {
		step := &steps[i]
		if step.Job = ""; idle(step) {
			step.Change(bus.Skipped, "", "", now)
		}
	}
}
