package local

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/bus/embedded"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/redact"
	"eventsmith.dev/eventsmith/worker/child"
	"eventsmith.dev/eventsmith/worker/progress"
)

// watch shows a run, on the display and in its status. Changes of state go straight there, and only the
// workers' progress comes by way of NATS, so a run without it loses nothing else.
type watch struct {
	run     string
	display *progress.Display
	journal *journal
	// url and bus are empty if NATS did not start.
	url string
	bus *bus.Publisher
	// stops undo what has been started, last first.
	stops []func()
	// last holds each step's latest change, by name.
	last map[string]bus.Event
}

func newWatch(run, natsDir string, out io.Writer, j *journal) *watch {
	w := &watch{run: run, display: progress.New(out), journal: j, last: map[string]bus.Event{}}
	w.stops = []func(){w.display.Close, progress.LogTo(w.display)}
	if err := w.listen(natsDir); err != nil {
		fmt.Fprintf(w.display, "going on without live progress: %v\n", err)
	}
	return w
}

// listen uses the NATS server that the environment names, or else one of its own.
func (w *watch) listen(natsDir string) error {
	if w.url = os.Getenv(bus.URLVariable); w.url == "" {
		server, err := embedded.Start(natsDir)
		if err != nil {
			return err
		}
		w.url, w.stops = server.URL, append(w.stops, server.Close)
	}
	ctx, cancel := context.WithCancel(context.Background())
	w.bus = bus.NewPublisher(w.url)
	w.stops = append(w.stops, cancel, func() { _ = w.bus.Close() }) // what it lost has been shown
	events, err := bus.Subscribe(ctx, w.url, w.run)
	if err != nil {
		return err
	}
	go func() {
		for e := range events {
			if e.State == bus.Running && (e.Progress != nil || e.Message != "") {
				w.progressed(e)
			}
		}
	}()
	return nil
}

func (w *watch) progressed(e bus.Event) {
	w.display.Show(e)
	w.journal.edit(e.Step, func(s *v1alpha1.StepStatus) {
		if e.Attempt != s.Attempts {
			return
		}
		if s.State == bus.Running {
			s.Message = redact.Status(e.Message)
		}
		if e.Progress != nil {
			s.SetProgress(*e.Progress)
		}
	})
}

// change announces a step's state, unless that is no news. The ending is that of the attempt which
// brought the state about, if one failed.
func (w *watch) change(step string, attempt int, state bus.State, ending child.Ending) {
	e := bus.Event{Run: w.run, Step: step, Attempt: attempt, State: state, Message: ending.Reason}
	if w.last[step] == e {
		return
	}
	w.last[step] = e
	w.display.Show(e)
	// The terminal is the user's own; the status and the bus may be shown to others.
	e.Message = redact.Status(e.Message)
	w.bus.Publish(e)
	w.journal.edit(step, func(s *v1alpha1.StepStatus) {
		s.Change(state, reasonOf(ending), e.Message, time.Now())
		if state == bus.Running {
			s.Attempts = attempt
		}
		if ending.Exit != 0 && ending.Exit != plan.ExitInterrupted {
			s.Exits = append(s.Exits, ending.Exit)
		}
	})
}

func reasonOf(ending child.Ending) string {
	switch ending.Exit {
	case 0:
		return ""
	case child.Killed:
		return v1alpha1.ReasonOutOfMemory
	}
	return plan.Reason(ending.Exit)
}

// skipAllBut ends the wait of steps that a failure has taken out of the plan.
func (w *watch) skipAllBut(steps []plan.Step) {
	for name, e := range w.last {
		if e.State == bus.Waiting && !slices.ContainsFunc(steps, func(step plan.Step) bool { return step.Name == name }) {
			w.change(name, e.Attempt, bus.Skipped, child.Ending{Reason: plan.SkippedBecause})
		}
	}
}

func (w *watch) close() {
	for _, stop := range slices.Backward(w.stops) {
		stop()
	}
}
