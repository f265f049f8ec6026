package main

import "github.com/spf13/cobra"

func dataCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "data",
		Short:   "Check, convert and prelabel corpora",
		Example: "  eventsmith data inspect export.json",
		Args:    cobra.NoArgs,
		RunE:    showHelp,
	}
	cmd.AddCommand(inspectCommand(), convertCommand(), prelabelCommand())
	return cmd
}
