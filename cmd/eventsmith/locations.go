package main

import (
	"context"
	"errors"
	"iter"
	"os"
	"os/signal"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"eventsmith.dev/eventsmith/experiment/redact"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/worker/download"
)

// addTextFlags adds the flags that say how to read texts.
func addTextFlags(flags *pflag.FlagSet, opts *corpus.Options) {
	flags.StringVar(&opts.Format, "format", "",
		"one of "+strings.Join(corpus.Formats, ", ")+" (default: recognised from the content)")
	flags.StringVar(&opts.TextField, "text-field", "", "the field that holds the text (default: the format's own)")
	flags.StringVar(&opts.Encoding, "encoding", "", "the files' encoding, such as gbk or windows-1252 (default utf-8)")
}

// addUnlabelledFlags adds the flags that say how to read texts that need no labels, and so have more formats.
func addUnlabelledFlags(cmd *cobra.Command, opts *corpus.Options) {
	flags := cmd.Flags()
	addTextFlags(flags, opts)
	flags.Lookup("format").Usage = "csv, lines (a document on each), text (one document) or a corpus format (default: recognised)"
	flags.Lookup("text-field").Usage = `the field or column that holds the text (default "text", or the format's own)`
	completeFlag(cmd, "format", textFormats())
}

// addCorpusFlags adds the flags that say how to read annotated texts.
func addCorpusFlags(flags *pflag.FlagSet, opts *corpus.Options) {
	addTextFlags(flags, opts)
	flags.BoolVar(&opts.SkipFaulty, "skip-faulty", false, "leave out and count faulty documents instead of stopping")
}

func addGroupFlag(flags *pflag.FlagSet, opts *corpus.Options) {
	flags.StringVar(&opts.GroupBy, "group-by", "",
		"the field, or (regular expression) on the id, that keeps documents together in a cut")
}

// withLocation calls use with a local path for a location, and with opts naming the location. A
// download lasts only for that call.
func withLocation(ctx context.Context, location string, opts corpus.Options, use func(string, corpus.Options) error) (err error) {
	if location == corpus.Stdin {
		return use(location, opts)
	}
	// Without this, a reader that leaves early, as head does, would end the program before its copies
	// of the corpus are removed.
	brokenPipe := make(chan os.Signal, 1)
	signal.Notify(brokenPipe, syscall.SIGPIPE)
	defer signal.Stop(brokenPipe)
	var dir string
	if download.IsURL(location) {
		if dir, err = os.MkdirTemp("", "eventsmith-"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
		opts.Name = redact.URL(location)
	}
	path, err := download.Data(ctx, location, dir, nil)
	if err != nil {
		return err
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

// textsAt streams the documents of one location after another.
func textsAt(ctx context.Context, locations []string, opts corpus.Options) iter.Seq2[event.Document, error] {
	return func(yield func(event.Document, error) bool) {
		more := true
		for _, location := range locations {
			err := withLocation(ctx, location, opts, func(path string, opts corpus.Options) error {
				corpus.Texts(path, opts)(func(doc event.Document, err error) bool {
					more = yield(doc, err)
					return more
				})
				return nil
			})
			if !more || err != nil && !yield(event.Document{}, err) {
				return
			}
		}
	}
}
