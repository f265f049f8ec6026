package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/report"
)

func dataCommand() *cobra.Command {
	var opts corpus.Options
	cmd := &cobra.Command{
		Use:     "data",
		Short:   "Check, convert and prelabel corpora",
		Example: "  eventsmith data inspect export.json",
		Args:    cobra.NoArgs,
		RunE:    showHelp,
	}
	flags := cmd.PersistentFlags()
	addCorpusFlags(flags, &opts)
	addGroupFlag(flags, &opts)
	cmd.AddCommand(inspectCommand(&opts), convertCommand(&opts), prelabelCommand(&opts))
	return cmd
}

// noteTables gives one table, or none if there are no notes.
func noteTables(notes []corpus.Note) []string {
	return notesUnder("Left out or changed in reading", notes)
}

func notesUnder(heading string, notes []corpus.Note) []string {
	var rows table
	for _, note := range notes {
		rows.row(fmt.Sprint(note.Count), report.Plain(fmt.Sprintf("%s (first: %s)", note.What, note.First)))
	}
	return headed("Count\t"+heading+"\n", rows.String())
}
