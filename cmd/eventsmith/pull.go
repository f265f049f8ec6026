package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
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
		Example: "  eventsmith pull first --out out/first",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			ctx, stop := untilSignal(cmd.Context())
			defer stop()
			return from.with(ctx, func(s store.Store, release *cluster.Release) error {
				run, err := finishedRun(ctx, s, release, args[0])
				if err != nil {
					return err
				}
				return pull(ctx, s, run, cmp.Or(out, args[0]), cmd.OutOrStdout(), cmd.ErrOrStderr())
			})
		},
	}
	from.add(cmd)
	cmd.Flags().StringVar(&out, "out", "", "folder for the results (default NAME)")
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
	runs, _ := record.List(ctx, s) // only for advice
	var names []string
	for _, other := range runs[:min(len(runs), 20)] {
		names = append(names, other.Name)
	}
	if names == nil {
		return run, fmt.Errorf("%w, nor any other; check --namespace or --store", err)
	}
	return run, fmt.Errorf("%w; it has runs such as %s", err, strings.Join(names, ", "))
}

func pull(ctx context.Context, s store.Store, run record.Run, dir string, stdout, stderr io.Writer) error {
	fmt.Fprintf(stderr, "pulling %s into %s\n", run.Name, dir)
	result, err := export.Pull(ctx, s, run, dir)
	if ctx.Err() != nil {
		return errors.New("interrupted; pull again to go on from here")
	}
	if err == nil {
		printResult(stdout, result, dir)
	}
	return err
}
