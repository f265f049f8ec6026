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
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/worker"
)

// stepCommand is what an engine starts for each attempt at a step. Its exit code is for plan.Retry.
func stepCommand() *cobra.Command {
	var w worker.Worker
	var location, messageFile string
	cmd := &cobra.Command{
		Use:    "step FILE --store LOCATION",
		Short:  "Carry out one step of a plan, given as JSON",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		Run: func(cmd *cobra.Command, args []string) {
			ctx, stop := untilSignal(cmd.Context())
			err := doStep(ctx, w, args[0], location)
			if err == nil {
				stop()
				return
			}
			slog.Error("stopped", "error", err)
			if messageFile != "" {
				_ = os.WriteFile(messageFile, []byte(err.Error()), 0o666) // the log has it too
			}
			os.Exit(worker.ExitCode(err))
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&location, "store", "", "folder or s3://bucket/prefix")
	flags.StringVar(&w.Scratch, "scratch", "", "folder for work in progress")
	flags.StringVar(&messageFile, "message", "", "file that gets the reason for a failure")
	flags.StringVar(&w.Run, "run", "", "the run's name on the bus, whose URL is in "+worker.BusVariable)
	flags.IntVar(&w.Attempt, "attempt", 1, "the attempt's number")
	flags.IntVar(&w.Threads, "threads", 0, "threads to use (default all)")
	return cmd
}

func doStep(ctx context.Context, w worker.Worker, file, location string) error {
	text, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	var step plan.Step
	if err := json.Unmarshal(text, &step); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	if w.Store, err = store.Open(location); err != nil {
		return err
	}
	w.Bus = bus.NewPublisher(os.Getenv(worker.BusVariable))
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
