package report

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"eventsmith.dev/eventsmith/trainer/score"
)

// Markdown gives report.md.
func (r *Report) Markdown() string {
	var p page
	p.heading(1, "Experiment "+r.Experiment)
	p.paragraph(r.Verdict())
	if warnings := r.AllWarnings(); len(warnings) > 0 {
		p.heading(2, "Warnings")
		p.list(warnings)
	}
	r.writeScores(&p)
	r.writeAttributes(&p)
	r.writeSeeds(&p)
	r.writeComparisons(&p)
	r.writeUnseen(&p)
	r.writeGrids(&p)
	r.writeCalibration(&p)
	r.writeInt8(&p)
	r.writeTraining(&p)
	r.writeCosts(&p)
	r.writeFusion(&p)
	r.writeData(&p)
	return strings.TrimSuffix(p.String(), "\n")
}

var splits = []struct {
	name        string
	scores      func(Run) score.Scores
	spreads     func(Summary) map[string]Spread
	differences func(Comparison) map[string]Difference
}{
	{
		"dev", func(run Run) score.Scores { return run.Dev },
		func(s Summary) map[string]Spread { return s.Dev }, func(c Comparison) map[string]Difference { return c.Dev },
	},
	{
		"test", func(run Run) score.Scores { return run.Test },
		func(s Summary) map[string]Spread { return s.Test }, func(c Comparison) map[string]Difference { return c.Test },
	},
}

// rows gives a row for each model, with the cells that its best run has.
func (r *Report) rows(cells func(Model, Run) []string) [][]string {
	rows := make([][]string, len(r.Models))
	for i, m := range r.Models {
		rows[i] = []string{m.label(), "failed"}
		if run, ok := m.Best(); ok {
			rows[i] = append(rows[i][:1], cells(m, run)...)
		}
	}
	return rows
}

func (r *Report) writeScores(p *page) {
	p.heading(2, "Scores")
	for _, note := range r.GoldNotes() {
		p.callout(note)
	}
	notes := `Percentages, for each model's seed that is best on dev; test chooses nothing. A dash marks a score that does ` +
		`not apply to the model or the gold, and "none" one for which the model predicted nothing.`
	if r.hasFusion() {
		notes += " † Dev scores are cross-fitted: each document is predicted by a fusion that was fitted without it."
	}
	if r.hasExternal() {
		notes += " " + externalNote + "."
	}
	p.paragraph(notes)
	header := append([]string{"Model"}, score.Metrics...)
	for _, split := range splits {
		p.heading(3, "F1 on "+split.name)
		p.table(1, header, r.rows(func(m Model, run Run) []string { return m.f1s(split.scores(run), score.Metrics) }))
	}
	for _, split := range splits {
		p.heading(3, "Precision / recall on "+split.name)
		p.table(1, header, r.rows(func(m Model, run Run) (cells []string) {
			for _, metric := range score.Metrics {
				cells = append(cells, m.cell(split.scores(run), metric, func(c score.Counts) string {
					return percent(c.Precision()) + " / " + percent(c.Recall())
				}))
			}
			return cells
		}))
	}
	p.heading(3, "Detection errors")
	p.paragraph("FAR / FRR / DCF: false acceptances, false rejections and their mean. Lower is better. A negative is a " +
		"document and an event type, or a type and role, that the gold uses but not in that document.")
	p.table(1, []string{"Model", "Types, dev", "Arguments, dev", "Types, test", "Arguments, test"},
		r.rows(func(m Model, run Run) (cells []string) {
			for _, split := range splits {
				s := split.scores(run)
				cells = append(cells,
					m.cell(s, typeMetric, func(score.Counts) string { return errorRates(s.TypeDetection) }),
					m.cell(s, "AC", func(score.Counts) string { return errorRates(s.ArgumentDetection) }))
			}
			return cells
		}))
}

func errorRates(d score.Detection) string {
	if d.Negatives == 0 {
		return strings.Join([]string{dash, percent(d.FRR()), dash}, " / ")
	}
	return strings.Join([]string{percent(d.FAR()), percent(d.FRR()), percent(d.DCF())}, " / ")
}

func (r *Report) writeTraining(p *page) {
	var rows [][]string
	for _, m := range r.Models {
		if run, _ := m.Best(); run.Training != nil {
			t := run.Training
			rows = append(rows, []string{
				m.Name, m.Kind, t.Encoder, t.Architecture, cmp.Or(m.Settings.String(), dash), t.Device + ", " + t.Precision,
				fmt.Sprintf("%d of %d", t.BestEpoch, len(t.Epochs)),
				time.Duration(t.Seconds * float64(time.Second)).Round(time.Second).String(), strconv.Itoa(t.Resumes),
			})
		}
	}
	if len(rows) > 0 {
		p.heading(2, "Training")
		p.table(6, []string{"Model", "Kind", "Encoder", "Architecture", "Own settings", "Device", "Best epoch", "Time", "Resumes"}, rows)
	}
}

func (r *Report) writeFusion(p *page) {
	for _, m := range r.Models {
		run, _ := m.Best()
		if run.Fusion == nil {
			continue
		}
		f := run.Fusion
		p.heading(2, "Fusion in "+m.Name)
		fitted := fmt.Sprintf("Cross-fitted on %d dev documents in %d folds.", f.Documents, f.Folds)
		if f.Folds == 0 {
			fitted = fmt.Sprintf("Chosen on %d dev documents.", f.Documents)
		}
		p.paragraph("Members: " + strings.Join(f.Members, ", ") + ". " + fitted)
		var rows [][]string
		for _, level := range f.Levels {
			method := level.Method
			if level.Method == Trees {
				method = fmt.Sprintf("%d trees", level.Trees)
			}
			rows = append(rows, []string{
				level.Name, method, level.Reason, leading(level.Weights), leading(level.Importances),
				fmt.Sprintf("%d of %d", level.Positives, level.Rows),
			})
		}
		p.table(5, []string{"Level", "Method", "Why", "Largest weights", "Largest gains", "Right candidates"}, rows)
	}
}

// leading names the three columns with the largest shares.
func leading(shares []Importance) string {
	var parts []string
	for _, s := range shares[:min(3, len(shares))] {
		parts = append(parts, fmt.Sprintf("%s %.0f%%", s.Column, 100*s.Share))
	}
	return cmp.Or(strings.Join(parts, ", "), dash)
}
