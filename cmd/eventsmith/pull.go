package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"strings"

	"github.com/spf13/cobra"

	"eventsmith.dev/eventsmith/experiment/cluster"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/worker/export"
)

func pullCommand() *cobra.Command {
	var (
		from storeFlags
		out  string
	)
	cmd := &cobra.Command{
		Use:   "pull NAME [--out DIR]",
		Short: "Fetch an experiment's results from a cluster",
		Long: `Pull leaves the folder that a local run would: the report, models, predictions and logs. It works
after the Experiment has been deleted too, and fetches only what DIR lacks.`,
		Example:           "  eventsmith pull first --out out/first",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: only(from.runNames),
		RunE: func(cmd *cobra.Command, args []string) error {
			return interruptible(cmd.Context(), func(ctx context.Context) error {
				return from.with(ctx, func(s store.Store, release *cluster.Release) error {
					run, err := finishedRun(ctx, s, release, args[0])
					if err != nil {
						return err
					}
					return pull(ctx, cmd, s, run, cmp.Or(out, args[0]))
				})
			})
		},
	}
	from.add(cmd)
	cmd.Flags().StringVar(&out, "out", "", "folder for the results (default NAME)")
	addJSONFlag(cmd, "the report")
	return cmd
}

// finishedRun gives the last run of a name, unless its Experiment has yet to carry out its spec: those
// results would pass for the new ones.
func finishedRun(ctx context.Context, s store.Store, release *cluster.Release, name string) (record.Run, error) {
	if release == nil {
		return loadRun(ctx, s, name)
	}
	switch e, err := release.Experiment(ctx, name); {
	case err != nil:
		return record.Run{}, err
	case e == nil:
		return loadRun(ctx, s, name)
	case !cluster.Settled(e):
		return record.Run{}, fmt.Errorf("%s has not finished; wait for it: kubectl wait experiment/%[1]s -n %s --for=condition=Complete --timeout=-1s", name, release.Namespace)
	case cluster.Refused(e):
		return record.Run{}, fmt.Errorf("%s was refused: %s", name, e.Status.Message)
	default:
		return record.LoadRevised(ctx, s, name, string(e.UID))
	}
}

// loadRun is record.Load with the names that would do in its error.
func loadRun(ctx context.Context, s store.Store, name string) (record.Run, error) {
	run, err := record.Load(ctx, s, name)
	if !errors.Is(err, fs.ErrNotExist) {
		return run, err
	}
	names := recordedNames(ctx, s)
	if names == nil {
		return run, fmt.Errorf("%w, nor any other; check --namespace or --store", err)
	}
	return run, fmt.Errorf("%w; it has runs such as %s", err, strings.Join(names[:min(len(names), 20)], ", "))
}

// recordedNames is only for advice, so it gives none if the store fails.
func recordedNames(ctx context.Context, s store.Store) (names []string) {
	runs, _ := record.List(ctx, s)
	for _, run := range runs {
		names = append(names, run.Name)
	}
	return names
}

func pull(ctx context.Context, cmd *cobra.Command, s store.Store, run record.Run, dir string) error {
	cmd.PrintErrf("pulling %s into %s\n", run.Name, dir)
	result, err := export.Pull(ctx, s, run, dir)
	if ctx.Err() != nil {
		return errors.New("interrupted; pull again to go on from here")
	}
	if err != nil {
		return err
	}
	return printReport(cmd, result, resultsIn(dir))
}
