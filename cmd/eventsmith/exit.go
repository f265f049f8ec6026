package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"syscall"
)

// The exit codes of the commands that users run. Those of a step are in package plan.
const (
	exitFailed      = 1
	exitUsage       = 2
	exitInterrupted = 128 + int(syscall.SIGINT)
)

// codedError is an error with an exit code of its own.
type codedError struct {
	error
	code int
}

func (e codedError) Unwrap() error { return e.error }

func exitCode(err error) int {
	if coded, ok := errors.AsType[codedError](err); ok {
		return coded.code
	}
	return exitFailed
}

// usage marks an error, if there is one, as a fault of the command line.
func usage(err error) error {
	if err == nil {
		return nil
	}
	return codedError{err, exitUsage}
}

func usagef(format string, args ...any) error { return usage(fmt.Errorf(format, args...)) }

// untilSignal ends at SIGINT or SIGTERM, for commands that have work to save. The others keep the
// default, which is to end at once.
func untilSignal(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
}

// interruptible gives work a context that ends at the first signal. A second ends the program at once.
func interruptible(ctx context.Context, work func(context.Context) error) error {
	ctx, stop := untilSignal(ctx)
	defer stop()
	context.AfterFunc(ctx, stop)
	err := work(ctx)
	if err != nil && ctx.Err() != nil {
		return codedError{err, exitInterrupted}
	}
	return err
}
