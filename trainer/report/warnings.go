package report

import (
	"fmt"
	"slices"
	"strings"

	"eventsmith.dev/eventsmith/trainer/score"
)

// AllWarnings gathers all that the reader should not miss.
func (r *Report) AllWarnings() []string {
	all := slices.Concat(r.readingWarnings(), r.Warnings)
	for _, m := range r.Models {
		if m.Failure != "" {
			all = append(all, m.Name+" failed: "+m.Failure)
		}
		for _, warning := range m.Warnings {
			all = append(all, m.Name+": "+warning)
		}
	}
	return all
}

// readingWarnings give a line for each split in which reading left something out or changed it.
func (r *Report) readingWarnings() []string {
	var warnings []string
	for _, split := range r.Data {
		var notes []string
		for _, note := range split.Source.Notes {
			notes = append(notes, fmt.Sprintf("%s (%d)", note.What, note.Count))
		}
		if notes != nil {
			warnings = append(warnings, fmt.Sprintf("reading %s: %s", split.Name, strings.Join(notes, "; ")))
		}
	}
	return warnings
}

func (m *Model) warn() {
	for _, run := range m.Runs {
		who := "it"
		if len(m.Runs) > 1 {
			who = fmt.Sprintf("seed %d", run.Seed)
		}
		if run.Failure != "" {
			if run.Failure != m.Failure {
				m.Warnings = append(m.Warnings, who+" failed: "+run.Failure)
			}
			continue
		}
		dev, test := m.fault(run.Dev), m.fault(run.Test)
		if dev != "" && dev == test {
			dev, test = dev+" on dev or test", ""
		} else if dev != "" {
			dev += " on dev"
		}
		devAdvice, testAdvice := "train it for more epochs or on more examples", "check that test is like the training data"
		if run.Fusion != nil {
			devAdvice = "look at its members"
		} else if m.External {
			devAdvice = "check that its labels and offsets are those of the data"
			testAdvice = devAdvice
		}
		if dev != "" {
			m.Warnings = append(m.Warnings, fmt.Sprintf("%s %s; %s", who, dev, devAdvice))
		}
		if test != "" {
			m.Warnings = append(m.Warnings, fmt.Sprintf("%s %s on test; %s", who, test, testAdvice))
		}
	}
}

// fault explains a score of 0, naming the broadest thing that is wrong.
func (m Model) fault(s score.Scores) string {
	levels := []struct{ metric, none, wrong string }{
		{typeMetric, "predicts nothing", "gets no event type right"},
		{"TC", "predicts no triggers", "gets no trigger right"},
		{"AC", "predicts no arguments", "gets no argument right"},
	}
	for _, level := range levels {
		switch counts, ok := m.Counts(s, level.metric); {
		case ok && counts.Predicted == 0:
			return level.none
		case ok && counts.Right == 0:
			return level.wrong
		}
	}
	return ""
}

func (m *Model) warnOfPoints() {
	for at, point := range m.Grid {
		// The runs tell of the winner's failures.
		if point.Failure != "" && point.Failure != m.Failure && !point.Winner {
			m.Warnings = append(m.Warnings, fmt.Sprintf("point %s could not win, as it failed: %s", PointName(at), point.Failure))
		}
	}
}
