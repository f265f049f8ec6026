package report_test

import (
	"html"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
)

func wantLines(t *testing.T, markdown string, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if !strings.Contains(markdown, line+"\n") {
			t.Errorf("no line %q in\n%s", line, markdown)
		}
	}
}

func TestMarkdownGivesScoresSeedsTrainingFusionAndData(t *testing.T) {
	r := build(t, "",
		trained("odee", 1, counted(score.Counts{Right: 60, Predicted: 80, Gold: 120}), all(55)), failed("odee", 2, "killed"),
		trained("bert-rcnn", 1, typesOnly(90), typesOnly(88)), fused(all(71), all(61)), failed("idcnn", 1, "bad loss"))
	r.Data = []report.Split{
		{Name: "train", Summary: corpus.Summary{Documents: 9, Events: 7, Arguments: 5, Types: []corpus.TypeSummary{{Name: "收购", Events: 7}}}},
		{Name: "dev", Summary: corpus.Summary{Types: []corpus.TypeSummary{{Name: "Death", Events: 2}}}},
	}
	wantLines(t, r.Markdown(),
		"| Model | TI | TC | AI | AC | AI+ | AC+ | Event | ETI |",
		"| odee |"+strings.Repeat(" 60.0 |", 8),
		"| odee |"+strings.Repeat(" 75.0 / 50.0 |", 8),
		"| bert-rcnn | - | - | - | - | - | - | - | 88.0 |",
		"| bert-rcnn | 1.0 / 10.0 / 5.5 | - | 1.2 / 12.0 / 6.6 | - |",
		"| mfhee † |"+strings.Repeat(" 71.0 |", 8),
		"| idcnn | failed |"+strings.Repeat("  |", 7),
		"| odee | 1 (best) | mean of TC and AC+ | 60.0 | 55.0 |",
		"| odee | 2 | failed |  |  |",
		"| odee | odee | scratch | conv-bilstm | cpu, fp32 | 1.25M | 2 of 3 | 1m15s | 0 |",
		"| types | average | Dev is too small. | - | - | 30 of 90 |",
		"| arguments | 12 trees |  | - | idcnn 75% | 0 of 0 |",
		"| train | 9 | 7 | 5 | 0 | 0 | 0 |",
		"| Death | 0 | 2 |\n| 收购 | 7 | 0 |",
	)
}

func TestScoresWithoutGoldAreDashesAndNoWarning(t *testing.T) {
	triggerless := all(50)
	triggerless.TI, triggerless.TC = score.Counts{}, score.Counts{}
	r := build(t, "", trained("odee", 1, triggerless, counted(score.Counts{Predicted: 5})))
	wantLines(t, r.Markdown(),
		"Best on dev: odee, with AC 50.0.",
		"| odee | - | - | 50.0 | 50.0 | - | - | 50.0 | 50.0 |",
		"| odee |"+strings.Repeat(" - |", 8))
	if warnings := r.Models[0].Warnings; warnings != nil {
		t.Errorf("got %q", warnings)
	}
}

func TestUsersTextRendersAsItself(t *testing.T) {
	renderer := goldmark.New(goldmark.WithExtensions(extension.GFM))
	for _, text := range []string{
		"Gene_expression", "_a_ *b* `c` ~~d~~ $e$", `a|b\|c\`, "<b>&amp;</b>", "![a](b) [ ]", "# a #", "1. a", "2) a", "- a", "+ a", "> a", "---",
		"https://example.com/a www.example.com a@example.com",
	} {
		model := trained("odee", 1, all(50), all(50))
		model.Run.Training.Encoder = text
		r := build(t, "", model, failed("idcnn", 1, "first\n\n"+text))
		r.Experiment, r.Warnings = text, []string{text}
		var page strings.Builder
		if err := renderer.Convert([]byte(r.Markdown()), &page); err != nil {
			t.Fatal(err)
		}
		for _, around := range []string{"<h1>Experiment %</h1>", "<li>%</li>", "<li>idcnn failed: first %</li>", "<td>%</td>"} {
			if want := strings.Replace(around, "%", html.EscapeString(text), 1); !strings.Contains(page.String(), want) {
				t.Errorf("the page lacks %s", want)
			}
		}
	}
}
