package main

import (
	"errors"

	"github.com/spf13/cobra"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/settings"
	"eventsmith.dev/eventsmith/worker"
)

func extractCommand() *cobra.Command {
	var (
		model worker.Model
		opts  corpus.Options
	)
	cmd := &cobra.Command{
		Use:   "extract --model DIR FILE...",
		Short: "Find the events in texts",
		Long: `Extract writes each document with its events to standard output, as JSON Lines, in input order.
A .txt file is one document; a JSON Lines file has one on each line; a folder, glob or archive
gives those of its files; and - is standard input. They may lie on s3:// or https://.`,
		Example: "  eventsmith extract --model out/first/models/ensemble report.txt more.jsonl",
		RunE: func(cmd *cobra.Command, files []string) error {
			if model.Dir == "" {
				return errors.New("name a model folder with --model, such as DIR/models/odee from a run")
			}
			if len(files) == 0 {
				return errors.New("name the files to read, or - for standard input")
			}
			if model.Threads < 0 {
				return errors.New("--threads must not be negative")
			}
			return model.Extract(cmd.Context(), textsAt(cmd.Context(), files, opts), func(docs []event.Document) error {
				return corpus.Write(cmd.OutOrStdout(), docs)
			})
		},
	}
	addTextFlags(cmd.Flags(), &opts)
	cmd.Flags().StringVar(&model.Dir, "model", "", "model folder, single or fused")
	cmd.Flags().StringVar(&model.Device, "device", settings.Auto, "auto, cpu or cuda")
	cmd.Flags().StringVar(&model.Precision, "precision", settings.Auto, "auto, fp32 or bf16")
	cmd.Flags().IntVar(&model.Threads, "threads", 0, "threads to use (default all)")
	return cmd
}
