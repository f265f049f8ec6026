package plan

import (
	"fmt"
	"slices"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/trainer/report"
)

// grid plans every point of a model with every seed, and the step that picks the winner. The plan never
// learns which that is: later steps are given all points, and read the choice.
func (p *planner) grid(points []v1alpha1.Resolved) []Result {
	model, seeds := points[0], p.spec.Seeds
	trials := make([][]Result, len(points))
	for i, point := range points {
		for _, seed := range seeds {
			trials[i] = append(trials[i], p.train(point.Name+"-"+report.PointName(i), point, seed))
		}
	}
	// Means can be compared only over the same seeds, and a failure must not help a point to win.
	fullest := slices.MaxFunc(trials, func(a, b []Result) int { return len(finished(a)) - len(finished(b)) })
	choosing := &Choosing{Dev: p.prepared.Corpus.Dev, Metric: report.MetricFor(model.Kind.Task, p.spec.Metric)}
	step := Step{Name: "choose-" + model.Name, Choose: choosing}
	for _, own := range trials {
		complete := slices.EqualFunc(own, fullest, func(a, b Result) bool { return a.failed() == b.failed() })
		choosing.Points = append(choosing.Points, Trial{Keys: keys(finished(own)), Eligible: complete})
		step.Needs = append(step.Needs, keys(finished(own))...)
	}
	if step.Key = key("choose", choiceRevision, choosing); len(step.Needs) > 0 {
		p.steps = append(p.steps, step)
	}

	results := make([]Result, len(seeds))
	for at, seed := range seeds {
		r := Result{Name: model.Name, Seed: seed, Key: step.Key, Task: model.Kind.Task, Kind: model.Kind.Name, Failure: fullest[at].Failure}
		if reason := p.failed[step.Key]; reason != "" {
			r.Failure = fmt.Sprintf("%s: %s", step.Name, reason)
		}
		for _, own := range trials {
			r.Points = append(r.Points, own[at])
		}
		results[at] = r
	}
	return results
}

// Settle puts the winning point, by the model's name, in the place of each result and member that has a grid.
func Settle(results []Result, winners map[string]int) []Result {
	settled := slices.Clone(results)
	for i, r := range settled {
		if r.Points != nil && !r.failed() {
			settled[i] = r.Points[winners[r.Name]]
			settled[i].VariantOf = r.VariantOf
		}
		settled[i].Members = Settle(r.Members, winners)
	}
	return settled
}

// Kept gives what stands for each model of the step's report: its winning point, with the seed that is
// best on dev.
func (p *Reporting) Kept(r *report.Report) []Result {
	return slices.DeleteFunc(Settle(p.Results, r.Winners()), func(result Result) bool {
		m, _ := r.Model(result.Name)
		return m.BestSeed == nil || *m.BestSeed != result.Seed
	})
}
