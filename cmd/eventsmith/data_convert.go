package main

import (
	"github.com/spf13/cobra"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
)

func convertCommand(opts *corpus.Options) *cobra.Command {
	return &cobra.Command{
		Use:     "convert PATH",
		Short:   "Write a corpus in the native format to standard output",
		Example: "  eventsmith data convert brat-project/ > train.jsonl",
		Args:    cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			const batchSize = 256 // documents to a write
			batch := make([]event.Document, 0, batchSize)
			source, err := corpus.Scan(args[0], *opts, func(doc event.Document) error {
				if batch = append(batch, doc); len(batch) < batchSize {
					return nil
				}
				full := batch
				batch = batch[:0]
				return corpus.Write(cmd.OutOrStdout(), full)
			})
			if err != nil {
				return err
			}
			if err := corpus.Write(cmd.OutOrStdout(), batch); err != nil {
				return err
			}
			return printTables(cmd.ErrOrStderr(), noteTables(source.Notes)...)
		},
	}
}

