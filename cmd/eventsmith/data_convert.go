package main

import (
	"io"
	"runtime/debug"

	"github.com/spf13/cobra"

	"eventsmith.dev/eventsmith/trainer/corpus"
)

const outputFormats = "native, brat, labelstudio, csv-arguments or csv-events"

const convertGCPercent = 400

func convertCommand() *cobra.Command {
	var (
		opts    corpus.Options
		to, dir string
	)
	cmd := &cobra.Command{
		Use:   "convert PATH",
		Short: "Write a corpus in another format",
		Long: "Write a corpus in another format, to standard output or, for brat, to a folder.\n" +
			"What was left out or changed is counted on standard error.",
		Example: "  eventsmith data convert export.zip > train.jsonl\n" +
			"  eventsmith data convert train.jsonl --to brat --dir brat-project\n" +
			"  eventsmith data convert predictions.jsonl --to csv-events > events.csv",
		Args:              cobra.ExactArgs(1),
		ValidArgsFunction: only(anyFile),
		RunE: func(cmd *cobra.Command, args []string) error {
			// Little stays alive, so at the default the collector would run every few megabytes.
			debug.SetGCPercent(convertGCPercent)
			return withLocation(cmd.Context(), args[0], opts, func(path string, opts corpus.Options) error {
				out, err := newWriter(to, dir, cmd.OutOrStdout())
				if err != nil {
					return err
				}
				source, err := corpus.Scan(path, opts, out.Write)
				if err != nil {
					return err // without closing, so that half an output does not look whole
				}
				if err := out.Close(); err != nil {
					return err
				}
				for _, dispute := range source.Disputes {
					cmd.PrintErrln(dispute)
				}
				return printTables(cmd.ErrOrStderr(), leftOut(source.Notes, out)...)
			})
		},
	}
	addCorpusFlags(cmd.Flags(), &opts)
	addGroupFlag(cmd.Flags(), &opts)
	cmd.Flags().StringVar(&to, "to", "native", outputFormats)
	cmd.Flags().StringVar(&dir, "dir", "", "a new or empty folder for --to brat")
	completeFlag(cmd, "to", oneOf("native", "brat", "labelstudio", "csv-arguments", "csv-events"))
	return cmd
}

func newWriter(format, dir string, out io.Writer) (corpus.Writer, error) {
	if (format == "brat") != (dir != "") {
		return nil, usagef("--to brat and --dir go together; the other formats go to standard output")
	}
	switch format {
	case "native", "jsonl":
		return corpus.NewNativeWriter(out), nil
	case "brat":
		return corpus.NewBratWriter(dir)
	case "labelstudio":
		return corpus.NewLabelStudioWriter(out, corpus.LabelStudioOptions{}), nil
	case "csv-arguments", "csv":
		return corpus.NewArgumentCSVWriter(out), nil
	case "csv-events":
		return corpus.NewEventCSVWriter(out)
	}
	return nil, usagef("cannot write %q; --to takes %s", format, outputFormats)
}
