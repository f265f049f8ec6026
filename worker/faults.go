package worker

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"syscall"

	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/worker/download"
)

// storeError is a failure of the store rather than of the step.
type storeError struct{ error }

func (e storeError) Unwrap() error { return e.error }

func unavailable(err error) error {
	if err == nil {
		return nil
	}
	return storeError{err}
}

// reworded is an error with another text.
type reworded struct {
	error
	text string
}

func (e reworded) Error() string { return e.text }
func (e reworded) Unwrap() error { return e.error }

var (
	diskFull = []error{syscall.ENOSPC, syscall.EDQUOT}
	// passing faults may be gone by the next attempt.
	passing = []error{store.ErrUnavailable, download.ErrTemporary, syscall.EIO, syscall.ENOMEM, syscall.EMFILE, syscall.ENFILE}
)

// gpuFault matches how libtorch reports a failure of the driver or the card, such as a memory error or a
// GPU that has gone. It spoils the process, and a new one, perhaps on another node, may well succeed.
var gpuFault = regexp.MustCompile(`libtorch: (CUDA|CUDA driver|cuDNN) error`)

// exitCrashed uses up one of a step's retries.
const exitCrashed = 1

func isAny(err error, targets []error) bool {
	return slices.ContainsFunc(targets, func(target error) bool { return errors.Is(err, target) })
}

// explain adds what a step's error does not say by itself.
func explain(ctx context.Context, err error) error {
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil && !errors.Is(err, ctx.Err()): // net/http gives the cause, such as a signal, in its place
		return errors.Join(ctx.Err(), err)
	case isAny(err, diskFull):
		return fmt.Errorf("%w; the disk is full: free some space, or give pods a larger scratch volume, and run again to resume", err)
	}
	return err
}

// ExitCode is how a process tells its engine about an error of Do; plan.Retry reads it.
func ExitCode(err error) int {
	switch {
	case errors.Is(err, context.Canceled):
		return plan.ExitInterrupted
	case isAny(err, passing):
		return plan.ExitUnavailable
	case errors.As(err, new(storeError)) || isAny(err, diskFull) || errors.Is(err, syscall.EROFS):
		return plan.ExitBlocked
	case gpuFault.MatchString(fmt.Sprint(err)):
		return exitCrashed
	default:
		return plan.ExitBadInput
	}
}
