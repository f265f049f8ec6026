package main

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/settings"
	"eventsmith.dev/eventsmith/worker"
	"eventsmith.dev/eventsmith/worker/starter"
)

// toStdout is the value of --out that stands for standard output.
const toStdout = "-"

func initCommand() *cobra.Command {
	var (
		draft starter.Draft
		file  string
		force bool
	)
	cmd := &cobra.Command{
		Use:   "init DATA [DEV [TEST]]",
		Short: "Write a commented experiment file for a corpus",
		Long: `Init reads a corpus and writes an experiment file for it, with its event types and the usual settings as
comments. If DATA is a folder whose entries are named as splits (train.json, dev/, test.txt), it takes those.`,
		Example:           "  eventsmith init export.json\n  eventsmith init train/ dev/ test/ --encoder google-bert/bert-base-cased --out genes.yaml",
		Args:              cobra.RangeArgs(1, 3),
		ValidArgsFunction: anyFile,
		RunE: func(cmd *cobra.Command, locations []string) error {
			switch {
			case slices.Contains(locations, corpus.Stdin):
				return usagef("an experiment cannot read standard input; save the corpus and name its file")
			case file == toStdout && wantsJSON(cmd):
				return usagef("--out - prints the experiment file, and --json a summary of it; choose one")
			case file != toStdout && !isYAML(file):
				return usagef("--out names the experiment file, so it must end in .yaml, or be - for standard output")
			}
			if _, err := os.Lstat(file); file != toStdout && !force && !errors.Is(err, fs.ErrNotExist) {
				return fmt.Errorf("%s is in the way; name another file with --out, or replace it with --force", file)
			}
			text, err := writeDraft(cmd.Context(), &draft, locations, filepath.Dir(file))
			if err != nil {
				return err
			}
			if unused := starter.Unused(locations[0], draft.Splits); unused != nil {
				cmd.PrintErrf("warning: left out of %s, as named for no split: %s, such as %q\n",
					locations[0], english.Plural(len(unused), "entry", "entries"), unused[0])
			}
			if file == toStdout {
				_, err = cmd.OutOrStdout().Write(text)
				return err
			}
			if err := errors.Join(os.MkdirAll(filepath.Dir(file), 0o777), os.WriteFile(file, text, 0o666)); err != nil {
				return err
			}
			for i, split := range draft.Splits {
				draft.Splits[i].Location = worker.Shown(split.Location)
			}
			return printResult(cmd, initResult{file, draft.Splits}, initTables(file, draft)...)
		},
	}
	addCorpusFlags(cmd.Flags(), &draft.Reading)
	addGroupFlag(cmd.Flags(), &draft.Reading)
	cmd.Flags().StringVar(&file, "out", "experiment.yaml", "the file to write, or - for standard output")
	cmd.Flags().StringVar(&draft.Name, "name", "", "the experiment's name (default: from the data's location)")
	cmd.Flags().StringVar(&draft.Encoder, "encoder", settings.Scratch, "a hub id, a folder, s3://, or scratch for a small one that needs no download")
	cmd.Flags().BoolVar(&force, "force", false, "replace the file if it exists")
	addJSONFlag(cmd, "the file's name and the splits")
	completeFlag(cmd, "out", yamlFile)
	return cmd
}

// initResult is what `init --json` prints.
type initResult struct {
	File   string          `json:"file"`
	Splits []starter.Split `json:"splits"`
}

// writeDraft reads the splits into the draft, and gives its text as a file in dir.
func writeDraft(ctx context.Context, draft *starter.Draft, locations []string, dir string) ([]byte, error) {
	splits, err := starter.Splits(locations)
	if err != nil {
		return nil, err
	}
	for _, split := range splits {
		docs, source, err := loadCorpus(ctx, split.Location, draft.Reading)
		if err != nil {
			return nil, err
		}
		draft.Add(split, docs, source)
	}
	return draft.Text(dir)
}

func initTables(file string, draft starter.Draft) []string {
	var splits table
	splits.row("Split", "Documents", "Events", "From")
	for _, s := range draft.Splits {
		splits.row(s.Name, fmt.Sprint(s.Documents), fmt.Sprint(s.Events), report.Plain(s.Location))
	}
	return []string{splits.String(), fmt.Sprintf("Wrote %s.\nTo check the data: eventsmith data inspect %[1]s\nTo train: eventsmith run %[1]s --out out\n", file)}
}
