package report

import (
	"slices"

	"eventsmith.dev/eventsmith/trainer/score"
	"eventsmith.dev/eventsmith/trainer/settings"
)

// AttributesNote explains the scores of attributes.
const AttributesNote = "An attribute is right when its name and value, and its event's type and trigger, are. " +
	"Attribute+ also needs all of the event's arguments."

// mostAttributes is how many a table shows. report.json has them all.
const mostAttributes = 20

// AttributeScores are a run's scores for one attribute, or for all.
type AttributeScores struct {
	Name string
	score.AttributeCounts
}

// Attributes gives the scores of the attributes that the gold uses most, after their total if there are
// several. A classifier has none.
func (m Model) Attributes(s score.Scores) (rows []AttributeScores) {
	if m.Task == settings.Classifier {
		return nil
	}
	for _, name := range s.Attributes.Names() {
		if counts := s.Attributes.ByName[name]; counts.Attribute.Gold > 0 {
			rows = append(rows, AttributeScores{name, counts})
		}
	}
	slices.SortStableFunc(rows, func(a, b AttributeScores) int { return b.Attribute.Gold - a.Attribute.Gold })
	if len(rows) > 1 {
		rows = slices.Insert(rows[:min(len(rows), mostAttributes)], 0, AttributeScores{"(all)", s.Attributes.AttributeCounts})
	}
	return rows
}

func (r *Report) writeAttributes(p *page) {
	var rows [][]string
	for _, split := range splits {
		for _, m := range r.Models {
			run, _ := m.Best()
			for _, a := range m.Attributes(split.scores(run)) {
				cells := []string{none, none, none, none}
				if c := a.Attribute; c.Predicted > 0 {
					cells = []string{percent(c.Precision()), percent(c.Recall()), percent(c.F1()), percent(a.AttributePlus.F1())}
				}
				rows = append(rows, append([]string{split.name, m.label(), a.Name}, cells...))
			}
		}
	}
	if rows != nil {
		p.heading(2, "Attributes")
		p.paragraph(AttributesNote)
		p.table(3, []string{"Split", "Model", "Attribute", "Precision", "Recall", "F1", "Attribute+ F1"}, rows)
	}
}
