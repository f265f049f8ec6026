package dashboard

import (
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
)

func (r *results) attributes() section {
	sec := section{ID: "attributes", Title: "Attributes", Views: []string{"Attribute", "Attribute+"},
		Note: "F1 of each model's best seed. " + report.AttributesNote}
	for _, s := range splits {
		for i, view := range sec.Views {
			t := table{Split: string(s), View: view}
			for _, m := range r.trained() {
				run, _ := m.Best()
				head, row := []string{"Model"}, []cell{r.nameCell(m)}
				for _, a := range m.Attributes(s.scores(run)) {
					counts := [...]score.Counts{a.Attribute, a.AttributePlus}[i]
					c := bar(counts.F1())
					c.Title = describeCounts(counts)
					head, row = append(head, a.Name), append(row, c)
				}
				if len(row) > 1 {
					t.Head, t.Rows = head, append(t.Rows, row)
				}
			}
			t.markBestInColumns(1)
			sec.Tables = append(sec.Tables, t)
		}
	}
	return sec
}
