package main

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/redact"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/worker"
	"eventsmith.dev/eventsmith/worker/child"
	"eventsmith.dev/eventsmith/worker/progress"
)

// stepCommand is what an engine starts for each attempt at a step. Its exit code is for plan.Retry.
func stepCommand() *cobra.Command {
	var (
		p                       child.Process
		experiment, messageFile string
	)
	cmd := &cobra.Command{
		Use:   "step FILE --store LOCATION",
		Short: "Carry out one step of a plan, given as JSON",
		Long: `With --experiment, as in a pod, FILE is an object in the store, the log is stored there as it is
written, and the reason for a failure holds no credential and no text of the corpus.`,
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		Run: func(cmd *cobra.Command, args []string) {
			ctx, stop := untilSignal(cmd.Context())
			defer stop()
			defer progress.LogTo(os.Stderr)()
			var ending child.Ending
			if experiment != "" {
				ending = p.InPod(ctx, experiment, args[0], os.Stderr)
			} else if err := doStep(ctx, p, args[0]); err != nil {
				slog.Error("stopped", "error", err)
				ending = child.Ending{Exit: worker.ExitCode(err), Reason: redact.Credentials(err.Error())}
			}
			if ending.Exit != 0 {
				exitStep(ending, messageFile)
			}
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&experiment, "experiment", "", "the name under which the log is stored")
	flags.StringVar(&p.Store, "store", "", "folder or s3://bucket/prefix")
	flags.StringVar(&p.Scratch, "scratch", "", "folder for work in progress")
	flags.StringVar(&messageFile, "message", "", "file that gets the reason for a failure")
	flags.StringVar(&p.Run, "run", "", "the run's name on the bus, whose URL is in "+bus.URLVariable)
	flags.IntVar(&p.Attempt, "attempt", 1, "the attempt's number")
	flags.IntVar(&p.Threads, "threads", 0, "threads to use (default all)")
	return cmd
}

func exitStep(ending child.Ending, messageFile string) {
	if messageFile != "" {
		_ = os.WriteFile(messageFile, []byte(ending.Reason), 0o666) // the log has it too
	}
	os.Exit(ending.Exit)
}

func doStep(ctx context.Context, p child.Process, file string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var step plan.Step
	if err := json.Unmarshal(text, &step); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	w := worker.Worker{Threads: p.Threads, Run: p.Run, Attempt: p.Attempt, Scratch: p.Scratch}
	if w.Store, err = store.Open(p.Store); err != nil {
		return err
	}
	w.Bus = bus.NewPublisher(os.Getenv(bus.URLVariable))
	slog.Info("started", "step", step.Name, "key", step.Key, "attempt", w.Attempt, "threads", w.Threads, "pid", os.Getpid())
	err = w.Do(ctx, step)
	if lost := w.Bus.Close(); lost != nil {
		slog.Warn("progress was lost", "error", lost)
	}
	if err == nil {
		slog.Info("committed")
	}
	return err
}
