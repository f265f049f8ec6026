package dashboard

import (
	"strings"

	"eventsmith.dev/eventsmith/experiment/redact"
	"eventsmith.dev/eventsmith/trainer/analysis"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
)

// DataSections gives the findings about the corpus.
func (r *results) DataSections() []section {
	var names []string
	ceilings := table{Head: append([]string{"Split", "Tokens of", "Window"}, score.Metrics...)}
	omissions := table{Head: []string{"Split", "What", "First", "Count"}}
	for _, s := range r.Data {
		names = append(names, s.Name)
		for _, c := range s.Ceilings {
			ceilings.Rows = append(ceilings.Rows, append([]cell{words(s.Name), words(redact.URL(c.Encoder)), count(c.WindowTokens)}, figures(c.F1s())...))
		}
		for _, note := range s.Omissions() {
			omissions.Rows = append(omissions.Rows, []cell{words(s.Name), {Text: redact.Credentials(note.What), Class: "prose"}, {Text: redact.Credentials(note.First), Class: "prose"}, count(note.Count)})
		}
	}
	labels := table{Head: append([]string{"Type or role"}, names...)}
	for _, label := range report.CountLabels(r.Data) {
		row := []cell{labelCell(analysis.Label{Type: label.Type, Role: label.Role})}
		if label.Role != "" {
			row[0].Class = "part"
		}
		for _, n := range label.Counts {
			row = append(row, count(n))
		}
		labels.Rows = append(labels.Rows, row)
	}
	return filled(
		section{ID: "corpus", Title: "The corpus", Tables: []table{factTable(r.Data, names)}},
		section{ID: "ceilings", Title: "Best possible F1", Tables: []table{ceilings},
			Note: "What a model would score that is always right, but knows only train's labels, marks whole tokens and sees a window at a time."},
		section{ID: "omissions", Title: "Left out or changed", Tables: []table{omissions}},
		section{ID: "labels", Title: "Events by type, arguments by role", Tables: []table{labels}})
}

func factTable(data []report.Split, names []string) table {
	t := table{Head: append([]string{"Measure"}, names...), Fixed: true}
	for _, row := range report.FactRows(data) {
		name := words(strings.TrimSpace(row[0]))
		if name.Text != row[0] {
			name.Class = "part"
		}
		t.Rows = append(t.Rows, append([]cell{name}, figures(row[1:])...))
	}
	return t
}

func figures(texts []string) (cells []cell) {
	for _, text := range texts {
		cells = append(cells, cell{Text: text, Class: "number"})
	}
	return cells
}
