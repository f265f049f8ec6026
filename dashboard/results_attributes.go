package dashboard

import (
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
)

func (r *results) attributes() section {
	sec := section{ID: "attributes", Title: "Attributes", Views: []string{"Attribute", "Attribute+"},
		Note: "F1 of each model's best seed. " + report.AttributesNote}
	sec.Tables = r.barTables(sec.Views, func(m report.Model, s split, view string) (bars []namedCounts) {
		run, _ := m.Best()
		for _, a := range m.Attributes(s.scores(run)) {
			bars = append(bars, namedCounts{a.Name, map[string]score.Counts{"Attribute": a.Attribute, "Attribute+": a.AttributePlus}[view]})
		}
		return bars
	})
	return sec
}
