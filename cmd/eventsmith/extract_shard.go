package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"eventsmith.dev/eventsmith"
	"eventsmith.dev/eventsmith/experiment/redact"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/worker"
	"eventsmith.dev/eventsmith/worker/bulk"
	"eventsmith.dev/eventsmith/worker/child"
)

// indexVariable is how an Indexed Job tells a pod its number.
const indexVariable = "JOB_COMPLETION_INDEX"

// shardCommand is what the pods of an Extraction run. Its exit codes are those of a step.
func shardCommand() *cobra.Command {
	var (
		w                     bulk.Worker
		location, messageFile string
	)
	cmd := &cobra.Command{Use: "shard", Short: "Carry out a part of an Extraction", Hidden: true}
	flags := cmd.PersistentFlags()
	flags.StringVar(&location, "store", "", "folder or s3://bucket/prefix")
	flags.StringVar(&w.Output, "output", "", "prefix in the store, or s3://bucket/prefix")
	flags.StringVar(&w.Scratch, "scratch", "", "folder for work in progress")
	flags.StringVar(&messageFile, "message", "", "file that gets the reason for a failure")

	inPod := func(work func(context.Context) error) func(*cobra.Command, []string) {
		return func(cmd *cobra.Command, _ []string) {
			logAsService(cmd)
			ctx, stop := untilSignal(cmd.Context())
			var err error
			if w.Store, err = store.Open(location); err == nil {
				err = work(ctx)
			}
			if err == nil {
				stop()
				return
			}
			err = errors.Join(err, ctx.Err())
			slog.Error("stopped", "error", err)
			exitStep(child.Ending{Exit: worker.ExitCode(err), Reason: redact.Status(err.Error())}, messageFile)
		}
	}
	cmd.AddCommand(shardPlanCommand(&w, inPod), shardRunCommand(&w, inPod))
	return cmd
}

type podRunner func(work func(context.Context) error) func(*cobra.Command, []string)

func shardPlanCommand(w *bulk.Worker, inPod podRunner) *cobra.Command {
	var r bulk.Request
	cmd := &cobra.Command{
		Use: "plan", Short: "Cut the input into shards", Args: cobra.NoArgs,
		Run: inPod(func(ctx context.Context) error { return w.Plan(ctx, r) }),
	}
	flags := cmd.Flags()
	addTextFlags(flags, &r.Reading)
	flags.StringVar(&r.Model, "model", "", modelUsage)
	flags.StringVar(&r.Input, "input", "", "prefix, object or glob, in the store or on s3://")
	flags.IntVar(&r.Parallelism, "parallelism", 1, "how many pods will run at once")
	flags.StringVar(&r.Precision, "precision", "", precisionUsage)
	flags.Float32Var(&r.MinConfidence, "min-confidence", 0, confidenceUsage)
	return cmd
}

func shardRunCommand(w *bulk.Worker, inPod podRunner) *cobra.Command {
	var (
		digest, index string
		o             eventsmith.Options
	)
	cmd := &cobra.Command{
		Use: "run", Short: "Extract from one shard", Args: cobra.NoArgs,
		Run: inPod(func(ctx context.Context) error {
			number, err := strconv.Atoi(index)
			if err != nil {
				return fmt.Errorf("give the shard's number with --index or in %s", indexVariable)
			}
			return w.Run(ctx, digest, number, o)
		}),
	}
	cmd.Flags().StringVar(&digest, "plan", "", "the plan's digest")
	cmd.Flags().StringVar(&index, "index", os.Getenv(indexVariable), "the shard's number, from 0")
	addMachineFlags(cmd.Flags(), &o)
	return cmd
}
