package v1alpha1

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/trainer/report"
)

// Step finds a step by its name, or gives nil.
func (s *Status) Step(name string) *StepStatus {
	if at := slices.IndexFunc(s.Steps, func(step StepStatus) bool { return step.Name == name }); at >= 0 {
		return &s.Steps[at]
	}
	return nil
}

// HasResult reports whether the store holds the step's result.
func (s StepStatus) HasResult() bool { return s.State == bus.Done || s.State == bus.Cached }

// Blocked reports whether the step would run now, if the cluster and the store let it.
func (s StepStatus) Blocked() bool {
	ordinary := []string{"", ReasonStarting, ReasonParallelLimit, ReasonSuspended}
	return s.State == bus.Waiting && !slices.Contains(ordinary, s.Reason) || s.State == bus.Retrying && s.Reason == ReasonStoreUnavailable
}

// Change moves the step to a state, and keeps its times.
func (s *StepStatus) Change(state bus.State, reason, message string, now time.Time) {
	s.State, s.Reason, s.Message = state, reason, message
	if state == bus.Running {
		s.StartTime = cmp.Or(s.StartTime, Timestamp(now))
	} else {
		s.SecondsLeft = 0
	}
	if state == bus.Done || state == bus.Failed {
		s.EndTime = cmp.Or(s.EndTime, Timestamp(now))
	}
}

// SetProgress shows where a training stands.
func (s *StepStatus) SetProgress(p report.Progress) {
	s.Epoch, s.Epochs, s.Loss = p.Epoch, p.Epochs, rounded(p.Loss, 4)
	if p.Dev != nil {
		s.Dev = rounded(*p.Dev, 1)
	}
	if s.State == bus.Running {
		s.SecondsLeft = int(math.Ceil(p.SecondsLeft))
	}
}

// SetBest shows the report's best model and its dev score.
func (s *Status) SetBest(r *report.Report) {
	s.BestModel, s.BestScore = r.Best, nil
	if model, ok := r.Model(r.Best); ok {
		s.BestScore = rounded(model.Rank(), 1)
	}
}

// Summarize derives the phase, counts and conditions from the steps. An interrupted local run counts
// as suspended.
func (s *Status) Summarize(generation int64, suspended bool, now time.Time) {
	s.StepsDone = len(s.where(StepStatus.HasResult))
	s.StepsTotal = len(s.where(func(step StepStatus) bool { return step.State != bus.Skipped }))
	s.Progress = fmt.Sprintf("%d/%d", s.StepsDone, s.StepsTotal)
	phase, reason, message := s.verdict(suspended)
	s.Set(phase, reason, message, generation, now)
}

func (s *Status) verdict(suspended bool) (phase Phase, reason, message string) {
	if len(s.Steps) == 0 {
		return Pending, "", ""
	}
	first, last := s.Steps[0], s.Steps[len(s.Steps)-1]
	failed := s.where(func(step StepStatus) bool { return step.State == bus.Failed })
	switch {
	case first.State == bus.Failed:
		return Failed, cmp.Or(first.Reason, ReasonCrashed), first.Name + ": " + first.Message
	case last.State == bus.Failed, last.HasResult() && len(failed) > 0 && !slices.ContainsFunc(s.Steps[1:len(s.Steps)-1], StepStatus.HasResult):
		return Failed, cmp.Or(failed[0].Reason, ReasonCrashed), describe(failed)
	case last.HasResult() && len(failed) > 0:
		return Partial, cmp.Or(failed[0].Reason, ReasonCrashed), "the report goes without " + describe(failed)
	case last.HasResult():
		return Complete, "", ""
	case suspended:
		return Suspended, "", ""
	}
	phase = Pending
	if s.StepsDone > 0 || slices.ContainsFunc(s.Steps, func(step StepStatus) bool { return step.StartTime != nil }) {
		phase = Running
	}
	if blocked := s.where(StepStatus.Blocked); len(blocked) > 0 {
		return phase, blocked[0].Reason, describe(blocked)
	}
	return phase, "", ""
}

func (s *Status) where(keep func(StepStatus) bool) []StepStatus {
	return slices.DeleteFunc(slices.Clone(s.Steps), func(step StepStatus) bool { return !keep(step) })
}

// describe gives the first step's message, and counts the rest.
func describe(steps []StepStatus) string {
	names := []string{steps[0].Name}
	if len(steps) > 1 {
		names = append(names, fmt.Sprintf("(and %d more)", len(steps)-1))
	}
	return strings.Join(names, " ") + ": " + steps[0].Message
}

// Set enters a phase, with the conditions that follow from it. A reason in a phase that is not
// finished means that the work is blocked.
func (s *Summary) Set(phase Phase, reason, message string, generation int64, now time.Time) {
	s.Phase, s.Reason, s.Message, s.ObservedGeneration = phase, reason, message, generation
	s.StartTime, s.EndTime = cmp.Or(s.StartTime, Timestamp(now)), cmp.Or(s.EndTime, Timestamp(now))
	if !phase.Finished() {
		s.EndTime = nil
	}
	set := func(kind string, holds bool) {
		c := metav1.Condition{
			Type: kind, Status: metav1.ConditionFalse, Reason: string(phase), ObservedGeneration: generation, LastTransitionTime: *Timestamp(now),
		}
		if holds {
			c.Status, c.Reason, c.Message = metav1.ConditionTrue, cmp.Or(reason, c.Reason), message
		}
		meta.SetStatusCondition(&s.Conditions, c)
	}
	set(ConditionComplete, phase == Complete)
	set(ConditionFailed, phase == Failed || phase == Partial)
	set(ConditionSuspended, phase == Suspended)
	set(ConditionBlocked, reason != "" && !phase.Finished())
}

// Timestamp is a time as the API server keeps it, in whole seconds.
func Timestamp(t time.Time) *metav1.Time { return new(metav1.NewTime(t.Truncate(time.Second))) }

func rounded(value float64, decimals int) *float64 {
	return new(math.Round(value*math.Pow10(decimals)) / math.Pow10(decimals))
}
