package report

import (
	"fmt"

	"eventsmith.dev/eventsmith/trainer/score"
)

// sureBin is the first bin of the predictions at 0.9 or more.
const sureBin = 9

func (r *Report) writeCalibration(p *page) {
	p.heading(2, "Calibration")
	p.paragraph("The calibration error is how far confidences lie from the share of predictions that are right, in points, " +
		"averaged over ten bins; lower is better. An event is right by its type and trigger, and an argument as for AC+. " +
		"On dev, each document's confidences come from curves that were fitted without it.")
	header := []string{"Model", "Events, dev", "Arguments, dev", "Events, test", "Arguments, test",
		"Test events right at 0.9 or more", "Test arguments right at 0.9 or more"}
	p.table(1, header, r.rows(func(_ Model, run Run) []string {
		dev, test := run.DevCalibration, run.TestCalibration
		return []string{gap(dev.Events), gap(dev.Arguments), gap(test.Events), gap(test.Arguments), sure(test.Events), sure(test.Arguments)}
	}))
}

func gap(r score.Reliability) string {
	if r.From(0).Predicted == 0 {
		return dash
	}
	return percent(r.Gap())
}

func sure(r score.Reliability) string {
	if bin := r.From(sureBin); bin.Predicted > 0 {
		return fmt.Sprintf("%d of %d", bin.Right, bin.Predicted)
	}
	return dash
}
