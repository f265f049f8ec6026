package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"eventsmith.dev/eventsmith"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/synthetic"
	"eventsmith.dev/eventsmith/worker"
	"eventsmith.dev/eventsmith/worker/export"
	"eventsmith.dev/eventsmith/worker/local"
	"eventsmith.dev/eventsmith/worker/view"
)

const demoExperiment = `# Written by "eventsmith demo": all seven models and their fusion, on a synthetic corpus.
apiVersion: eventsmith.dev/v1alpha1
kind: Experiment
metadata:
  name: demo
spec:
  data:
    train: data/train.jsonl
    dev: data/dev.jsonl
    test: data/test.jsonl
  encoder: scratch
`

func demoCommand() *cobra.Command {
	var dir string
	var watcher runDashboard
	cmd := &cobra.Command{
		Use:   "demo",
		Short: "Train every model on a synthetic corpus, and try the best",
		Long: `Demo writes a synthetic corpus of epidemic case reports and an experiment file into a folder, runs
the experiment there, and shows the events that the best model finds in new text. It downloads nothing.`,
		Example: "  eventsmith demo --out out/demo",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			file := filepath.Join(dir, "experiment.yaml")
			if err := writeDemo(dir, file); err != nil {
				return err
			}
			o := local.Options{File: file, Out: dir}
			return watcher.around(cmd, &o, func() error {
				result, err := runExperiment(cmd, o)
				if err != nil || wantsJSON(cmd) {
					return err
				}
				if result.Best == "" {
					return errors.New("no model learned anything, so there is none to try")
				}
				return tryModel(cmd.Context(), filepath.Join(dir, export.ModelDir(result.Best)), cmd.OutOrStdout())
			})
		},
	}
	cmd.Flags().StringVar(&dir, "out", filepath.Join("out", "demo"), "folder for the corpus, the experiment and its results")
	addJSONFlag(cmd, "only the report,")
	watcher.addFlag(cmd)
	return cmd
}

// writeDemo replaces the files of an earlier demo, but not those of someone's own experiment.
func writeDemo(dir, file string) error {
	firstLine, _, _ := strings.Cut(demoExperiment, "\n")
	old, err := os.ReadFile(file)
	ours := err == nil && bytes.HasPrefix(old, []byte(firstLine))
	for _, path := range []string{file, filepath.Join(dir, "data")} {
		if _, err := os.Stat(path); err == nil && !ours {
			return fmt.Errorf("%s is in the way, and no earlier demo wrote it; choose another --out", path)
		}
	}
	// Another demo may be reading these files.
	folder, err := export.Open(dir)
	if err != nil {
		return err
	}
	defer folder.Close()
	train, dev, test := synthetic.Corpus(1)
	return errors.Join(
		os.WriteFile(file, []byte(demoExperiment), 0o666),
		worker.WriteDocuments(filepath.Join(dir, "data", "train.jsonl"), train),
		worker.WriteDocuments(filepath.Join(dir, "data", "dev.jsonl"), dev),
		worker.WriteDocuments(filepath.Join(dir, "data", "test.jsonl"), test))
}

// tryModel shows the events that a model finds in texts that it has not seen.
func tryModel(ctx context.Context, dir string, out io.Writer) error {
	model, err := eventsmith.Load(ctx, dir, eventsmith.Options{})
	if err != nil {
		return err
	}
	defer model.Close()
	docs := make([]event.Document, len(synthetic.Examples))
	for i, text := range synthetic.Examples {
		docs[i] = event.Document{ID: fmt.Sprint(i + 1), Text: text}
	}
	if docs, err = model.ExtractAll(ctx, docs); err != nil {
		return err
	}
	fmt.Fprintf(out, "\nWhat %s finds in new text:\n\n", filepath.Base(dir))
	page := view.NewText(out, false)
	for _, doc := range docs {
		if err := page.Write(doc); err != nil {
			return err
		}
	}
	if err := page.Close(); err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "Try your own: eventsmith extract --model %s FILE.txt\n", dir)
	return err
}
