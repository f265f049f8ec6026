package operator

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/operator/jobs"
)

// simulation is an experiment with a cluster and a store of plain values.
type simulation struct {
	*v1alpha1.Experiment
	observed
	committed map[string]bool
}

func simulate(t *testing.T, fields string) *simulation {
	t.Helper()
	e, err := v1alpha1.Parse("spec", []byte("{apiVersion: eventsmith.dev/v1alpha1, kind: Experiment, metadata: {name: x}, spec: {data: {train: t}, encoder: scratch, "+fields+"}}"))
	if err != nil {
		t.Fatal(err)
	}
	revise(e, "digest", "")
	return &simulation{Experiment: e, now: time.Unix(1e9, 0), attempts: map[string]jobs.Attempt{}, committed: map[string]bool{}}
}

// decide takes one decision as Reconcile does, and creates its Jobs.
func (s *simulation) decide() actions {
	status, next := decideExperiment(s.Experiment, s.observed, nil, nil)
	if run := runOf(s.Experiment, ""); next.wantsStore && s.storeErr == nil {
		if s.committed[run.Steps()[0].Key] {
			run.Prepared = &plan.Prepared{}
		}
		status, next = decideExperiment(s.Experiment, s.observed, &results{steps: run.Steps(), prepared: run.Prepared, committed: s.committed}, nil)
	}
	s.Status = status
	for _, name := range next.start {
		s.attempts[status.Step(name).Job] = jobs.Starting()
	}
	return next
}

// end ends a step's attempt, and decides until nothing changes.
func (s *simulation) end(name string, exit int, commits bool) {
	step := s.Status.Step(name)
	s.committed[step.Key] = s.committed[step.Key] || commits
	s.attempts[step.Job] = jobs.Attempt{Stage: jobs.Ended, Exit: exit, Reason: plan.Reason(exit), Message: "why", Started: s.now}
	s.decide()
	s.decide()
}

// String gives the phase, and each step after prepare as STATE/ATTEMPTS.
func (s *simulation) String() string {
	text := string(s.Status.Phase)
	for _, step := range s.Status.Steps[1:] {
		text += fmt.Sprintf(" %s/%d", step.State, step.Attempts)
	}
	return strings.TrimSpace(text + " " + s.Status.Reason)
}

func TestDecisions(t *testing.T) {
	const (
		odee, idcnn = "train-odee", "train-idcnn"
		twins       = "models: [{kind: odee}, {kind: odee, name: b, fuse: true}]"
	)
	for _, c := range []struct {
		name, fields string
		then         func(*simulation)
		// want is for two trainings, their fusion and the report.
		want string
	}{
		{"trainers start together", "", func(*simulation) {}, "Running waiting/1 waiting/1 waiting/0 waiting/0"},
		{"a cap holds one back", "models: [{kind: odee}, {kind: idcnn}], maxParallel: 1", func(*simulation) {}, "Running waiting/1 waiting/0 waiting/0 waiting/0"},
		{"twins share one training", twins, func(s *simulation) { s.end(odee, 0, true) }, "Running done/1 cached/0 waiting/1 waiting/0"},
		{"twins share one failure", twins, func(s *simulation) { s.end(odee, plan.ExitBadInput, false) }, "Running failed/1 failed/0 skipped/0 waiting/1"},
		{"a grid's choice goes without a point that failed", "models: [{kind: odee, grid: {epochs: [1, 2]}}]", func(s *simulation) {
			s.end(odee+"-P1", plan.ExitBadInput, false)
			s.end(odee+"-P2", 0, true)
		}, "Running failed/1 done/1 waiting/1 waiting/0"},
		{"a crash is retried at once", "", func(s *simulation) { s.end(odee, 2, false) }, "Running retrying/2 waiting/1 waiting/0 waiting/0"},
		{"a crash after the commit is a success", "", func(s *simulation) { s.end(odee, 137, true) }, "Running done/1 waiting/1 waiting/0 waiting/0"},
		{"exit 0 without a result is not", "", func(s *simulation) { s.end(odee, 0, false) }, "Running retrying/2 waiting/1 waiting/0 waiting/0"},
		{"a store that was down gets a pause", "", func(s *simulation) { s.end(odee, plan.ExitUnavailable, false) }, "Running retrying/1 waiting/1 waiting/0 waiting/0 StoreUnavailable"},
		{"nothing fails for good while the store is down", "", func(s *simulation) {
			s.storeErr = store.ErrUnavailable
			s.end(odee, plan.ExitBadInput, false)
		}, "Running waiting/1 waiting/1 waiting/0 waiting/0 StoreUnavailable"},
		{"a Job that was never made is the same attempt", "", func(s *simulation) {
			clear(s.attempts)
			s.decide()
		}, "Running waiting/1 waiting/1 waiting/0 waiting/0"},
		{"a Job that the cache lacks is not given up", "", func(s *simulation) {
			clear(s.attempts)
			s.storeErr = store.ErrUnavailable
			s.decide()
		}, "Running waiting/1 waiting/1 waiting/0 waiting/0 StoreUnavailable"},
		{"new settings replace only what has not started", "", func(s *simulation) {
			s.attempts[s.Status.Step(odee).Job], s.template = jobs.Attempt{Stage: jobs.Running}, "upgraded"
			s.decide()
		}, "Running running/1 waiting/2 waiting/0 waiting/0"},
		{"a lost result is made again", "", func(s *simulation) {
			s.end(odee, 0, true)
			delete(s.committed, s.Status.Step(odee).Key)
			s.end(idcnn, 0, true)
		}, "Running waiting/2 done/1 waiting/0 waiting/0"},
		{"a report without any model is a failure", "", func(s *simulation) {
			s.end(odee, plan.ExitBadInput, false)
			s.end(idcnn, plan.ExitBlocked, false)
			s.end("report", 0, true)
		}, "Failed failed/1 failed/1 skipped/0 done/1 BadInput"},
		{"an edit that cannot be prepared stops the trainers", "", func(s *simulation) {
			s.Generation++
			revise(s.Experiment, "edited", "")
			s.decide()
			s.end("prepare", plan.ExitBadInput, false)
		}, "Failed skipped/1 skipped/1 skipped/0 skipped/0 BadInput"},
	} {
		s := simulate(t, cmp.Or(c.fields, "models: [{kind: odee}, {kind: idcnn}]"))
		s.decide()
		s.end("prepare", 0, true)
		if c.then(s); s.String() != c.want {
			t.Errorf("%s:\ngot  %s\nwant %s", c.name, s, c.want)
		}
	}
}

// disturb does one thing at random that must cost an experiment nothing.
func (s *simulation) disturb(random *rand.Rand) {
	step := s.Status.Steps[random.IntN(len(s.Status.Steps))]
	switch roll := random.IntN(40); {
	case roll == 0:
		s.Generation++
		revise(s.Experiment, "edited", "")
	case roll == 1:
		s.storeErr = store.ErrUnavailable
	case roll == 2:
		s.Spec.Suspend = true
	case roll < 10:
		s.storeErr, s.Spec.Suspend = nil, false
	case step.Job == "" || s.attempts[step.Job].Stage == jobs.Ended:
	case roll < 14:
		delete(s.attempts, step.Job)
	case roll < 22:
		s.attempts[step.Job] = jobs.Attempt{Stage: jobs.Ended, Exit: plan.ExitInterrupted}
	case roll < 32:
		s.attempts[step.Job] = jobs.Attempt{Stage: jobs.Running}
	default:
		s.committed[step.Key], s.attempts[step.Job] = true, jobs.Attempt{Stage: jobs.Ended}
	}
}

func TestWhateverHappensAnExperimentCompletesWithinItsRules(t *testing.T) {
	for seed := range uint64(30) {
		s, random := simulate(t, "models: [{kind: odee}, {kind: idcnn}, {kind: bert-rcnn}], maxParallel: 2"), rand.New(rand.NewPCG(seed, 0))
		for turns := 0; s.Status.Phase != v1alpha1.Complete; turns++ {
			s.disturb(random)
			for _, name := range s.decide().start {
				step := s.Status.Step(name)
				lacking := slices.ContainsFunc(step.Needs, func(need string) bool { return !s.committed[s.Status.Step(need).Key] })
				if lacking || s.committed[step.Key] || s.Spec.Suspend || s.storeErr != nil {
					t.Fatalf("seed %d: %s starts in %s", seed, name, s)
				}
			}
			held := slices.DeleteFunc(slices.Clone(s.Status.Steps[1:]), func(step v1alpha1.StepStatus) bool { return step.Job == "" })
			failing := slices.ContainsFunc(s.Status.Steps, func(step v1alpha1.StepStatus) bool { return step.State == bus.Failed || step.Exits != nil })
			if len(held) > 2 || failing || turns > 20_000 {
				t.Fatalf("seed %d, turn %d: %s", seed, turns, s)
			}
		}
	}
}
