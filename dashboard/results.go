package dashboard

import (
	"context"
	"net/http"
	"path"
	"slices"

	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/redact"
	"eventsmith.dev/eventsmith/trainer/analysis"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
)

// results is a report with its analysis, from which the dashboard and report.html make the same sections.
type results struct {
	*report.Report
	summary analysis.Summary
	files   files
	// path is the address of the experiment's pages, or empty where there are none.
	path string
}

// split picks dev or test out of whatever has both.
type split string

var splits = []split{"dev", "test"}

func of[T any](s split, dev, test T) T {
	if s == "dev" {
		return dev
	}
	return test
}

func (s split) scores(run report.Run) score.Scores { return of(s, run.Dev, run.Test) }

func (d *dashboard) load(ctx context.Context, e Experiment) (*results, error) {
	f, err := d.source.results(ctx, e)
	if err != nil {
		return nil, err
	}
	var r report.Report
	if err := f.decode(ctx, record.ReportFile, 0, -1, &r); err != nil {
		return nil, err
	}
	r.Experiment = e.Name
	res, err := analysed(ctx, f, &r)
	res.path = e.Path()
	return res, err
}

func analysed(ctx context.Context, f files, r *report.Report) (*results, error) {
	res := &results{Report: r, files: f}
	return res, f.decode(ctx, path.Join(analysis.Dir, analysis.SummaryFile), 0, -1, &res.summary)
}

func (d *dashboard) resultsPage(w http.ResponseWriter, r *http.Request, e Experiment) error {
	res, err := d.load(r.Context(), e)
	if err != nil {
		return err
	}
	return page{Title: "Results", Experiment: &e, Tab: "results", Body: res}.send(w, r, "results")
}

func (d *dashboard) dataPage(w http.ResponseWriter, r *http.Request, e Experiment) error {
	res, err := d.load(r.Context(), e)
	if err != nil {
		return err
	}
	return page{Title: "Data", Experiment: &e, Tab: "data", Body: res}.send(w, r, "data")
}

// trained gives the models of which some seed did not fail.
func (r *results) trained() []report.Model {
	return slices.DeleteFunc(slices.Clone(r.Models), func(m report.Model) bool { return m.BestSeed == nil })
}

func (r *results) breakdown(model string, s split) analysis.Breakdown {
	for _, m := range r.summary.Models {
		if m.Name == model {
			return of(s, m.Dev, m.Test)
		}
	}
	return analysis.Breakdown{}
}

// Cautions gives all that the reader should not miss. A failure's words are the worker's own, and lose
// whatever they quote.
func (r *results) Cautions() []string {
	quiet := *r.Report
	quiet.Models = slices.Clone(r.Models)
	for i, m := range quiet.Models {
		quiet.Models[i].Failure, quiet.Models[i].Warnings = redact.Status(m.Failure), nil
		for _, warning := range m.Warnings {
			quiet.Models[i].Warnings = append(quiet.Models[i].Warnings, redact.Status(warning))
		}
	}
	return slices.Concat(r.GoldNotes(), quiet.AllWarnings())
}

// Sections gives the parts of the results page that have something to show.
func (r *results) Sections() []section {
	return filled(r.scores(), r.medians(), r.differences(), r.unseen(), r.grids(), r.subsets(), r.attributes(),
		r.heatMap(false), r.heatMap(true), r.fusion(), r.detection(), r.models(), r.costs())
}

func filled(sections ...section) []section {
	for i := range sections {
		s := &sections[i]
		s.Tables = slices.DeleteFunc(s.Tables, func(t table) bool { return len(t.Rows) == 0 })
		s.Views = slices.DeleteFunc(slices.Clone(s.Views), func(view string) bool {
			return !slices.ContainsFunc(s.Tables, func(t table) bool { return t.View == view })
		})
	}
	return slices.DeleteFunc(sections, func(s section) bool { return len(s.Tables) == 0 })
}

func (r *results) nameCell(m report.Model) cell {
	c := words(m.Name)
	if run, _ := m.Best(); run.Fusion != nil {
		c.Note = "fused"
	}
	if m.External {
		c.Note = "predictions only"
	}
	if m.Name == r.Best {
		c.Note, c.Class = "★ best on dev", "winner"
	}
	return c
}
