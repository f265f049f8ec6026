package main

import (
	"errors"
	"iter"

	"github.com/spf13/cobra"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/settings"
	"eventsmith.dev/eventsmith/worker"
)

func extractCommand() *cobra.Command {
	var model worker.Model
	cmd := &cobra.Command{
		Use:   "extract --model DIR FILE...",
		Short: "Find the events in texts",
		Long: `Extract writes each document with its events to standard output, as JSON Lines, in input order.
A .txt file is one document; a JSON Lines file has one on each line; a folder gives those of its
files; and - is standard input.`,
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
			return model.Extract(cmd.Context(), textsOf(files), func(docs []event.Document) error {
				return corpus.Write(cmd.OutOrStdout(), docs)
			})
		},
	}
	cmd.Flags().StringVar(&model.Dir, "model", "", "model folder, single or fused")
	cmd.Flags().StringVar(&model.Device, "device", settings.Auto, "auto, cpu or cuda")
	cmd.Flags().StringVar(&model.Precision, "precision", settings.Auto, "auto, fp32 or bf16")
	cmd.Flags().IntVar(&model.Threads, "threads", 0, "threads to use (default all)")
	return cmd
}

// textsOf streams the documents of one file after another.
func textsOf(files []string) iter.Seq2[event.Document, error] {
	return func(yield func(event.Document, error) bool) {
		for _, file := range files {
			for doc, err := range corpus.Texts(file) {
				if !yield(doc, err) {
					return
				}
			}
		}
	}
}
