package dashboard

import (
	"fmt"

	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
)

// spreadTable has a row for each model with the scores that spreads gives of it.
func (r *results) spreadTable(spreads func(report.Summary) map[string]report.Spread, show func(report.Spread) cell) table {
	t := table{Head: append([]string{"Model"}, score.Metrics...)}
	for _, m := range r.trained() {
		row := []cell{r.nameCell(m)}
		for _, metric := range score.Metrics {
			row = append(row, show(spreads(m.Summary)[metric]))
		}
		t.Rows = append(t.Rows, row)
	}
	t.markBestInColumns(1)
	return t
}

func (r *results) medians() section {
	sec := section{ID: "seeds", Title: "Over seeds", Note: "The median F1 over the seeds that finished, with the lowest and the highest."}
	if !r.HasSeeds() {
		return sec
	}
	for _, s := range splits {
		t := r.spreadTable(func(all report.Summary) map[string]report.Spread { return of(s, all.Dev, all.Test) }, median)
		t.Split = string(s)
		sec.Tables = append(sec.Tables, t)
	}
	return sec
}

func (r *results) unseen() section {
	sec := section{ID: "unseen", Title: "Test without the texts of train", Note: r.UnseenNote()}
	if sec.Note != "" && r.UnseenTest > 0 {
		t := r.spreadTable(func(all report.Summary) map[string]report.Spread { return all.UnseenTest }, mean)
		t.Split = "test"
		sec.Note, sec.Tables = sec.Note+" Choose Test to see it.", []table{t}
	}
	return sec
}

func (r *results) differences() section {
	sec := section{ID: "differences", Title: "Differences", Note: report.ComparisonNote}
	metrics, headings := r.Compared()
	for _, s := range splits {
		t := table{Split: string(s), Head: append([]string{"Model", "Against"}, headings...)}
		for _, c := range r.Comparisons {
			row := []cell{words(c.Model), {Text: c.Against, Note: c.Why}}
			for _, metric := range metrics {
				d, has := of(s, c.Dev, c.Test)[metric]
				row = append(row, difference(d, has))
			}
			t.Rows = append(t.Rows, row)
		}
		sec.Tables = append(sec.Tables, t)
	}
	return sec
}

// difference has a colour only where its interval leaves out 0.
func difference(d report.Difference, applies bool) cell {
	if !applies {
		return notApplicable
	}
	c := change(d.By)
	if c.Note = d.Range(); !d.Decides() {
		c.Class = "number"
	}
	return c
}

func (r *results) grids() section {
	sec := section{ID: "grids", Title: "Grids", Note: report.GridNote}
	for _, m := range r.Models {
		t := table{View: m.Name, Head: []string{"Point", "Settings", "Seeds", "Dev"}}
		for at, point := range m.Grid {
			name := words(report.PointName(at))
			if point.Winner {
				name.Note, name.Class = "★ winner", "winner"
			}
			seeds := count(point.Dev.Seeds)
			seeds.Note = fmt.Sprintf("of %d", len(m.Runs))
			t.Rows = append(t.Rows, []cell{name, {Text: point.Settings.String(), Class: "prose"}, seeds, mean(point.Dev)})
		}
		sec.Views, sec.Tables = append(sec.Views, m.Name), append(sec.Tables, t)
	}
	return sec
}

func (r *results) costs() section {
	t := table{Head: []string{"Model"}}
	for _, column := range report.CostColumns {
		t.Head = append(t.Head, column.Heading)
	}
	for _, m := range r.trained() {
		if m.Cost == nil {
			continue
		}
		row := []cell{r.nameCell(m)}
		for i, figure := range m.Cost.Figures() {
			if row = append(row, notApplicable); figure > 0 {
				row[1+i] = number(figure, report.CostColumns[i].Format)
			}
		}
		t.Rows = append(t.Rows, row)
	}
	return section{ID: "costs", Title: "Size, speed and memory", Note: report.CostNote, Tables: []table{t}}
}
