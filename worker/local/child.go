package local

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"

	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/worker"
)

// attempt is one child process at one step.
type attempt struct {
	step plan.Step
	// number counts from 1.
	number int
	place  place
	// exit and reason say how it ended. A signal gives -1.
	exit   int
	reason string
}

// execute runs an attempt to its end. Cancelling ctx asks the child to save its work and stop.
func (r *runner) execute(ctx context.Context, a attempt) attempt {
	// The parent-death signal fires when the thread that started the child ends.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()

	scratch := filepath.Join(r.folder.scratch, a.step.Name)
	defer os.RemoveAll(scratch)
	message, log := filepath.Join(scratch, "message"), r.folder.log(a.step.Name)
	state, err := r.spawn(ctx, a, scratch, message, log)
	if state == nil {
		a.exit, a.reason = -1, fmt.Sprintf("could not start: %v", err)
		return a
	}
	if a.exit = state.ExitCode(); a.exit == 0 {
		return a
	}
	if said, _ := os.ReadFile(message); len(said) > 0 {
		a.reason = string(said)
		return a
	}
	a.reason = fmt.Sprintf("crashed (%s); see %s", state, log)
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signal() == syscall.SIGKILL {
		a.reason = "killed, most likely for lack of memory; lower --parallel, training.batchSize or training.windowTokens"
	}
	return a
}

// spawn gives the state in which the child ended, or nil and the reason why there was no child.
func (r *runner) spawn(ctx context.Context, a attempt, scratch, message, logFile string) (*os.ProcessState, error) {
	step, err := json.Marshal(a.step)
	if err != nil {
		return nil, err
	}
	stepFile := filepath.Join(scratch, "step.json")
	if err := errors.Join(os.MkdirAll(scratch, 0o777), os.WriteFile(stepFile, step, 0o666)); err != nil {
		return nil, err
	}
	self, err := ownProgram(scratch)
	if err != nil {
		return nil, err
	}
	log, err := os.OpenFile(logFile, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return nil, err
	}
	defer log.Close()

	cmd := exec.CommandContext(ctx, self, "step", stepFile,
		"--store", r.results.Store.String(), "--scratch", scratch, "--message", message,
		"--run", r.id, "--attempt", strconv.Itoa(a.number), "--threads", strconv.Itoa(a.place.threads))
	cmd.Env = append(os.Environ(), a.place.environment()...)
	cmd.Env = append(cmd.Env, worker.BusVariable+"="+r.watch.url)
	cmd.Stdout, cmd.Stderr = log, log
	cmd.SysProcAttr = dieWithParent()
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	err = cmd.Run()
	return cmd.ProcessState, err
}
