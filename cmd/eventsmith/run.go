package main

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/worker/local"
)

func runCommand() *cobra.Command {
	var (
		o       local.Options
		watcher runDashboard
		dry     bool
	)
	cmd := &cobra.Command{
		Use:   "run FILE --out DIR",
		Short: "Run an experiment on this machine",
		Long: `Run trains the models of an experiment file, fuses them, and leaves a report, the models and their
predictions in DIR. Finished steps are reused, so run it again to resume, or after editing the file.`,
		Example:           "  eventsmith run experiment.yaml --out out/first\n  eventsmith run experiment.yaml --out out/first --dry-run",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: only(yamlFile),
		RunE: func(cmd *cobra.Command, args []string) error {
			o.File = args[0]
			switch {
			case o.Parallel < 0:
				return usagef("--parallel must not be negative")
			case dry:
				return dryRun(cmd, o)
			case o.Out == "":
				return usagef("name a folder for the results with --out")
			}
			return watcher.around(cmd, &o, func() error {
				_, err := runExperiment(cmd, o)
				return err
			})
		},
	}
	cmd.Flags().StringVar(&o.Out, "out", "", "folder for the results")
	cmd.Flags().StringVar(&o.Store, "store", "", "folder or s3://bucket/prefix that keeps finished steps and checkpoints (default DIR/store)")
	cmd.Flags().IntVar(&o.Parallel, "parallel", 0, "trainers at once on the CPU, or on each GPU (default: by the models and the cores)")
	cmd.Flags().BoolVar(&dry, "dry-run", false, "read the data and encoders, list the steps and which are cached, and change neither DIR nor the store")
	addJSONFlag(cmd, "the report, or the steps of a dry run,")
	watcher.addFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("dry-run", "dashboard")
	return cmd
}

// runExperiment shows progress on standard error and the closing table on standard output.
func runExperiment(cmd *cobra.Command, o local.Options) (result *report.Report, err error) {
	o.Progress = cmd.ErrOrStderr()
	err = interruptible(cmd.Context(), func(ctx context.Context) error {
		result, err = local.Run(ctx, o)
		return err
	})
	if result != nil {
		err = errors.Join(err, printReport(cmd, result, resultsIn(o.Out)))
	}
	return result, err
}

// printReport prints the closing table, and then what to do next.
func printReport(cmd *cobra.Command, result *report.Report, next string) error {
	return printResult(cmd, result, "", result.Table(), next)
}

func resultsIn(dir string) string {
	return fmt.Sprintf("The report, models and predictions are in %s.\nTo browse them: eventsmith dashboard %[1]s\n", dir)
}
