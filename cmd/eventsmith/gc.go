package main

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"eventsmith.dev/eventsmith/experiment/cluster"
	"eventsmith.dev/eventsmith/experiment/gc"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/worker/download"
)

func gcCommand() *cobra.Command {
	var (
		from   storeFlags
		forget []string
		yes    bool
	)
	cmd := &cobra.Command{
		Use:   "gc",
		Short: "Remove from a store what no run needs",
		Long: `Gc shows the results, checkpoints and uploads that no recorded run refers to, and removes them if you
agree. It spares what is under a day old, touches nothing that Eventsmith did not write, and may run
beside experiments. --forget drops a run, and all that only it needs, whatever its age.`,
		Example: "  eventsmith gc\n  eventsmith gc --forget first --yes\n  eventsmith gc --store out/first/store",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := checkStoreFolder(from.location); err != nil {
				return err
			}
			return from.with(cmd.Context(), func(s store.Store, release *cluster.Release) error {
				c := &gc.Collector{Store: s, Forget: forget, Now: time.Now()}
				if release != nil {
					c.Live = release.Resources
				}
				if !wantsJSON(cmd) {
					_, _, err := collect(cmd.Context(), c, yes, cmd.OutOrStdout())
					return err
				}
				survey, removed, err := collect(cmd.Context(), c, yes, cmd.ErrOrStderr())
				if err != nil {
					return err
				}
				return printResult(cmd, map[string][]gcItem{"garbage": listed(survey.Garbage), "young": listed(survey.Young), "removed": listed(removed)})
			})
		},
	}
	from.add(cmd)
	cmd.Flags().StringArrayVar(&forget, "forget", nil, "first drop the run of this `NAME`, its data included (may be repeated)")
	cmd.Flags().BoolVarP(&yes, "yes", "y", false, "remove without asking")
	addJSONFlag(cmd, "what was found and removed")
	completeFlag(cmd, "forget", from.runNames)
	return cmd
}

// gcItem is a gc.Item as --json prints it.
type gcItem struct {
	Name   string `json:"name"`
	Bytes  int64  `json:"bytes"`
	Reason string `json:"reason"`
}

func listed(items []gc.Item) []gcItem {
	list := make([]gcItem, len(items))
	for i, item := range items {
		list[i] = gcItem{item.Name, item.Size(), item.Reason}
	}
	return list
}

// checkStoreFolder catches a path at which gc would truthfully, and uselessly, find nothing.
func checkStoreFolder(location string) error {
	if location == "" || download.IsURL(location) {
		return nil
	}
	if _, err := record.LoadFolder(location); err == nil {
		return fmt.Errorf("%s is a run's folder; its store is %s, unless the run named another", location, filepath.Join(location, "store"))
	}
	_, err := os.Stat(location)
	return err
}

func collect(ctx context.Context, c *gc.Collector, yes bool, out io.Writer) (survey gc.Survey, removed []gc.Item, err error) {
	if survey, err = c.Survey(ctx); err == nil {
		err = printSurvey(out, survey)
	}
	if err != nil || len(survey.Garbage) == 0 {
		return survey, nil, err
	}
	if !yes && !agreed(out, fmt.Sprintf("Remove them from %s? [y/N] ", c.Store)) {
		fmt.Fprintln(out, "Nothing was removed. To remove them without being asked, add --yes.")
		return survey, nil, nil
	}
	// From here on there may be manifests to put back, which a second signal must not cut short either.
	ctx, stop := untilSignal(ctx)
	defer stop()
	removed, err = c.Remove(ctx, survey.Garbage)
	fmt.Fprintf(out, "Removed %s.\n", amount(removed))
	if left := len(survey.Garbage) - len(removed); err == nil && left > 0 {
		fmt.Fprintf(out, "Left %s that a run has come to need, or that had gone already.\n", english.Plural(left, "item", ""))
	}
	if errors.Is(err, context.Canceled) {
		err = codedError{errors.New("interrupted; run the same command again to remove the rest"), exitInterrupted}
	}
	return survey, removed, err
}

func printSurvey(out io.Writer, s gc.Survey) error {
	var t table
	for _, item := range s.Garbage {
		t.row(report.Plain(item.Name), humanize.Bytes(uint64(item.Size())), item.Reason)
	}
	if len(s.Garbage) == 0 {
		t.row("There is nothing to remove.")
	} else {
		fmt.Fprintf(&t, "To remove: %s.\n", amount(s.Garbage))
	}
	if len(s.Young) > 0 {
		fmt.Fprintf(&t, "Spared, as under a day old: %s.\n", amount(s.Young))
	}
	if len(s.Shared) > 0 {
		fmt.Fprintf(&t, "Kept of what is to be forgotten, as other runs need it:\n  %s\n", strings.Join(s.Shared, "\n  "))
	}
	if len(s.Preparing) > 0 {
		fmt.Fprintf(&t, "All data and encoders stay while these runs prepare: %s.\n", report.Plain(strings.Join(s.Preparing, ", ")))
	}
	return printTables(out, t.String())
}

func amount(items []gc.Item) string {
	var bytes int64
	for _, item := range items {
		bytes += item.Size()
	}
	return english.Plural(len(items), "item", "") + ", " + humanize.Bytes(uint64(bytes))
}

// agreed asks, if there is a terminal to answer.
func agreed(out io.Writer, question string) bool {
	if !isTerminal(os.Stdin) {
		return false
	}
	fmt.Fprint(out, question)
	answer, _ := bufio.NewReader(os.Stdin).ReadString('\n')
	answer = strings.TrimSpace(answer)
	return strings.EqualFold(answer, "y") || strings.EqualFold(answer, "yes")
}
