package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/worker/download"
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
	addReaderFlags(cmd, &opts)
	cmd.AddCommand(inspectCommand(&opts), convertCommand(&opts), prelabelCommand(&opts))
	return cmd
}

// addReaderFlags gives a command, and those below it, the flags that say how to read a corpus.
func addReaderFlags(cmd *cobra.Command, opts *corpus.Options) {
	flags := cmd.PersistentFlags()
	flags.StringVar(&opts.Format, "format", "",
		"one of "+strings.Join(corpus.Formats, ", ")+" (default: recognised from the content)")
	flags.StringVar(&opts.GroupBy, "group-by", "",
		"the field, or (regular expression) on the id, that keeps documents together in a cut")
	flags.StringVar(&opts.TextField, "text-field", "", "the field that holds the text (default: the format's own)")
	flags.StringVar(&opts.Encoding, "encoding", "", "the files' encoding, such as gbk or windows-1252 (default utf-8)")
	flags.BoolVar(&opts.SkipFaulty, "skip-faulty", false, "leave out and count faulty documents instead of stopping")
}

// withLocation calls use with a local path for a location, and with opts naming the location. A
// download lasts only for that call.
func withLocation(ctx context.Context, location string, opts corpus.Options, use func(string, corpus.Options) error) (err error) {
	if location == corpus.Stdin {
		return use(location, opts)
	}
	dir, err := os.MkdirTemp("", "eventsmith-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	path, err := download.Data(ctx, location, dir, nil)
	if err != nil {
		return err
	}
	if strings.HasPrefix(path, dir) {
		opts.Name = download.Redact(location)
	}
	return use(path, opts)
}

// loadCorpus is corpus.Load for any location.
func loadCorpus(ctx context.Context, location string, opts corpus.Options) (docs []event.Document, source corpus.Source, err error) {
	err = withLocation(ctx, location, opts, func(path string, opts corpus.Options) error {
		docs, source, err = corpus.Load(path, opts)
		return err
	})
	return docs, source, err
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
