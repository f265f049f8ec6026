// Package bus carries the progress of steps over NATS JetStream, for people to watch. Events may be late
// or lost, so nothing may depend on them: whether a step is done is for the store to say.
package bus

import (
	"time"

	"eventsmith.dev/eventsmith/trainer/report"
)

// State is where a step stands.
type State string

// The states of a step.
const (
	// Waiting steps lack their inputs or a free trainer.
	Waiting State = "waiting"
	Running State = "running"
	// Retrying follows an attempt that failed, when another will be made.
	Retrying State = "retrying"

	Done State = "done"
	// Cached steps found their result in the store.
	Cached State = "cached"
	Failed State = "failed"
	// Skipped steps cannot run, because what they need failed.
	Skipped State = "skipped"
	// Stopped steps were interrupted, and go on when the experiment is run again.
	Stopped State = "stopped"
)

// Final reports whether the step has ended, for this run.
func (s State) Final() bool {
	return s == Done || s == Cached || s == Failed || s == Skipped || s == Stopped
}

// Event is a change in one step.
type Event struct {
	// Run identifies one run of an experiment; subscribers replay all events that share it.
	Run  string `json:"run"`
	Step string `json:"step"`
	// Attempt counts from 1.
	Attempt int   `json:"attempt"`
	State   State `json:"state"`
	// Time is set on publishing, if it is zero.
	Time time.Time `json:"time"`
	// Message says what a running step is doing, or why a step waits or failed.
	Message  string           `json:"message,omitempty"`
	Progress *report.Progress `json:"progress,omitempty"`
}
