package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"eventsmith.dev/eventsmith"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/worker/view"
)

const extractFormats = "jsonl, csv (a row for each argument), csv-events, brat, text or html"

// extraction is the command's flags.
type extraction struct {
	model            modelFlags
	reading          corpus.Options
	to, dir          string
	keepGoing, quiet bool
}

func extractCommand() *cobra.Command {
	var e extraction
	cmd := &cobra.Command{
		Use:   "extract --model MODEL FILE...",
		Short: "Find the events in texts",
		Long: `Extract writes each document with its events to standard output, in input order.
A .txt file is one document; a JSON Lines file has one on each line, and a CSV file one in each row; a
folder, glob or archive gives those of its files. They may lie on s3:// or https://. Ids and other fields
are carried through. - is standard input, where each record, or each line that is typed, is answered at once.`,
		Example: `  eventsmith extract --model out/first/models/ensemble report.txt more.jsonl
  eventsmith extract --model out/first --text-field body --to csv news.csv > events.csv
  eventsmith extract --model experiment:fewfc/odee --min-confidence 0.9 --to html reports/ > events.html
  eventsmith extract --model out/first --to text -`,
		ValidArgsFunction: anyFile,
		RunE:              e.run,
	}
	flags := cmd.Flags()
	e.model.add(flags)
	addUnlabelledFlags(cmd, &e.reading)
	flags.StringVar(&e.to, "to", "jsonl", extractFormats)
	flags.StringVar(&e.dir, "dir", "", "a new or empty folder for --to brat")
	flags.BoolVar(&e.keepGoing, "keep-going", false, "report a faulty record or file and go on; the exit code is still 1")
	flags.BoolVarP(&e.quiet, "quiet", "q", false, "show no progress")
	completeFlag(cmd, "to", oneOf("jsonl", "csv", "csv-events", "brat", "text", "html"))
	return cmd
}

func (e *extraction) run(cmd *cobra.Command, files []string) error {
	if err := e.model.check(); err != nil {
		return err
	}
	if len(files) == 0 {
		return usagef("name the files to read, or - for standard input")
	}
	// A signal finishes the output and removes the copies of models and corpora.
	return interruptible(cmd.Context(), func(ctx context.Context) error {
		err := e.extract(ctx, files, cmd.OutOrStdout(), cmd.ErrOrStderr())
		if err != nil && ctx.Err() != nil {
			return errors.New("interrupted; the output holds the documents that were finished")
		}
		return err
	})
}

func (e *extraction) extract(ctx context.Context, files []string, results, notes io.Writer) error {
	out, err := e.writer(results)
	if err != nil {
		return err
	}
	model, err := e.model.load(ctx, notes)
	if err != nil {
		return err
	}
	defer model.Close()
	if slices.Equal(files, []string{corpus.Stdin}) && isTerminal(os.Stdin) && e.reading.Format == "" {
		e.reading.Format, e.quiet = corpus.Lines, true
		fmt.Fprintln(notes, "Type a text on each line. Ctrl-D ends.")
	}
	// Results on the terminal show the progress by themselves.
	meter := newMeter(notes, e.quiet || e.dir == "" && isTerminal(results))
	e.reading.Series = &corpus.Series{Several: len(files) > 1}
	texts, faults := textsAt(ctx, files, e.reading), 0
	if slices.Contains(files, corpus.Stdin) {
		texts = untilDone(ctx, texts)
	}
	if e.keepGoing {
		texts = withoutFaults(ctx, texts, func(fault error) { faults++; meter.say(fault.Error()) })
	}
	err = model.Stream(ctx, texts, func(docs []event.Document) error {
		for _, doc := range docs {
			if err := out.Write(doc); err != nil {
				return err
			}
		}
		meter.add(docs)
		return corpus.Flush(out)
	}, eventsmith.MinConfidence(e.model.minConfidence))
	meter.stop()
	// After a fault too, so that what has been found is not lost.
	if closeErr := out.Close(); err != nil || closeErr != nil {
		return cmp.Or(err, closeErr)
	}
	if err = printTables(notes, leftOut(e.reading.Series.Notes(), out)...); err == nil && faults > 0 {
		err = fmt.Errorf("faulty records or files were left out: %d", faults)
	}
	return err
}

func (e *extraction) writer(out io.Writer) (corpus.Writer, error) {
	switch {
	case e.to == "text" && e.dir == "":
		return view.NewText(out, isTerminal(out) && os.Getenv("NO_COLOR") == ""), nil
	case e.to == "html" && e.dir == "":
		return view.NewPage(out), nil
	case slices.Contains([]string{"jsonl", "native", "brat", "csv", "csv-arguments", "csv-events", "text", "html"}, e.to):
		return newWriter(e.to, e.dir, out)
	}
	return nil, usagef("cannot write %q; --to takes %s", e.to, extractFormats)
}
