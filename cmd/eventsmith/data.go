package main

import (
	"github.com/spf13/cobra"

	"eventsmith.dev/eventsmith/trainer/corpus"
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
