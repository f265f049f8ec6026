package report

import (
	"fmt"
	"slices"
)

// Cost is what a model takes to train and to run (ODEE's table 5). What was not measured is 0. It differs
// from one run to the next, and so belongs in no model folder.
type Cost struct {
	Parameters int `json:"parameters"`
	// HeadParameters leaves out those of pretrained encoders.
	HeadParameters int `json:"headParameters"`
	// TrainingRate and PredictionRate are in documents a second.
	TrainingRate   float64 `json:"trainingRate,omitempty"`
	PredictionRate float64 `json:"predictionRate,omitempty"`
	// PeakMemory is the most bytes that the training process held in main memory.
	PeakMemory uint64 `json:"peakMemory,omitempty"`
}

// CostNote explains a table of costs.
const CostNote = "Speeds are documents a second, on the device that trained the model and beside whatever else ran there. Training counts " +
	"the scoring of dev after each epoch, and prediction is of dev and test. Memory is the training's peak in main memory, " +
	"not on a GPU. A fused model adds up its members."

// cost is that of the model's best seed, or nil for one that has an external part.
func (r *Report) cost(m Model) *Cost {
	run, ok := m.Best()
	switch {
	case !ok || m.External:
		return nil
	case run.Training != nil:
		return run.Training.cost()
	case run.Fusion == nil:
		return nil
	}
	// One rate that is not known makes the time infinite, and so the sum unknown too.
	total, seconds := &Cost{}, 1/run.Fusion.PredictionRate
	for _, name := range run.Fusion.Members {
		member, _ := r.Model(name)
		at := slices.IndexFunc(member.Runs, func(own Run) bool { return own.Seed == run.Seed && own.Training != nil })
		if at < 0 {
			return nil
		}
		part := member.Runs[at].Training.cost()
		total.Parameters += part.Parameters
		total.HeadParameters += part.HeadParameters
		seconds += 1 / part.PredictionRate
	}
	total.PredictionRate = 1 / seconds
	return total
}

func (t *Training) cost() *Cost {
	return &Cost{
		Parameters: t.Parameters, HeadParameters: t.Parameters - t.PretrainedParameters,
		TrainingRate: t.TrainingRate, PredictionRate: t.PredictionRate, PeakMemory: t.PeakMemory,
	}
}

// CostColumns head a table of costs, and say how to print each of Cost.Figures.
var CostColumns = []struct{ Heading, Format string }{
	{"Parameters", "%.2fM"}, {"Not pretrained", "%.2fM"}, {"Training, documents/s", "%.1f"}, {"Prediction, documents/s", "%.1f"}, {"Peak memory", "%.2f GB"},
}

// Figures gives a number for each of CostColumns.
func (c *Cost) Figures() []float64 {
	return []float64{float64(c.Parameters) / 1e6, float64(c.HeadParameters) / 1e6, c.TrainingRate, c.PredictionRate, float64(c.PeakMemory) / 1e9}
}

func (r *Report) writeCosts(p *page) {
	var rows [][]string
	for _, m := range r.Models {
		if m.Cost == nil {
			continue
		}
		row := []string{m.Name}
		for i, figure := range m.Cost.Figures() {
			if row = append(row, dash); figure > 0 {
				row[1+i] = fmt.Sprintf(CostColumns[i].Format, figure)
			}
		}
		rows = append(rows, row)
	}
	if rows == nil {
		return
	}
	header := []string{"Model"}
	for _, column := range CostColumns {
		header = append(header, column.Heading)
	}
	p.heading(2, "Size, speed and memory")
	p.paragraph(CostNote)
	p.table(1, header, rows)
}
