package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"eventsmith.dev/eventsmith/trainer/corpus"
)

// inspection is what `data inspect --json` prints.
type inspection struct {
	corpus.Summary
	corpus.Source
}

func inspectCommand(opts *corpus.Options) *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:     "inspect PATH",
		Short:   "Check a corpus and count its events",
		Example: "  eventsmith data inspect train.jsonl\n  eventsmith data inspect brat-project/ --json",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			docs, source, err := loadCorpus(cmd.Context(), args[0], *opts)
			if err != nil {
				return err
			}
			found := inspection{corpus.Inspect(docs), source}
			if asJSON {
				return printJSON(cmd.OutOrStdout(), found)
			}
			return printTables(cmd.OutOrStdout(), inspectionTables(found)...)
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "print JSON instead of tables")
	return cmd
}

func inspectionTables(found inspection) []string {
	var totals strings.Builder
	row := func(name, format string, args ...any) { fmt.Fprintf(&totals, name+"\t"+format+"\n", args...) }
	share := func(name string, s corpus.Share) { row("  "+name, "%d (%.1f%%)", s.Count, s.Percent) }
	row("Format", "%s", strings.Join(found.Formats, ", "))
	row("Documents", "%d", found.Documents)
	share("without events", found.WithoutEvents)
	share("repeating a text", found.RepeatedTexts)
	share("repeating an id", found.RepeatedIDs)
	if found.Groups > 0 {
		row("Groups", "%d", found.Groups)
	}
	lengths := found.Characters
	row("Characters", "min %d, median %d, 95%% %d, max %d", lengths.Min, lengths.Median, lengths.P95, lengths.Max)
	row("Events", "%d", found.Events)
	share("overlapping", found.Overlapping)
	share("nested", found.Nested)
	share("sharing type and trigger", found.SameTypeAndTrigger)
	share("without a trigger", found.WithoutTrigger)
	share("without arguments", found.WithoutArguments)
	row("Arguments", "%d", found.Arguments)
	if len(found.Attributes) > 0 {
		row("Attributes", "%s", listCounts(found.Attributes))
	}
	for _, labels := range found.LookAlikes {
		row("Labels that look alike", "%q", labels)
	}

	var types strings.Builder
	types.WriteString("Events\tType: arguments by role\n")
	for _, t := range found.Types {
		fmt.Fprintf(&types, "%d\t%s: %s\n", t.Events, t.Name, listCounts(t.Roles))
	}
	return append([]string{totals.String(), types.String()}, noteTables(found.Notes)...)
}

func listCounts(counts map[string]int) string {
	if len(counts) == 0 {
		return "none"
	}
	var items []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		items = append(items, fmt.Sprintf("%s %d", name, counts[name]))
	}
	return strings.Join(items, ", ")
}
