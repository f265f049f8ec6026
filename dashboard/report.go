package dashboard

import (
	"context"
	"encoding/json"
	"html/template"
	"io"

	"eventsmith.dev/eventsmith/dashboard/drawing"
	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/trainer/report"
)

// ReportFile is the name of the report that a run leaves for a browser.
const ReportFile = "report.html"

// WriteReport writes the results pages as one file that needs no server, from a report and the analysis
// in a run's folder. It quotes that many of the dev documents that the best model errs on, and with 0
// none of the corpus's text.
func WriteReport(ctx context.Context, w io.Writer, dir string, r *report.Report, run record.Run, quoted int) error {
	f, err := filesIn(dir)
	if err != nil {
		return err
	}
	res, err := analysed(ctx, f, r)
	if err != nil {
		return err
	}
	// A finished run's keys are those of the version that ran it, which may have planned otherwise.
	if !run.Status.Phase.Finished() {
		run.Status.Steps = plan.Statuses(run.Steps())
	}
	return res.writeReport(ctx, w, run.Status, quoted)
}

func (r *results) writeReport(ctx context.Context, w io.Writer, status v1alpha1.Status, quoted int) error {
	curves, err := reportedSeries(ctx, r.files, trainings(status))
	if err != nil {
		return err
	}
	data, err := json.Marshal(curves)
	if err != nil {
		return err
	}
	r.path = "" // a file has no pages to link to
	content := map[string]any{
		"Results": r, "Curves": string(data), "Script": template.JS(script()), "Style": template.CSS(style()),
		"Policy": "default-src 'none'; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; " +
			"script-src " + drawing.Hash(script()) + "; style-src " + drawing.Hash(style()),
	}
	if quoted > 0 {
		if content["Errors"], err = r.search(ctx, query{Limit: quoted, Budget: quoted * pageBytes}); err != nil {
			return err
		}
	}
	return templates().ExecuteTemplate(w, "report", content)
}
