package dashboard

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"time"

	"eventsmith.dev/eventsmith/experiment/redact"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
)

var measures = map[string]func(score.Counts) float64{
	"F1": score.Counts.F1, "Precision": score.Counts.Precision, "Recall": score.Counts.Recall,
}

// overSeeds gives the mean and spread of a measure, over the seeds that it applies to.
func overSeeds(m report.Model, s split, metric string, measure func(score.Counts) float64) cell {
	var values []float64
	var counts score.Counts
	for _, run := range m.Runs {
		if c, applies := m.Counts(s.scores(run), metric); applies {
			values, counts = append(values, measure(c)), c
		}
	}
	if values == nil {
		return notApplicable
	}
	c := mean(report.SpreadOf(values))
	if c.Title = describeCounts(counts); len(values) > 1 {
		c.Title = fmt.Sprintf("By seed: %.1f", values)
	}
	return c
}

func (r *results) scores() section {
	sec := section{ID: "scores", Title: "Scores", Views: []string{"F1", "Precision", "Recall"},
		Note: "Triggers: TI finds the span, TC also the type. Arguments: AI finds the span, AC also the role, and + also ties it to its " +
			"trigger. Event needs all of an event right, ETI only its type. With several seeds: mean ± standard deviation. " +
			"A fusion's dev scores are cross-fitted."}
	for _, s := range splits {
		for _, view := range sec.Views {
			t := table{Split: string(s), View: view, Head: append([]string{"Model", "Seeds"}, score.Metrics...)}
			for _, m := range r.trained() {
				finished := slices.DeleteFunc(slices.Clone(m.Runs), func(run report.Run) bool { return run.Failure != "" })
				row := []cell{r.nameCell(m), count(len(finished))}
				for _, metric := range score.Metrics {
					row = append(row, overSeeds(m, s, metric, measures[view]))
				}
				t.Rows = append(t.Rows, row)
			}
			t.markBestInColumns(2)
			sec.Tables = append(sec.Tables, t)
		}
	}
	return sec
}

func (r *results) subsets() section {
	sec := section{ID: "subsets", Title: "Overlapping and nested events", Views: []string{"TC", "AC", "AC+", "Event"},
		Note: "F1 of each model's best seed on the documents whose gold has events that share a trigger or an argument (overlapping), " +
			"an event as an argument (nested), or neither (flat)."}
	sec.Tables = r.barTables(sec.Views, func(m report.Model, s split, metric string) (bars []namedCounts) {
		for _, subset := range r.breakdown(m.Name, s).Subsets {
			if counts, applies := m.Counts(subset.Scores, metric); applies {
				bars = append(bars, namedCounts{fmt.Sprintf("%s (%d documents)", subset.Name, subset.Documents), counts})
			}
		}
		return bars
	})
	return sec
}

// namedCounts is a bar, with the heading of its column.
type namedCounts struct {
	name   string
	counts score.Counts
}

// barTables gives a table of F1 for each split and view, with a row for each model that has bars there.
func (r *results) barTables(views []string, barsOf func(m report.Model, s split, view string) []namedCounts) (tables []table) {
	for _, s := range splits {
		for _, view := range views {
			t := table{Split: string(s), View: view}
			for _, m := range r.trained() {
				head, row := []string{"Model"}, []cell{r.nameCell(m)}
				for _, b := range barsOf(m, s, view) {
					c := bar(b.counts.F1())
					c.Title = describeCounts(b.counts)
					head, row = append(head, b.name), append(row, c)
				}
				if len(row) > 1 {
					t.Head, t.Rows = head, append(t.Rows, row)
				}
			}
			t.markBestInColumns(1)
			tables = append(tables, t)
		}
	}
	return tables
}

func (r *results) detection() section {
	sec := section{ID: "detection", Title: "Detection and calibration", Views: []string{"Events", "Arguments"},
		Note: "False acceptances (FAR), false rejections (FRR) and their mean (DCF), and how far confidences lie from the share of " +
			"predictions that are right. Lower is better. For each model's best seed."}
	for _, s := range splits {
		for _, view := range sec.Views {
			t := table{Split: string(s), View: view, Head: []string{"Model", "FAR", "FRR", "DCF", "Calibration error"}}
			for _, m := range r.trained() {
				run, _ := m.Best()
				scores, calibration := s.scores(run), of(s, run.DevCalibration, run.TestCalibration)
				metric, d, reliability := "ETI", scores.TypeDetection, calibration.Events
				if view == "Arguments" {
					metric, d, reliability = "AC", scores.ArgumentDetection, calibration.Arguments
				}
				if _, applies := m.Counts(scores, metric); applies {
					t.Rows = append(t.Rows, []cell{r.nameCell(m), percentIf(d.Negatives > 0, d.FAR()), percent(d.FRR()),
						percentIf(d.Negatives > 0, d.DCF()), percentIf(reliability.From(0).Predicted > 0, reliability.Gap())})
				}
			}
			sec.Tables = append(sec.Tables, t)
		}
	}
	return sec
}

func percentIf(applies bool, value float64) cell {
	if applies {
		return percent(value)
	}
	return notApplicable
}

func (r *results) fusion() section {
	sec := section{ID: "fusion", Title: "What the fusion relies on",
		Note: "At each level, a column's share in percent of the weights of the stack that the trees start from, and of what the trees gain on it."}
	for _, m := range slices.Backward(r.trained()) {
		if run, _ := m.Best(); run.Fusion != nil {
			sec.Views = append(sec.Views, m.Name)
			for _, level := range run.Fusion.Levels {
				sec.Tables = append(sec.Tables, levelTable(m.Name, level))
			}
		}
	}
	return sec
}

func levelTable(model string, level report.FusionLevel) table {
	const leading = 5
	t := table{View: model, Caption: fmt.Sprintf("For %s: %s. %s", level.Name, level.Method, level.Reason), Head: []string{"Column", "Weight", "Gain"}}
	share := func(shares []report.Importance, column string) cell {
		if at := slices.IndexFunc(shares, func(s report.Importance) bool { return s.Column == column }); at >= 0 {
			return bar(100 * shares[at].Share)
		}
		return notApplicable
	}
	for _, s := range slices.Concat(level.Weights[:min(leading, len(level.Weights))], level.Importances[:min(leading, len(level.Importances))]) {
		if !slices.ContainsFunc(t.Rows, func(row []cell) bool { return row[0].Text == s.Column }) {
			t.Rows = append(t.Rows, []cell{words(s.Column), share(level.Weights, s.Column), share(level.Importances, s.Column)})
		}
	}
	if t.Rows == nil {
		who := "every member alike"
		if level.Method == report.Single {
			who = "that member alone"
		}
		t.Rows = [][]cell{{words(who), notApplicable, notApplicable}}
	}
	return t
}

func (r *results) models() section {
	t := table{Head: []string{"Model", "Encoder", "Own settings", "Device", "Best epoch", "Time"}}
	if r.path != "" {
		t.Head = append(t.Head, "Download")
	}
	for _, m := range r.trained() {
		row := []cell{r.nameCell(m), words(dash), words(dash), words(dash), notApplicable, notApplicable}
		if run, _ := m.Best(); run.Training != nil {
			tr := run.Training
			epoch, seconds := count(tr.BestEpoch), number(tr.Seconds, "%.0f")
			epoch.Note, seconds.Text = fmt.Sprintf("of %d", len(tr.Epochs)), duration(time.Duration(tr.Seconds)*time.Second)
			row = append(row[:1], words(redact.URL(tr.Encoder)), cell{Text: cmp.Or(m.Settings.String(), dash), Class: "prose"},
				words(tr.Device+", "+tr.Precision), epoch, seconds)
		}
		if r.path != "" && m.External {
			row = append(row, words("predictions only"))
		} else if r.path != "" {
			row = append(row, cell{Text: m.Name + ".zip", Link: r.path + "/models/" + url.PathEscape(m.Name)})
		}
		t.Rows = append(t.Rows, row)
	}
	return section{ID: "models", Title: "Models", Note: "Each model's seed that is best on dev.", Tables: []table{t}}
}
