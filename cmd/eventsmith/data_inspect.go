package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/findings"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
	"eventsmith.dev/eventsmith/trainer/settings"
	"eventsmith.dev/eventsmith/worker"
)

func inspectCommand() *cobra.Command {
	var (
		opts corpus.Options
		view plan.View
	)
	cmd := &cobra.Command{
		Use:   "inspect {TRAIN [DEV] [TEST]... | EXPERIMENT.yaml}",
		Short: "Check a corpus and count its events",
		Long: `Inspect counts what a corpus holds, what reading it leaves out, and the best score that a model could
reach on it. Of several paths, the first is the training data and the others are compared with it. An
experiment file gives the findings that its report will have, after its cuts and its schema.`,
		Example:           "  eventsmith data inspect export.json\n  eventsmith data inspect train/ test/ --json\n  eventsmith data inspect experiment.yaml",
		Args:              cobra.MinimumNArgs(1),
		ValidArgsFunction: anyFile,
		RunE: func(cmd *cobra.Command, paths []string) error {
			var (
				found report.Findings
				err   error
			)
			if slices.ContainsFunc(paths, isYAML) {
				found, err = inspectExperiment(cmd, paths)
			} else {
				found, err = inspectPaths(cmd.Context(), paths, opts, view)
			}
			if err != nil {
				return err
			}
			return printResult(cmd, found, findingsTables(found)...)
		},
	}
	addCorpusFlags(cmd.Flags(), &opts)
	addGroupFlag(cmd.Flags(), &opts)
	addJSONFlag(cmd, "the findings")
	cmd.Flags().StringVar(&view.Encoder, "encoder", settings.Scratch, "the encoder whose tokens bound the best score: a hub id, a folder or s3://")
	cmd.Flags().IntVar(&view.WindowTokens, "window-tokens", settings.Defaults(settings.Kind{}, "", "").WindowTokens, "the window that bounds the best score")
	return cmd
}

func isYAML(path string) bool {
	return slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(path)))
}

func inspectExperiment(cmd *cobra.Command, paths []string) (found report.Findings, err error) {
	if len(paths) > 1 {
		return found, usagef("an experiment file names its own data; give it alone")
	}
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Name != "json" {
			err = usagef("--%s does not apply to an experiment; set it in %s", flag.Name, paths[0])
		}
	})
	if err != nil {
		return found, err
	}
	experiment, err := v1alpha1.Load(paths[0])
	if err != nil {
		return found, err
	}
	scratch, err := os.MkdirTemp("", "eventsmith-")
	if err != nil {
		return found, err
	}
	defer os.RemoveAll(scratch)
	step := plan.Prepare(&experiment.Spec, "", filepath.Dir(paths[0]))
	return worker.Source{Preparation: step.Prepare, Scratch: scratch}.Inspect(cmd.Context())
}

func inspectPaths(ctx context.Context, paths []string, opts corpus.Options, view plan.View) (report.Findings, error) {
	if view.WindowTokens < 1 {
		return report.Findings{}, usagef("--window-tokens must be positive")
	}
	splits, errs := make([]findings.Split, len(paths)), make([]error, len(paths))
	for i, path := range paths {
		splits[i].Name = worker.Shown(path)
		splits[i].Docs, splits[i].Source, errs[i] = loadCorpus(ctx, path, opts)
	}
	if err := errors.Join(errs...); err != nil {
		return report.Findings{}, err
	}
	p := &plan.Preparation{Views: []plan.View{view}}
	if view.Encoder != settings.Scratch {
		p.Encoders = []string{view.Encoder}
	}
	return worker.Source{Preparation: p}.Examine(ctx, splits)
}

func findingsTables(found report.Findings) []string {
	var names []string
	for _, split := range found.Splits {
		names = append(names, report.Plain(split.Name))
	}
	var facts, labels, ceilings, warnings table
	if len(names) > 1 {
		facts.row(append([]string{""}, names...)...)
	}
	for _, row := range report.FactRows(found.Splits) {
		facts.row(row...)
	}

	labels.row(append(slices.Clone(names), "Events by type, and arguments by role")...)
	for _, label := range report.CountLabels(found.Splits) {
		var cells []string
		for _, count := range label.Counts {
			cells = append(cells, fmt.Sprint(count))
		}
		if label.Role == "" {
			labels.row(append(cells, report.Plain(label.Type))...)
		} else {
			labels.row(append(cells, "  "+report.Plain(label.Role))...)
		}
	}

	var changes []string
	for i, split := range found.Splits {
		for _, c := range split.Ceilings {
			ceilings.row(append(c.F1s(), fmt.Sprintf("%s, with windows of %d %s tokens", names[i], c.WindowTokens, report.Plain(c.Encoder)))...)
		}
		changes = append(changes, headed("Count\tLeft out or changed in "+names[i]+"\n", changeRows(split))...)
	}
	for _, warning := range found.Warnings {
		warnings.row("warning: " + report.Plain(warning))
	}
	return slices.Concat([]string{facts.String(), labels.String()},
		headed(strings.Join(score.Metrics, "\t")+"\tBest possible F1 on\n", ceilings.String()), changes, headed("", warnings.String()))
}

func changeRows(split report.Split) string {
	var rows table
	for _, omission := range split.Omissions() {
		what := omission.What
		if omission.First != "" {
			what += " (first: " + omission.First + ")"
		}
		rows.row(fmt.Sprint(omission.Count), report.Plain(what))
	}
	for _, dispute := range split.Source.Disputes {
		rows.row("", report.Plain(dispute.String()))
	}
	return rows.String()
}
