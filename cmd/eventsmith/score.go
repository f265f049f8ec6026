package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
	"eventsmith.dev/eventsmith/worker"
)

// scoreResult is what `score --json` prints.
type scoreResult struct {
	Documents int `json:"documents"`
	// Missing lists the gold documents that have no prediction.
	Missing []string           `json:"missing"`
	Scores  score.Scores       `json:"scores"`
	ByType  []score.TypeScores `json:"byType"`
}

func scoreCommand() *cobra.Command {
	var (
		goldPath, predPath string
		opts               corpus.Options
	)
	cmd := &cobra.Command{
		Use:   "score --gold PATH --pred PATH",
		Short: "Score predictions against gold annotations",
		Long: "Score predictions against gold annotations. Each may be any corpus, at any location, and - is standard input.\n" +
			"--format, --text-field, --encoding and --skip-faulty describe the gold only.\n" +
			"Documents are paired by id; one without a prediction counts as missed.",
		Example: "  eventsmith score --gold test.jsonl --pred out/predictions/odee/test.jsonl",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			result, err := scoreFiles(cmd, goldPath, predPath, opts)
			if err != nil {
				return err
			}
			if len(result.Missing) > 0 {
				cmd.PrintErrf("%d of %d documents have no prediction and count as missed; the first is %q\n",
					len(result.Missing), result.Documents, result.Missing[0])
			}
			return printResult(cmd, result, scoreTables(result)...)
		},
	}
	addCorpusFlags(cmd.Flags(), &opts)
	cmd.Flags().StringVar(&goldPath, "gold", "", "the annotated corpus")
	cmd.Flags().StringVar(&predPath, "pred", "", "the predictions for the same documents")
	addJSONFlag(cmd, "the scores")
	cobra.CheckErr(cmd.MarkFlagRequired("gold"))
	cobra.CheckErr(cmd.MarkFlagRequired("pred"))
	return cmd
}

func scoreFiles(cmd *cobra.Command, goldPath, predPath string, opts corpus.Options) (scoreResult, error) {
	gold, goldSource, err := loadCorpus(cmd.Context(), goldPath, opts)
	if err != nil {
		return scoreResult{}, err
	}
	pred, predSource, err := loadCorpus(cmd.Context(), predPath, corpus.Options{FixedTextField: true})
	if err != nil && opts != (corpus.Options{}) {
		return scoreResult{}, fmt.Errorf("%w\nscore's flags describe the gold only; pass predictions that need one through `eventsmith data convert`", err)
	} else if err != nil {
		return scoreResult{}, err
	}
	err = printTables(cmd.ErrOrStderr(), append(notesUnder("Left out or changed in the gold", goldSource.Notes),
		notesUnder("Left out or changed in the predictions", predSource.Notes)...)...)
	if err != nil {
		return scoreResult{}, err
	}
	pred, missing, err := score.Pair(gold, pred)
	if err != nil {
		return scoreResult{}, fmt.Errorf("%s does not pair with %s:\n%w", worker.Shown(predPath), worker.Shown(goldPath), err)
	}
	return scoreResult{
		Documents: len(gold),
		Missing:   append([]string{}, missing...),
		Scores:    score.Of(gold, pred),
		ByType:    score.ByType(gold, pred),
	}, nil
}

func scoreTables(result scoreResult) []string {
	overall := "Score\tP\tR\tF1\tRight\tPredicted\tGold\n"
	add := func(name string, c score.Counts) {
		overall += fmt.Sprintf("%s\t%s\t%s\t%s\t%d\t%d\t%d\n",
			name, rate(c, c.Precision()), rate(c, c.Recall()), rate(c, c.F1()), c.Right, c.Predicted, c.Gold)
	}
	for _, name := range score.Metrics {
		c, _ := result.Scores.Counts(name)
		add(name, c)
	}
	attributes := result.Scores.Attributes
	if attributes.ByName != nil {
		add("Attribute", attributes.Attribute)
		add("Attribute+", attributes.AttributePlus)
	}
	detection := func(name string, d score.Detection) string {
		return fmt.Sprintf("%s\t%.2f\t%.2f\t%.2f\n", name, d.FAR(), d.FRR(), d.DCF())
	}
	costs := "Detection\tFAR\tFRR\tDCF\n" +
		detection("Types", result.Scores.TypeDetection) + detection("Arguments", result.Scores.ArgumentDetection)

	// Names come last because columns cannot be aligned after wide characters.
	var byType strings.Builder
	byType.WriteString("TC\tAC\tAC+\tEvent\tETI\tGold events\tF1 by type\n")
	for _, t := range result.ByType {
		s := t.Scores
		for _, c := range []score.Counts{s.TC, s.AC, s.ACPlus, s.Event, s.ETI} {
			byType.WriteString(rate(c, c.F1()) + "\t")
		}
		fmt.Fprintf(&byType, "%d\t%s\n", s.Event.Gold, report.Plain(t.Type))
	}
	return append([]string{overall, costs, byType.String()}, attributeTable(attributes)...)
}

func attributeTable(s score.AttributeScores) []string {
	var rows strings.Builder
	for _, name := range s.Names() {
		c, plus := s.ByName[name].Attribute, s.ByName[name].AttributePlus
		fmt.Fprintf(&rows, "%.2f\t%.2f\t%.2f\t%.2f\t%d\t%s\n", c.Precision(), c.Recall(), c.F1(), plus.F1(), c.Gold, report.Plain(name))
	}
	return headed("P\tR\tF1\tAttribute+\tGold\tBy attribute\n", rows.String())
}

// rate shows a dash where there was nothing to find and nothing was predicted.
func rate(c score.Counts, value float64) string {
	if c.Gold+c.Predicted == 0 {
		return "-"
	}
	return fmt.Sprintf("%.2f", value)
}
