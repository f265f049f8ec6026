package report

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"eventsmith.dev/eventsmith/trainer/score"
)

const (
	// dash stands for a score that does not apply, and none for one with no predictions behind it.
	dash = "-"
	none = "none"
)

// Plain makes one line of any text, without the control characters that would steer a terminal.
func Plain(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }), " ")
}

func (m Model) fused() bool {
	run, _ := m.Best()
	return run.DevCrossFitted
}

func (r *Report) hasFusion() bool { return slices.ContainsFunc(r.Models, Model.fused) }

const externalNote = "‡ is or needs another system: it has predictions but no model folder, and is never the best"

func (r *Report) hasExternal() bool {
	return slices.ContainsFunc(r.Models, func(m Model) bool { return m.External })
}

func (m Model) label() string {
	label := m.Name
	if m.fused() {
		label += " †"
	}
	if m.External {
		label += " ‡"
	}
	return label
}

func (m Model) f1s(s score.Scores, metrics []string) []string {
	cells := make([]string, len(metrics))
	for i, metric := range metrics {
		cells[i] = m.cell(s, metric, func(c score.Counts) string { return percent(c.F1()) })
	}
	return cells
}

// cell shows a score, unless it does not apply or nothing was predicted.
func (m Model) cell(s score.Scores, metric string, show func(score.Counts) string) string {
	switch counts, ok := m.Counts(s, metric); {
	case !ok:
		return dash
	case counts.Predicted == 0:
		return none
	default:
		return show(counts)
	}
}

func percent(value float64) string { return fmt.Sprintf("%.1f", value) }

// Verdict names the best model.
func (r *Report) Verdict() string {
	m, _ := r.Model(r.Best)
	run, ok := m.Best()
	if !ok {
		return "No model is best: none scores above 0 on dev."
	}
	text := fmt.Sprintf("Best on dev: %s, with %s %s", m.Name, MetricName(m.Metric, run.Dev), percent(m.Rank()))
	if test, scored := m.Summary.Test[m.Metric]; scored {
		text += fmt.Sprintf(" (%s on test)", percent(test.Mean))
	}
	if seeds := len(m.finished()); seeds > 1 {
		text += fmt.Sprintf(", averaged over %d seeds", seeds)
	}
	return text + "."
}

// MetricName spells out score.Best, whose meaning depends on the gold.
func MetricName(metric string, s score.Scores) string {
	switch {
	case metric != score.Best:
		return metric
	case s.Sole() != "":
		return s.Sole()
	}
	return "mean of TC and AC+"
}
