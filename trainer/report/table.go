package report

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
)

// Table gives the F1 of every model's best seed for a terminal, then the best model and any warnings.
func (r *Report) Table() string {
	metrics := []string{typeMetric, "TC", "AC", "AC+", "Event"}
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	header := strings.Join(metrics, "\t")
	gap := strings.Repeat("\t", len(metrics))
	_, _ = fmt.Fprintf(w, "F1\tdev%s\ttest%s\nmodel\t%s\t\t%s\t\n", gap, gap, header, header)
	for _, m := range r.Models {
		cells := []string{Plain(m.label())}
		if run, ok := m.Best(); ok {
			cells = slices.Concat(cells, m.f1s(run.Dev, metrics), []string{""}, m.f1s(run.Test, metrics))
		} else {
			cells = slices.Concat(cells, []string{"failed"}, make([]string, 2*len(metrics)))
		}
		_, _ = fmt.Fprintln(w, strings.Join(cells, "\t")+"\t")
	}
	_ = w.Flush() // a strings.Builder does not fail

	var lines []string
	for line := range strings.Lines(b.String()) {
		lines = append(lines, strings.TrimRight(line, " \n"))
	}
	if r.HasSeeds() {
		lines = append(lines, "Each row is the seed that is best on dev; the report has all.")
	}
	if r.hasFusion() {
		lines = append(lines, "† dev scores are cross-fitted")
	}
	if r.hasExternal() {
		lines = append(lines, externalNote)
	}
	for _, note := range r.GoldNotes() {
		lines = append(lines, Plain(note))
	}
	lines = append(lines, "", Plain(r.Verdict()))
	for _, warning := range r.AllWarnings() {
		lines = append(lines, "warning: "+Plain(warning))
	}
	return strings.Join(lines, "\n") + "\n"
}
