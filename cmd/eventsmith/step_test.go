//go:build linux

package main

import (
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/store"
)

// stuckPod is the first process of a pod whose step waits for a download.
type stuckPod struct {
	*exec.Cmd
	store   store.Store
	message string
	// step is the id of the step's own process.
	step int
}

// startStuckPod returns once the store has the start of the pod's log.
func startStuckPod(t *testing.T, data string) stuckPod {
	t.Helper()
	dir := t.TempDir()
	s, err := store.Open(filepath.Join(dir, "store"))
	if err != nil {
		t.Fatal(err)
	}
	object, err := record.SaveStep(t.Context(), s, "x", plan.Step{Name: "prepare", Key: "prepare/x", Prepare: &plan.Preparation{Data: v1alpha1.Data{Train: data}}})
	if err != nil {
		t.Fatal(err)
	}
	p := stuckPod{store: s, message: filepath.Join(dir, "termination-log")}
	p.Cmd = exec.CommandContext(t.Context(), "eventsmith", "step", object, "--experiment", "x", "--store", s.String(), "--scratch", dir, "--message", p.message)
	if err := p.Start(); err != nil {
		t.Fatal(err)
	}
	started := regexp.MustCompile(`pid=(\d+)\n`)
	for deadline := time.Now().Add(time.Minute); p.step == 0; time.Sleep(20 * time.Millisecond) {
		if match := started.FindStringSubmatch(p.log(t)); match != nil {
			p.step, _ = strconv.Atoi(match[1])
		} else if time.Now().After(deadline) {
			t.Fatal("the store has no log")
		}
	}
	return p
}

func (p stuckPod) log(t *testing.T) string {
	t.Helper()
	var text strings.Builder
	parts, err := record.Logs(t.Context(), p.store, "x")
	if err == nil {
		err = record.CopyParts(t.Context(), p.store, &text, parts)
	}
	if err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestAPodLeavesItsLogHoweverItsStepEnds(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }))
	t.Cleanup(server.Close)
	for name, c := range map[string]struct {
		end         func(stuckPod) error
		exit        int
		log, reason string
	}{
		"evicted":       {func(p stuckPod) error { return p.Process.Signal(syscall.SIGTERM) }, plan.ExitInterrupted, "ERROR stopped", "data.train"},
		"crashed":       {func(p stuckPod) error { return syscall.Kill(p.step, syscall.SIGABRT) }, 2, "goroutine ", "crashed"},
		"out of memory": {func(p stuckPod) error { return syscall.Kill(p.step, syscall.SIGKILL) }, 137, "exit code 137", "killed"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := startStuckPod(t, server.URL+"/train.jsonl?signature=planted")
			if err := c.end(p); err != nil {
				t.Fatal(err)
			}
			if err := p.Wait(); p.ProcessState.ExitCode() != c.exit {
				t.Errorf("ended with %v, want %d", err, c.exit)
			}
			reason, _ := os.ReadFile(p.message)
			if log := p.log(t); !strings.Contains(log, c.log) || !strings.Contains(string(reason), c.reason) || strings.Contains(log+string(reason), "planted") {
				t.Errorf("the reason is %q, and the log\n%s", reason, log)
			}
		})
	}
}
