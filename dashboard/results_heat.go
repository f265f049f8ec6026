package dashboard

import (
	"fmt"
	"slices"

	"eventsmith.dev/eventsmith/trainer/analysis"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
)

// heatMap sets models against event types, or against roles.
func (r *results) heatMap(roles bool) section {
	sec := section{ID: "types", Title: "Models by event type", Views: []string{"ETI", "TC", "AC", "AC+"}, Heat: true,
		Note: "F1 of each model's best seed. Where the best of a row moves from one model to another, the models have a recognition " +
			"bias that fusion can correct."}
	if roles {
		sec.ID, sec.Title, sec.Views, sec.Note = "roles", "Models by role", []string{"AC", "AC+"}, "The same for the arguments in each role."
	}
	for _, s := range splits {
		for _, metric := range sec.Views {
			sec.Tables = append(sec.Tables, r.heatTable(s, metric, roles))
		}
	}
	return sec
}

// byLabel gives a model's counts for the types, or the roles, that the gold uses.
func (r *results) byLabel(model string, s split, metric string, roles bool) (labels []analysis.Label, counts map[analysis.Label]score.Counts) {
	counts = map[analysis.Label]score.Counts{}
	for _, row := range r.breakdown(model, s).Labels {
		if row.Counts[metric].Gold > 0 && (row.Role != "") == roles {
			labels, counts[row.Label] = append(labels, row.Label), row.Counts[metric]
		}
	}
	return labels, counts
}

func labelCell(label analysis.Label) cell {
	if label.Role == "" {
		return words(label.Type)
	}
	return cell{Text: label.Role, Note: label.Type}
}

func (r *results) heatTable(s split, metric string, roles bool) table {
	t := table{Split: string(s), View: metric, Head: []string{"Event type", "Gold"}}
	if roles {
		t.Head[0] = "Role"
	}
	models := slices.DeleteFunc(r.trained(), func(m report.Model) bool {
		run, _ := m.Best()
		_, applies := m.Counts(s.scores(run), metric)
		return !applies
	})
	var labels []analysis.Label
	for _, m := range models {
		own, counts := r.byLabel(m.Name, s, metric, roles)
		if labels == nil { // the gold's, and so the same for every model
			labels = own
			for _, label := range labels {
				t.Rows = append(t.Rows, []cell{labelCell(label), count(counts[label].Gold)})
			}
		}
		t.Head = append(t.Head, m.Name)
		for i, label := range labels {
			c := number(counts[label].F1(), "%.0f")
			c.Class += fmt.Sprintf(" heat h%d", min(9, int(counts[label].F1()/10)))
			c.Title = describeCounts(counts[label])
			if r.path != "" && s == "dev" {
				c.Link = r.path + "/errors" + query{Model: m.Name, Type: label.Type, Role: label.Role}.String()
			}
			t.Rows[i] = append(t.Rows[i], c)
		}
	}
	for _, row := range t.Rows {
		var cells []*cell
		for i := range row[2:] {
			cells = append(cells, &row[2+i])
		}
		markBest(cells)
	}
	return t
}
