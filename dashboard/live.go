package dashboard

import (
	"maps"
	"slices"
	"sync"
	"time"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/curve"
)

const (
	// A tail need only cover the seconds by which the stored curve lags, so these bound the memory.
	tailPoints = 256
	tailAge    = 10 * time.Minute
)

// live holds the latest that NATS has said of each step. Status and the store say the same a little
// later, so nothing is lost with it.
type live struct {
	mu    sync.Mutex
	steps map[attempt]*heard
	swept time.Time
}

type attempt struct {
	run, step string
	number    int
}

type heard struct {
	last bus.Event
	tail curve.Curve
}

func (l *live) follow(events <-chan bus.Event) {
	for e := range events {
		if e.State == bus.Running && time.Since(e.Time) < tailAge {
			l.add(e)
		}
	}
}

func (l *live) add(e bus.Event) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if time.Since(l.swept) > time.Minute {
		l.swept = time.Now()
		maps.DeleteFunc(l.steps, func(_ attempt, h *heard) bool { return time.Since(h.last.Time) > tailAge })
	}
	key := attempt{e.Run, e.Step, e.Attempt}
	h := l.steps[key]
	if h == nil {
		h = &heard{}
		l.steps[key] = h
	}
	h.last = e
	if e.Progress != nil {
		h.tail.Add(*e.Progress)
		h.tail.Loss = slices.Delete(h.tail.Loss, 0, max(0, len(h.tail.Loss)-tailPoints))
	}
}

// of gives what was heard of a step's latest attempt. After an edit the step keeps that attempt's number
// until it starts again, and what was heard under it belongs to other settings.
func (l *live) of(run string, step v1alpha1.StepStatus) *heard {
	if step.StartTime == nil {
		return nil
	}
	return l.steps[attempt{run, step.Name, step.Attempts}]
}

// freshen gives an experiment whose running steps are as far as NATS says.
func (l *live) freshen(e Experiment) Experiment {
	if e.Status.Phase.Finished() {
		return e
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	e.Status.Steps = slices.Clone(e.Status.Steps)
	for i := range e.Status.Steps {
		step := &e.Status.Steps[i]
		switch h := l.of(e.Status.Run, *step); {
		case h == nil || step.State != bus.Running:
		case h.last.Progress == nil:
			step.Message = h.last.Message
		case h.last.Progress.Epoch >= step.Epoch: // else NATS has gone quiet, and status knows better
			step.SetProgress(*h.last.Progress)
		}
	}
	return e
}

// complete adds to a stored curve the points that have not reached the store yet.
func (l *live) complete(stored curve.Curve, run string, step v1alpha1.StepStatus) curve.Curve {
	l.mu.Lock()
	defer l.mu.Unlock()
	if h := l.of(run, step); h != nil {
		return curve.Merge(stored, h.tail)
	}
	return stored
}
