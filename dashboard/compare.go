package dashboard

import (
	"cmp"
	"errors"
	"net/http"
	"slices"
	"strconv"

	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
)

// comparison is two experiments' results.
type comparison struct{ A, B *results }

func (d *dashboard) compare(w http.ResponseWriter, r *http.Request) error {
	all, err := d.source.experiments(r.Context())
	if err != nil {
		return err
	}
	var names []string
	for _, e := range all {
		if e.reported() {
			names = append(names, e.Name)
		}
	}
	slices.Sort(names)
	body := map[string]any{"Names": names}
	if len(names) > 1 {
		first := cmp.Or(r.FormValue("a"), names[0])
		second := cmp.Or(r.FormValue("b"), names[slices.IndexFunc(names, func(name string) bool { return name != first })])
		a, errA := find(all, first)
		b, errB := find(all, second)
		if err := errors.Join(errA, errB); err != nil {
			return err
		}
		var c comparison
		c.A, errA = d.load(r.Context(), a)
		c.B, errB = d.load(r.Context(), b)
		if err := cmp.Or(errA, errB); err != nil {
			return err
		}
		body["Pair"] = c
	}
	return page{Title: "Compare", Body: body}.send(w, r, "compare")
}

// SameGold reports whether dev and test are alike in both, as far as their measures tell.
func (c comparison) SameGold() bool {
	held := func(r *results) [][]string { return report.FactRows(r.Data[min(1, len(r.Data)):]) }
	return slices.EqualFunc(held(c.A), held(c.B), func(a, b []string) bool { return a[0] == "Format" || slices.Equal(a, b) })
}

// Sections sets the two side by side.
func (c comparison) Sections() []section {
	head := func(first string) []string { return []string{first, c.A.Experiment, c.B.Experiment, "Difference"} }
	best := section{ID: "best", Title: "The best model of each", Note: "F1 of " + c.A.Best + " and of " + c.B.Best + ", as the mean over seeds."}
	models := section{ID: "each", Title: "Model by model", Views: score.Metrics}
	types := section{ID: "types", Title: "The best models by event type", Views: []string{"ETI", "TC", "AC", "AC+"}}
	for _, s := range splits {
		overall := table{Split: string(s), Head: head("Score"), Fixed: true}
		for _, metric := range score.Metrics {
			overall.Rows = append(overall.Rows, sideBySide(words(metric), c.A.f1(c.A.Best, s, metric), c.B.f1(c.B.Best, s, metric))...)
			models.Tables = append(models.Tables, table{Split: string(s), View: metric, Head: head("Model"), Rows: c.byModel(s, metric)})
			types.Tables = append(types.Tables, table{Split: string(s), View: metric, Head: head("Event type"), Rows: c.byType(s, metric)})
		}
		best.Tables = append(best.Tables, overall)
	}
	var data []report.Split
	var names []string
	for _, r := range []*results{c.A, c.B} {
		for _, s := range r.Data {
			data, names = append(data, s), append(names, r.Experiment+": "+s.Name)
		}
	}
	return filled(best, models, types, section{ID: "corpus", Title: "The data", Tables: []table{factTable(data, names)}})
}

func (r *results) f1(model string, s split, metric string) cell {
	for _, m := range r.trained() {
		if m.Name == model {
			return overSeeds(m, s, metric, score.Counts.F1)
		}
	}
	return notApplicable
}

func (c comparison) byModel(s split, metric string) (rows [][]cell) {
	seen := map[string]bool{}
	for _, m := range slices.Concat(c.A.trained(), c.B.trained()) {
		if !seen[m.Name] {
			seen[m.Name] = true
			rows = append(rows, sideBySide(words(m.Name), c.A.f1(m.Name, s, metric), c.B.f1(m.Name, s, metric))...)
		}
	}
	return rows
}

func (c comparison) byType(s split, metric string) (rows [][]cell) {
	labels, a := c.A.byLabel(c.A.Best, s, metric, false)
	_, b := c.B.byLabel(c.B.Best, s, metric, false)
	for _, label := range labels {
		if _, both := b[label]; both {
			rows = append(rows, sideBySide(labelCell(label), percent(a[label].F1()), percent(b[label].F1()))...)
		}
	}
	return rows
}

// sideBySide gives a row with both scores and their difference, or none if neither applies.
func sideBySide(name, a, b cell) [][]cell {
	first, errA := strconv.ParseFloat(a.Sort, 64)
	second, errB := strconv.ParseFloat(b.Sort, 64)
	a.Bar, b.Bar = errA == nil, errB == nil
	switch {
	case a.Bar && b.Bar:
		return [][]cell{{name, a, b, change(second - first)}}
	case a.Bar || b.Bar:
		return [][]cell{{name, a, b, notApplicable}}
	}
	return nil
}
