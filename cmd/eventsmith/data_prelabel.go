package main

import (
	"context"
	"fmt"
	"io"
	"iter"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"eventsmith.dev/eventsmith"
	"eventsmith.dev/eventsmith/experiment/api/strict"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/prelabel"
	"eventsmith.dev/eventsmith/trainer/report"
)

func prelabelCommand() *cobra.Command {
	var (
		opts          corpus.Options
		rules, config string
		p             proposer
	)
	cmd := &cobra.Command{
		Use:   "prelabel [--rules FILE] [--model DIR] --config FILE TEXTS...",
		Short: "Propose events in raw texts, as Label Studio tasks",
		Long: `Prelabel finds likely events with keywords, regular expressions and gazetteers, with a trained model, or
with both. It writes a Label Studio task for each text to standard output, with the events as
predictions for annotators to correct, and the project's labelling config to --config.
A .txt file is one text; a JSON Lines file has one on each line, and a CSV file one in each row; a
folder gives those of its files.`,
		Example:           "  eventsmith data prelabel --rules rules.yaml --config config.xml reports/ > tasks.json",
		ValidArgsFunction: anyFile,
		RunE: func(cmd *cobra.Command, paths []string) error {
			switch {
			case rules == "" && p.model.location == "":
				return usagef("say what proposes the events: --rules FILE, --model DIR, or both")
			case config == "":
				return usagef("name a file for the labelling config with --config, such as config.xml")
			case !strings.EqualFold(filepath.Ext(config), ".xml"):
				// Without this, a forgotten name would make the first text the file to overwrite.
				return usagef("--config %s is overwritten with XML, so its name must end in .xml", config)
			case len(paths) == 0:
				return usagef("name the texts to read, or - for standard input")
			}
			defer p.close()
			if err := p.load(cmd, rules); err != nil {
				return err
			}
			if err := os.WriteFile(config, []byte(corpus.LabelStudioConfig(p.schema)), 0o666); err != nil {
				return err
			}
			opts.Series = &corpus.Series{Several: len(paths) > 1}
			return p.write(cmd.Context(), textsAt(cmd.Context(), paths, opts), opts.Series, cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	cmd.Flags().StringVar(&rules, "rules", "", "YAML file of keywords, patterns and gazetteers")
	cmd.Flags().StringVar(&config, "config", "", "XML file to write the labelling config to")
	p.model.add(cmd.Flags())
	addUnlabelledFlags(cmd, &opts)
	return cmd
}

// proposer has a model, rules or both.
type proposer struct {
	model  modelFlags
	loaded *eventsmith.Model
	rules  *prelabel.Labeller
	schema event.Schema
	// names are what annotators are told made the proposals.
	names []string
}

func (p *proposer) load(cmd *cobra.Command, rulesFile string) (err error) {
	if rulesFile != "" {
		if p.rules, err = loadRules(rulesFile); err != nil {
			return err
		}
		p.schema, p.names = p.rules.Schema(), []string{filepath.Base(rulesFile)}
	}
	if p.model.location != "" {
		if p.loaded, err = p.model.load(cmd.Context(), cmd.ErrOrStderr()); err != nil {
			return err
		}
		p.schema, p.names = p.schema.Union(p.loaded.Schema()), append(p.names, filepath.Base(p.loaded.Info().Location))
	}
	return nil
}

func (p *proposer) close() {
	if p.loaded != nil {
		_ = p.loaded.Close() // only memory is at stake
	}
}

func loadRules(file string) (labeller *prelabel.Labeller, err error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	_, err = strict.Parse(file, text, "a set of rules", func(rules *prelabel.Rules, faults *strict.Faults) {
		labeller = prelabel.Compile(*rules, filepath.Dir(file), faults)
	})
	return labeller, err
}

// write leaves its JSON unfinished after an error, so that a part of the texts cannot be imported
// by mistake.
func (p *proposer) write(ctx context.Context, texts iter.Seq2[event.Document, error], read *corpus.Series, out, summary io.Writer) error {
	tasks := corpus.NewLabelStudioWriter(out, corpus.LabelStudioOptions{Predictions: true, ModelVersion: strings.Join(p.names, " + ")})
	counts := proposals{labels: map[[2]string]int{}}
	err := p.each(ctx, texts, func(doc event.Document) error {
		if p.rules != nil {
			doc = p.rules.Propose(doc)
		}
		counts.add(doc)
		return tasks.Write(doc)
	})
	if err != nil {
		return err
	}
	if err := tasks.Close(); err != nil {
		return err
	}
	return printTables(summary, append(counts.tables(p.schema), leftOut(read.Notes(), tasks)...)...)
}

// each passes on the texts in order, with the model's events if there is a model.
func (p *proposer) each(ctx context.Context, texts iter.Seq2[event.Document, error], use func(event.Document) error) error {
	if p.loaded != nil {
		return p.loaded.Stream(ctx, texts, func(docs []event.Document) error {
			for _, doc := range docs {
				if err := use(doc); err != nil {
					return err
				}
			}
			return nil
		}, eventsmith.MinConfidence(p.model.minConfidence))
	}
	for doc, err := range texts {
		if err == nil {
			err = use(doc)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// proposals counts by type and role, so that a rule that never fires shows as a 0.
type proposals struct {
	texts, empty int
	labels       map[[2]string]int
}

func (p *proposals) add(doc event.Document) {
	if p.texts++; len(doc.Events) == 0 {
		p.empty++
	}
	for _, e := range doc.Events {
		p.labels[[2]string{e.Type}]++
		for _, a := range e.Arguments {
			p.labels[[2]string{e.Type, a.Role}]++
		}
	}
}

func (p *proposals) tables(schema event.Schema) []string {
	var types table
	types.row("Events", "Type: arguments by role")
	for _, t := range schema.Types {
		var roles []string
		for _, role := range t.Roles {
			roles = append(roles, fmt.Sprintf("%s %d", role, p.labels[[2]string{t.Name, role}]))
		}
		types.row(fmt.Sprint(p.labels[[2]string{t.Name}]), report.Plain(t.Name+": "+strings.Join(roles, ", ")))
	}
	return []string{fmt.Sprintf("Tasks: %d, of which %d without a proposal\n", p.texts, p.empty), types.String()}
}
