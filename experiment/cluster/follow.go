package cluster

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/trainer/report"
)

const (
	// Asking anew needs no state to survive a sleeping laptop or a restarted API server, as a watch would.
	pollEvery      = 500 * time.Millisecond
	requestTimeout = 30 * time.Second
	// unnoticedFor is how long the operator may take to notice a spec before the user is told.
	unnoticedFor = 15 * time.Second
)

// ErrDeleted says that an Experiment went while it was being followed. Its TTL may have taken it.
var ErrDeleted = errors.New("has been deleted")

// Settled reports whether an Experiment's spec has been carried out, or is suspended.
func Settled(e *v1alpha1.Experiment) bool {
	return e.Status.ObservedGeneration >= e.Generation && (e.Status.Phase.Finished() || e.Status.Phase == v1alpha1.Suspended)
}

// Refused reports whether the operator has turned an Experiment's spec down, which leaves no record. One that
// it took has a digest, and may yet end as InvalidSpec if Kubernetes refuses the Job of one step.
func Refused(e *v1alpha1.Experiment) bool {
	s := e.Status
	return s.SpecDigest == "" && (s.Reason == v1alpha1.ReasonInvalidSpec || s.Reason == v1alpha1.ReasonNotAllowed)
}

// Passing reports whether an error may be no more than a lost connection or a busy API server.
func Passing(err error) bool {
	if status, answered := errors.AsType[*apierrors.StatusError](err); answered {
		code := status.Status().Code
		return code >= http.StatusInternalServerError || code == http.StatusTooManyRequests
	}
	return errors.As(err, new(net.Error)) || errors.Is(err, io.ErrUnexpectedEOF)
}

// Follow shows an Experiment's steps until it is Settled, and gives it as it is then. It waits out an API
// server that cannot be reached, and says so in notes.
func (r *Release) Follow(ctx context.Context, e *v1alpha1.Experiment, show func(bus.Event), notes io.Writer) (*v1alpha1.Experiment, error) {
	var noted string
	for started := time.Now(); ; {
		var note string
		switch next, err := r.poll(ctx, e.Name); {
		case ctx.Err() != nil:
			return e, ctx.Err()
		case err != nil && !Passing(err):
			return e, err
		case err != nil:
			note = "waiting for the cluster, which does not answer"
		case next == nil || next.UID != e.UID:
			return e, fmt.Errorf("the Experiment %s %w", e.Name, ErrDeleted)
		case next.Status.ObservedGeneration >= next.Generation:
			e, started = next, time.Now()
			for _, step := range e.Status.Steps {
				show(eventOf(step))
			}
			if Settled(e) {
				return e, nil
			}
		case time.Since(started) > unnoticedFor:
			note = "waiting for the operator; see whether it runs: kubectl get pods -n " + r.Namespace
		}
		if note != noted && note != "" {
			fmt.Fprintln(notes, note)
		}
		noted = note
		select {
		case <-ctx.Done():
		case <-time.After(pollEvery):
		}
	}
}

func (r *Release) poll(ctx context.Context, name string) (*v1alpha1.Experiment, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	return r.Experiment(ctx, name)
}

// eventOf gives a step's status as the event that a local run would show.
func eventOf(s v1alpha1.StepStatus) bus.Event {
	e := bus.Event{Step: s.Name, Attempt: max(1, s.Attempts), State: s.State, Message: s.Message}
	if s.State == bus.Running && s.Epochs > 0 {
		// The status counts no batches, so the bar moves by epochs.
		e.Progress = &report.Progress{Epoch: s.Epoch, Epochs: s.Epochs, Step: s.Epoch - 1, Steps: s.Epochs, Dev: s.Dev, SecondsLeft: float64(s.SecondsLeft)}
		if s.Loss != nil {
			e.Progress.Loss = *s.Loss
		}
	}
	return e
}
