package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"eventsmith.dev/eventsmith/trainer/corpus"
)

func dataCommand() *cobra.Command {
	var opts corpus.Options
	cmd := &cobra.Command{
		Use:   "data",
		Short: "Check and convert annotated corpora",
		// Cobra checks the arguments only of a command that can run.
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	flags := cmd.PersistentFlags()
	addCorpusFlags(flags, &opts)
	flags.StringVar(&opts.GroupBy, "group-by", "",
		"the field, or (regular expression) on the id, that keeps documents together in a cut")
	cmd.AddCommand(inspectCommand(&opts), convertCommand(&opts), prelabelCommand(&opts))
	return cmd
}

// noteTables gives one table, or none if there are no notes.
func noteTables(notes []corpus.Note) []string {
	return notesUnder("Left out or changed in reading", notes)
}

func notesUnder(heading string, notes []corpus.Note) []string {
	if len(notes) == 0 {
		return nil
	}
	var table strings.Builder
	table.WriteString("Count\t" + heading + "\n")
	for _, note := range notes {
		fmt.Fprintf(&table, "%d\t%s (first: %s)\n", note.Count, note.What, note.First)
	}
	return []string{table.String()}
}
