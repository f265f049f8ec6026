package main

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/worker/local"
)

func runCommand() *cobra.Command {
	var o local.Options
	var watcher runDashboard
	cmd := &cobra.Command{
		Use:   "run FILE --out DIR",
		Short: "Run an experiment on this machine",
		Long: `Run trains the models of an experiment file, fuses them, and leaves a report, the models and their
predictions in DIR. Finished steps are reused, so run it again to resume, or after editing the file.`,
		Example: "  eventsmith run experiment.yaml --out out/first",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if o.Out == "" {
				return errors.New("name a folder for the results with --out")
			}
			if o.Parallel < 0 {
				return errors.New("--parallel must not be negative")
			}
			o.File = args[0]
			return watcher.around(cmd, &o, func() error {
				_, err := runExperiment(cmd, o)
				return err
			})
		},
	}
	cmd.Flags().StringVar(&o.Out, "out", "", "folder for the results")
	cmd.Flags().StringVar(&o.Store, "store", "", "folder or s3://bucket/prefix that keeps finished steps and checkpoints (default DIR/store)")
	cmd.Flags().IntVar(&o.Parallel, "parallel", 0, "trainers at once on the CPU, or on each GPU (default: by the models and the cores)")
	watcher.addFlag(cmd)
	return cmd
}

// runExperiment shows progress on standard error and the closing table on standard output.
func runExperiment(cmd *cobra.Command, o local.Options) (*report.Report, error) {
	ctx, stop := untilSignal(cmd.Context())
	defer stop()
	// A second signal ends the run at once, and its steps with it.
	context.AfterFunc(ctx, stop)

	o.Progress = cmd.ErrOrStderr()
	result, err := local.Run(ctx, o)
	if result != nil {
		printResult(cmd.OutOrStdout(), result, o.Out)
	}
	return result, err
}

func printResult(w io.Writer, result *report.Report, dir string) {
	fmt.Fprintf(w, "\n%s\nThe report, models and predictions are in %s.\nTo browse them: eventsmith dashboard %[2]s\n", result.Table(), dir)
}
