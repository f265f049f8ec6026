package report

import (
	"strconv"
	"strings"

	"eventsmith.dev/eventsmith/trainer/score"
)

func (r *Report) writeData(p *page) {
	if len(r.Data) == 0 {
		return
	}
	var names []string
	for _, split := range r.Data {
		names = append(names, split.Name)
	}
	p.heading(2, "Data")
	rows, whole := FactRows(r.Data), ""
	for _, row := range rows {
		// A table cell has no indentation.
		if strings.HasPrefix(row[0], " ") {
			row[0] = whole + row[0]
		} else {
			whole = row[0]
		}
	}
	p.table(1, append([]string{"Measure"}, names...), rows)
	r.writeCeilings(p)
	r.writeChanges(p)

	rows = nil
	for _, label := range CountLabels(r.Data) {
		row := []string{label.Type, label.Role}
		for _, count := range label.Counts {
			row = append(row, strconv.Itoa(count))
		}
		rows = append(rows, row)
	}
	p.heading(3, "Events by type, and arguments by role")
	p.table(2, append([]string{"Type", "Role"}, names...), rows)
}

func (r *Report) writeCeilings(p *page) {
	var rows [][]string
	for _, split := range r.Data {
		for _, c := range split.Ceilings {
			rows = append(rows, append([]string{split.Name, c.Encoder, strconv.Itoa(c.WindowTokens)}, c.F1s()...))
		}
	}
	if rows == nil {
		return
	}
	p.heading(3, "Best possible F1")
	p.paragraph("The score of a model that is always right, but knows only train's types and roles, marks only whole tokens, " +
		"and finds only the arguments in its trigger's window.")
	p.table(2, append([]string{"Split", "Tokens of", "Window"}, score.Metrics...), rows)
}

func (r *Report) writeChanges(p *page) {
	var rows [][]string
	for _, split := range r.Data {
		for _, omission := range split.Omissions() {
			rows = append(rows, []string{split.Name, omission.What, omission.First, strconv.Itoa(omission.Count)})
		}
	}
	if rows != nil {
		p.heading(3, "Left out or changed")
		p.table(3, []string{"Split", "What", "First", "Count"}, rows)
	}
}
