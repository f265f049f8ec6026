package main

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"strings"
	"time"
	"unicode"

	"github.com/spf13/cobra"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/cluster"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/store"
)

func logsCommand() *cobra.Command {
	var (
		from   storeFlags
		follow bool
	)
	cmd := &cobra.Command{
		Use:   "logs NAME [STEP]",
		Short: "Show the logs of an experiment on a cluster",
		Long: `Logs prints what the attempts at an experiment's steps have logged, oldest first. They are kept in the
store, so they outlive the pods and the Experiment. Without STEP, each line starts with its step's name.`,
		Example:           "  eventsmith logs first train-odee --follow",
		Args:              cobra.RangeArgs(1, 2),
		ValidArgsFunction: from.runAndStepNames,
		RunE: func(cmd *cobra.Command, args []string) error {
			return from.with(cmd.Context(), func(s store.Store, release *cluster.Release) error {
				p := &logPrinter{store: s, release: release, name: args[0], step: strings.Join(args[1:], ""), out: cmd.OutOrStdout(), printed: map[string]int64{}}
				return p.run(cmd.Context(), follow, cmd.ErrOrStderr())
			})
		},
	}
	from.add(cmd)
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "go on until the experiment, or STEP, has ended")
	return cmd
}

type logPrinter struct {
	store      store.Store
	release    *cluster.Release
	name, step string
	out        io.Writer
	// printed holds the bytes that have been shown of each part.
	printed map[string]int64
}

func (p *logPrinter) run(ctx context.Context, follow bool, notes io.Writer) error {
	for first := true; ; first = false {
		// The status comes first: an attempt stores its last lines before it ends.
		status, ended, err := p.status(ctx)
		if err != nil && (first || !cluster.Passing(err)) {
			return err
		}
		ended = ended || !follow
		if err := p.printNew(ctx, ended); err != nil {
			return err
		}
		if len(p.printed) == 0 && p.step != "" && len(status.Steps) > 0 && status.Step(p.step) == nil {
			return fmt.Errorf("%s has no step %s; name one of %s", p.name, p.step, strings.Join(stepNames(status), ", "))
		}
		if ended {
			break
		}
		time.Sleep(time.Second)
	}
	if len(p.printed) == 0 {
		fmt.Fprintln(notes, "There is no log: a step has one once a pod has run it, and a cached step needs no pod.")
	}
	return nil
}

// status gives the experiment's, and whether what is followed has ended.
func (p *logPrinter) status(ctx context.Context) (status v1alpha1.Status, ended bool, err error) {
	var e *v1alpha1.Experiment
	if p.release != nil {
		if e, err = p.release.Experiment(ctx, p.name); err != nil {
			return status, false, err
		}
	}
	if e != nil {
		if status, ended = e.Status, cluster.Settled(e); status.ObservedGeneration < e.Generation {
			return v1alpha1.Status{}, false, nil
		}
	} else {
		run, err := loadRun(ctx, p.store, p.name)
		if err != nil {
			return status, false, err
		}
		if run.Local {
			return status, false, fmt.Errorf("%s was a local run, whose logs are in the folder logs of its --out", p.name)
		}
		status, ended = run.Status, p.release != nil || !run.Working()
	}
	step := status.Step(p.step)
	return status, ended || step != nil && step.State.Final(), nil
}

// printNew leaves a line that is still being written for the next time, unless this is the last.
func (p *logPrinter) printNew(ctx context.Context, last bool) error {
	parts, err := record.StepLogs(ctx, p.store, p.name, p.step)
	if err != nil {
		return err
	}
	for _, part := range parts {
		if part.Size <= p.printed[part.Name] {
			continue
		}
		var text bytes.Buffer
		if _, err := part.CopyTo(ctx, p.store, &text, p.printed[part.Name]); err != nil {
			return err
		}
		for line := range strings.Lines(text.String()) {
			if !last && !strings.HasSuffix(line, "\n") {
				break
			}
			p.printed[part.Name] += int64(len(line))
			if p.step == "" {
				line = part.Step + "  " + line
			}
			if _, err := fmt.Fprintln(p.out, strings.Map(printable, line)); err != nil {
				return err
			}
		}
	}
	return nil
}

// printable drops what a terminal would take for a command. A log may quote the corpus.
func printable(r rune) rune {
	if unicode.IsControl(r) && r != '\t' {
		return -1
	}
	return r
}

func stepNames(status v1alpha1.Status) []string {
	names := make([]string, len(status.Steps))
	for i, step := range status.Steps {
		names[i] = step.Name
	}
	return names
}
