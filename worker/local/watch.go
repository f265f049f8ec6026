package local

import (
	"context"
	"fmt"
	"io"
	"slices"

	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/bus/embedded"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/worker/progress"
)

// watch shows a run. Changes of state go straight to the display, and only the workers' progress
// comes by way of NATS, so a run without it loses nothing else.
type watch struct {
	run     string
	display *progress.Display
	// url and bus are empty if NATS did not start.
	url  string
	bus  *bus.Publisher
	stop func()
	// last holds each step's latest change, by name.
	last map[string]bus.Event
}

func newWatch(run, natsDir string, out io.Writer) *watch {
	w := &watch{run: run, display: progress.New(out), stop: func() {}, last: map[string]bus.Event{}}
	if err := w.listen(natsDir); err != nil {
		fmt.Fprintf(w.display, "going on without live progress: %v\n", err)
	}
	return w
}

func (w *watch) listen(natsDir string) error {
	server, err := embedded.Start(natsDir)
	if err != nil {
		return err
	}
	ctx, cancel := context.WithCancel(context.Background())
	w.url, w.bus = server.URL, bus.NewPublisher(server.URL)
	w.stop = func() {
		_ = w.bus.Close() // what it lost has been shown
		cancel()
		server.Close()
	}
	events, err := bus.Subscribe(ctx, server.URL, w.run)
	if err != nil {
		return err
	}
	go func() {
		for e := range events {
			if e.State == bus.Running && (e.Progress != nil || e.Message != "") {
				w.display.Show(e)
			}
		}
	}()
	return nil
}

// change announces a step's state, unless that is no news.
func (w *watch) change(step string, attempt int, state bus.State, message string) {
	e := bus.Event{Run: w.run, Step: step, Attempt: attempt, State: state, Message: message}
	if w.last[step] != e {
		w.last[step] = e
		w.display.Show(e)
		w.bus.Publish(e)
	}
}

// skipAllBut ends the wait of steps that a failure has taken out of the plan.
func (w *watch) skipAllBut(steps []plan.Step) {
	for name, e := range w.last {
		if e.State == bus.Waiting && !slices.ContainsFunc(steps, func(step plan.Step) bool { return step.Name == name }) {
			w.change(name, e.Attempt, bus.Skipped, "what it needs has failed")
		}
	}
}

func (w *watch) close() {
	w.stop()
	w.display.Close()
}
