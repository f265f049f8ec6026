package report

import "fmt"

// Int8Allowance is the F1 that int8 may cost a model on dev and still be its default on a CPU.
const Int8Allowance = 0.5

// Int8File holds an Int8, in the folder of a model for which it was measured.
const Int8File = "int8.json"

// Int8 is what a model's dev score comes to when its encoders compute in int8.
type Int8 struct {
	Metric string `json:"metric"`
	// Full is the score at the precision of training, and Int8 that in int8, with the same thresholds.
	Full float64 `json:"full"`
	Int8 float64 `json:"int8"`
}

// Cheap reports whether int8 was measured and costs less than the allowance. A score of 0 measures nothing.
func (m *Int8) Cheap() bool { return m != nil && m.Full > 0 && m.Full-m.Int8 < Int8Allowance }

func (r *Report) writeInt8(p *page) {
	var rows [][]string
	for _, m := range r.Models {
		if run, _ := m.Best(); run.Int8 != nil {
			use := map[bool]string{true: "int8", false: "full precision"}[run.Int8.Cheap()]
			rows = append(rows, []string{m.label(), use, MetricName(run.Int8.Metric, run.Dev), percent(run.Int8.Full), percent(run.Int8.Int8)})
		}
	}
	if len(rows) > 0 {
		p.heading(2, "int8")
		p.paragraph(fmt.Sprintf("On a CPU, a model extracts in int8 by default if that costs it under %g F1 on dev. "+
			"The scores above are at full precision. A fused model's two scores are not cross-fitted.", Int8Allowance))
		p.table(3, []string{"Model", "Default on a CPU", "Score", "Dev", "Dev in int8"}, rows)
	}
}
