package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"eventsmith.dev/eventsmith/trainer/score"
)

// Spread describes a score over seeds.
type Spread struct {
	Seeds  int     `json:"seeds"`
	Median float64 `json:"median"`
	Mean   float64 `json:"mean"`
	// Deviation is the sample standard deviation, and 0 for one seed.
	Deviation float64 `json:"deviation"`
	Min       float64 `json:"min"`
	Max       float64 `json:"max"`
}

// SpreadOf describes any number of values.
func SpreadOf(values []float64) Spread {
	n := len(values)
	if n == 0 {
		return Spread{}
	}
	sorted := slices.Sorted(slices.Values(values))
	s := Spread{Seeds: n, Median: (sorted[(n-1)/2] + sorted[n/2]) / 2, Min: sorted[0], Max: sorted[n-1]}
	for _, v := range sorted {
		s.Mean += v
	}
	s.Mean /= float64(n)
	for _, v := range sorted {
		s.Deviation += (v - s.Mean) * (v - s.Mean)
	}
	s.Deviation = math.Sqrt(s.Deviation / float64(max(1, n-1)))
	return s
}

func (s Spread) String() string {
	switch s.Seeds {
	case 0:
		return dash
	case 1:
		return percent(s.Mean)
	}
	return fmt.Sprintf("%.1f (%.1f ± %.1f)", s.Median, s.Mean, s.Deviation)
}

// Summary has a model's F1 over the seeds that finished, by the name of each score that applies to it.
type Summary struct {
	Dev        map[string]Spread `json:"dev,omitempty"`
	Test       map[string]Spread `json:"test,omitempty"`
	UnseenTest map[string]Spread `json:"unseenTest,omitempty"`
}

func (m *Model) summarise() {
	m.Summary = Summary{
		Dev:        m.spreads(func(run Run) score.Scores { return run.Dev }),
		Test:       m.spreads(func(run Run) score.Scores { return run.Test }),
		UnseenTest: m.spreads(func(run Run) score.Scores { return run.UnseenTest }),
	}
}

func (m Model) spreads(of func(Run) score.Scores) map[string]Spread {
	var spreads map[string]Spread
	for _, metric := range append([]string{score.Best}, score.Metrics...) {
		var values []float64
		for _, run := range m.finished() {
			if s := of(run); m.applies(s, metric) {
				value, _ := s.Metric(metric)
				values = append(values, value)
			}
		}
		if values == nil {
			continue
		}
		if spreads == nil {
			spreads = map[string]Spread{}
		}
		spreads[metric] = SpreadOf(values)
	}
	return spreads
}

// applies reports whether a score, which may be score.Best, means anything for this model and gold.
func (m Model) applies(s score.Scores, metric string) bool {
	if metric == score.Best {
		metric = cmp.Or(s.Sole(), "TC")
	}
	_, applies := m.Counts(s, metric)
	return applies
}

// Rank is the dev score by which the model is ranked: its mean over the seeds.
func (m Model) Rank() float64 { return m.Summary.Dev[m.Metric].Mean }

// HasSeeds reports whether any model has more than one.
func (r *Report) HasSeeds() bool {
	return slices.ContainsFunc(r.Models, func(m Model) bool { return len(m.Runs) > 1 })
}

func (r *Report) writeSpreads(p *page, of func(Summary) map[string]Spread) {
	p.table(1, append([]string{"Model"}, score.Metrics...), r.rows(func(m Model, _ Run) (cells []string) {
		for _, metric := range score.Metrics {
			cells = append(cells, of(m.Summary)[metric].String())
		}
		return cells
	}))
}

func (r *Report) writeSeeds(p *page) {
	if !r.HasSeeds() {
		return
	}
	p.heading(2, "Seeds")
	p.paragraph("F1 over the seeds that finished: median (mean ± standard deviation).")
	for _, split := range splits {
		p.heading(3, "Over seeds on "+split.name)
		r.writeSpreads(p, split.spreads)
	}
	var rows [][]string
	for _, m := range r.Models {
		for _, run := range m.Runs {
			row := []string{m.label(), strconv.FormatInt(run.Seed, 10), "failed"}
			if run.Failure == "" {
				row = append(row[:2], MetricName(m.Metric, run.Dev), m.overall(run.Dev), m.overall(run.Test))
			}
			if m.Kind == ExternalKind {
				row[1] = dash
			} else if m.BestSeed != nil && run.Seed == *m.BestSeed {
				row[1] += " (best)"
			}
			rows = append(rows, row)
		}
	}
	p.heading(3, "Seed by seed")
	p.table(3, []string{"Model", "Seed", "Score", "Dev", "Test"}, rows)
}

func (m Model) overall(s score.Scores) string {
	return m.cell(s, typeMetric, func(score.Counts) string { return percent(m.Score(s)) })
}

// UnseenNote says how much of test is new to the models, or is empty if that is all of it.
func (r *Report) UnseenNote() string {
	if r.SeenTest == 0 {
		return ""
	}
	return fmt.Sprintf("F1 on the %d of %d test documents whose text does not stand in train.", r.UnseenTest, r.UnseenTest+r.SeenTest)
}

func (r *Report) writeUnseen(p *page) {
	if note := r.UnseenNote(); note != "" && r.UnseenTest > 0 {
		p.heading(2, "Test without the texts of train")
		if r.HasSeeds() {
			note += " Over seeds: median (mean ± standard deviation)."
		}
		p.paragraph(note)
		r.writeSpreads(p, func(s Summary) map[string]Spread { return s.UnseenTest })
	}
}
