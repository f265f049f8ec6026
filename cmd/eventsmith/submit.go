package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"

	"github.com/spf13/cobra"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/cluster"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/worker/progress"
	"eventsmith.dev/eventsmith/worker/upload"
)

type submission struct {
	cluster.Options
	file, out               string
	detach, rerun, leaveHub bool
}

func submitCommand() *cobra.Command {
	var s submission
	cmd := &cobra.Command{
		Use:   "submit FILE",
		Short: "Run an experiment on a cluster",
		Long: `Submit uploads the local data and the encoders of an experiment file, applies it and follows its
progress. It needs nothing but a kubeconfig, and the cluster needs no internet. What the cluster
has already is neither sent nor trained again. Ctrl-C stops the following, and not the experiment.`,
		Example:           "  eventsmith submit experiment.yaml --out out/first",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: only(yamlFile),
		RunE: func(cmd *cobra.Command, args []string) error {
			if s.detach && s.out != "" {
				return usagef("--out waits for the results, and --detach does not; choose one")
			}
			s.file = args[0]
			return interruptible(cmd.Context(), func(ctx context.Context) error { return s.run(ctx, cmd) })
		},
	}
	s.AddFlags(cmd.Flags())
	cmd.Flags().StringVar(&s.out, "out", "", "folder to pull the results into")
	cmd.Flags().BoolVar(&s.detach, "detach", false, "return once the experiment is applied")
	cmd.Flags().BoolVar(&s.rerun, "rerun", false, "prepare again even if nothing has changed, and redo what the store has lost")
	cmd.Flags().BoolVar(&s.leaveHub, "hub-in-cluster", false, "leave hub encoders for the cluster to download")
	addJSONFlag(cmd, "the report, or with --detach the name and namespace,")
	return cmd
}

func (s submission) run(ctx context.Context, cmd *cobra.Command) error {
	e, err := v1alpha1.Load(s.file)
	if err != nil {
		return err
	}
	if s.Namespace = cmp.Or(s.Namespace, e.Namespace); e.Namespace != "" && e.Namespace != s.Namespace {
		return fmt.Errorf("%s names the namespace %s, and --namespace %s; remove one", s.file, e.Namespace, s.Namespace)
	}
	release, results, err := openRelease(ctx, s.Options)
	if err != nil {
		return err
	}
	defer release.Close()
	if e, err = s.carryOut(ctx, release, results, e, cmd.ErrOrStderr()); err != nil {
		return err
	}
	if s.detach || e.Status.Phase == v1alpha1.Suspended {
		return printResult(cmd, map[string]string{"name": e.Name, "namespace": release.Namespace},
			fmt.Sprintf("%s is applied. To watch it: kubectl get experiment %s -n %s --watch\n", e.Name, e.Name, release.Namespace))
	}
	if cluster.Refused(e) {
		return fmt.Errorf("%s: %s", s.file, e.Status.Message)
	}
	var failure error
	if e.Status.Phase != v1alpha1.Complete {
		failure = fmt.Errorf("%s\nFor the logs: eventsmith logs %s -n %s", e.Status.Message, e.Name, release.Namespace)
	}
	if e.Status.Phase == v1alpha1.Failed {
		return failure
	}
	return errors.Join(s.conclude(ctx, cmd, results, e), failure)
}

// carryOut uploads, applies and follows.
func (s submission) carryOut(ctx context.Context, release *cluster.Release, results store.Store, e *v1alpha1.Experiment, stderr io.Writer) (*v1alpha1.Experiment, error) {
	display := progress.New(stderr)
	defer display.Close()
	defer progress.LogTo(display)()
	elsewhere, err := upload.Uploader{Store: results, Dir: filepath.Dir(s.file), LeaveHub: s.leaveHub, Show: display.Show}.Inputs(ctx, e)
	if ctx.Err() != nil {
		return nil, errors.New("interrupted before anything was applied; submit again to go on from here")
	}
	if err != nil {
		return nil, err
	}
	// Only the prepare step can tell whether what lies elsewhere has changed.
	e, changed, err := release.Apply(ctx, e, func(phase v1alpha1.Phase) bool {
		return s.rerun || phase.Finished() && (elsewhere || phase != v1alpha1.Complete)
	})
	if err != nil {
		return nil, fmt.Errorf("apply %s: %w", s.file, err)
	}
	if !changed {
		fmt.Fprintf(display, "%s is unchanged\n", e.Name)
	}
	if s.detach {
		return e, nil
	}
	if e, err = release.Follow(ctx, e, display.Show, display); ctx.Err() != nil {
		return nil, fmt.Errorf("%s goes on in the cluster; submit again to follow it, or stop it with kubectl delete experiment %[1]s -n %s", e.Name, release.Namespace)
	}
	if errors.Is(err, cluster.ErrDeleted) {
		if run, unread := record.LoadRevised(ctx, results, e.Name, string(e.UID)); unread == nil && run.Status.Phase.Finished() {
			e.Status, err = run.Status, nil
		}
	}
	return e, err
}

// conclude shows the closing table, and pulls the results if asked to.
func (s submission) conclude(ctx context.Context, cmd *cobra.Command, results store.Store, e *v1alpha1.Experiment) error {
	run, err := record.LoadRevised(ctx, results, e.Name, string(e.UID))
	if err != nil {
		return err
	}
	if s.out != "" {
		return pull(ctx, cmd, results, run, s.out)
	}
	scored, err := record.Report(ctx, results, run)
	if err != nil {
		return err
	}
	return printReport(cmd, scored, fmt.Sprintf("To fetch the report, models and predictions: eventsmith pull %s -n %s --out DIR\n", e.Name, e.Namespace))
}
