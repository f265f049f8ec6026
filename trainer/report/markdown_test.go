package report_test

import (
	"html"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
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
		"| odee | odee | scratch | conv-bilstm | - | cpu, fp32 | 2 of 3 | 1m15s | 0 |",
		"| types | average | Dev is too small. | - | - | 30 of 90 |",
		"| arguments | 12 trees |  | - | idcnn 75% | 0 of 0 |",
		"| Documents | 9 | 0 |",
		"| Events nested | 0 (0.0%) | 0 (0.0%) |",
		"| Death |  | 0 | 2 |\n| 收购 |  | 7 | 0 |",
	)
}

func TestWhatTheGoldLacksIsStatedBesideTheScores(t *testing.T) {
	r := build(t, "", trained("odee", 1, all(60), all(55)))
	dropped := []event.Change{{What: "events of type Other dropped", Count: 4, Dropped: true}, {What: "events of type a renamed b", Count: 2}}
	r.Data = []report.Split{
		{Name: "train", Sentences: true, OutsideSentence: corpus.ShareOf(70, 1000), Changes: dropped,
			Source: corpus.Source{Notes: []corpus.Note{{What: "relations left out", Count: 3, First: "a.ann:8"}}}},
		{Name: "dev", Sentences: true, OutsideSentence: corpus.ShareOf(5, 100)},
		{Name: "test", Sentences: true, OutsideSentence: corpus.ShareOf(9, 200), Changes: dropped,
			Ceilings: []report.Ceiling{{Encoder: "scratch", WindowTokens: 64, Scores: all(97)}}},
	}
	const (
		sentences = "These scores are by sentence, and their gold lacks the arguments that lie outside their event's sentence: " +
			"5 in dev (5.0%) and 9 in test (4.5%). With data.unit: document, those count too."
		schema = "The gold lacks what the schema drops: in test, 4 events of type Other dropped."
	)
	wantLines(t, r.Markdown(),
		"## Scores\n\n> **"+sentences+"**\n\n> **"+schema+"**",
		"- reading train: relations left out (3)",
		"| train | relations left out | a.ann:8 | 3 |",
		"| test | by the schema: events of type a renamed b |  | 2 |",
		"| test | scratch | 64 |"+strings.Repeat(" 97.0 |", 8))
	wantLines(t, r.Table(), "55.0\n"+sentences+"\n"+schema)

	for i := range r.Data {
		r.Data[i].Sentences = false
	}
	if strings.Contains(r.Markdown()+r.Table(), "by sentence") {
		t.Error("whole documents keep their arguments, but the report says otherwise")
	}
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
