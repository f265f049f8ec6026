package plan

import (
	"cmp"
	"fmt"
	"slices"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/settings"
)

// A revision rises whenever the same inputs would give a different result, so that stored results
// are not reused. Each kind of model has its own in settings.Kind.
const (
	fusionRevision = 4
	choiceRevision = 1
	reportRevision = 7
)

// Prepare gives the first step of a defaulted, valid spec. Nothing says whether the files behind
// the spec's paths have changed, so the step is keyed by run, which must be new for each local run
// or generation of an Experiment. Relative paths start from dir.
func Prepare(spec *v1alpha1.Spec, run, dir string) Step {
	p := &Preparation{Data: spec.Data, Schema: spec.Schema, External: spec.External, Metrics: []string{spec.Metric}, Dir: dir}
	for _, model := range spec.Resolve() {
		if model.Pretrained() && !slices.Contains(p.Encoders, model.Encoder) {
			p.Encoders = append(p.Encoders, model.Encoder)
		}
		view := View{Encoder: cmp.Or(model.Encoder, settings.Scratch), WindowTokens: model.Settings.WindowTokens}
		if model.Kind.Task != settings.Classifier && !slices.Contains(p.Views, view) {
			p.Views = append(p.Views, view)
		}
		if metric := model.Settings.Metric; metric != "" && !slices.Contains(p.Metrics, metric) {
			p.Metrics = append(p.Metrics, metric)
		}
	}
	return Step{Name: "prepare", Key: key("prepare", run, p), Prepare: p}
}

// For gives the steps that follow prepare: trainings and the choices in their grids, then fusions, and last the report.
//
// Failed gives the reason for each key that has failed for good. Such a step stays in the plan, but
// those after it go without it, and so change their keys: ask again after each failure.
func For(spec *v1alpha1.Spec, prepared Prepared, failed map[string]string) []Step {
	p := planner{spec: spec, prepared: prepared, failed: failed}
	p.report = Reporting{Corpus: prepared.Corpus, Findings: prepared.Findings, Metric: spec.Metric}
	fusable := map[int64][]Result{}
	for _, model := range spec.Models {
		for _, result := range p.model(model) {
			if spec.Fuses(result.Name) {
				fusable[result.Seed] = append(fusable[result.Seed], result)
			}
			result.VariantOf = spec.VariantOf(model)
			p.report.Results = append(p.report.Results, result)
		}
	}
	for _, system := range spec.External {
		result := Result{Name: system.Name, Key: prepared.External[system.Name], Task: settings.Joint, Kind: report.ExternalKind, External: true}
		p.report.Results = append(p.report.Results, result)
		for _, seed := range spec.Seeds {
			if spec.Fuses(result.Name) {
				fusable[seed] = append(fusable[seed], result)
			}
		}
	}
	for _, name := range slices.Concat(spec.Ablations, []string{v1alpha1.MFHEE, v1alpha1.Ensemble, v1alpha1.Combined}) {
		for _, seed := range spec.Seeds {
			p.fuse(name, seed, fusable[seed])
		}
	}
	return append(p.steps, Step{
		Name: ReportStep, Key: key("report", reportRevision, p.report), Needs: keys(finished(p.report.Results)), Report: &p.report,
	})
}

type planner struct {
	spec     *v1alpha1.Spec
	prepared Prepared
	failed   map[string]string
	steps    []Step
	report   Reporting
}

// model gives a result for each seed.
func (p *planner) model(m v1alpha1.Model) (results []Result) {
	points := p.spec.Points(m)
	if len(points) > 1 {
		return p.grid(points)
	}
	for _, seed := range p.spec.Seeds {
		results = append(results, p.train(m.Name, points[0], seed))
	}
	return results
}

func (p *planner) train(name string, model v1alpha1.Resolved, seed int64) Result {
	corpus, encoder := p.prepared.Corpus, p.prepared.Encoders[model.Encoder]
	result := Result{
		Name: model.Name, Seed: seed, Task: model.Kind.Task, Kind: model.Kind.Name, Encoder: model.Encoder, Own: model.Own,
		// Test is here because the result holds its candidates. Names, resources and the time
		// between checkpoints are not, as they change nothing in the model.
		Key: key("train", model.Kind.Name, model.Kind.Revision, model.Settings, seed, corpus, encoder),
	}
	return p.add(trainingPrefix+name, result, Step{Train: &Training{Model: model, Seed: seed, Corpus: corpus, Encoder: encoder}})
}

func (p *planner) fuse(name string, seed int64, trained []Result) {
	if membersOf(name, trained) == nil {
		return
	}
	members := membersOf(name, finished(trained))
	if members == nil {
		p.report.Results = append(p.report.Results, Result{
			Name: name, Seed: seed, External: name == v1alpha1.Combined, Failure: "too few of its members were trained",
		})
		return
	}
	result := Result{Name: name, Seed: seed, Task: settings.Classifier, Members: members, External: name == v1alpha1.Combined}
	var inputs []string
	for _, member := range members {
		// A fused model knows its members by name.
		inputs = append(inputs, member.Name, member.Key)
		inputs = append(inputs, keys(member.Points)...)
		if member.Task != settings.Classifier {
			result.Task = settings.Joint
		}
	}
	fusion := &Fusion{Members: members, Corpus: p.prepared.Corpus, Metric: p.spec.Metric}
	if slices.Contains(p.spec.Ablations, name) {
		fusion.Ablation, result.VariantOf = name, v1alpha1.MFHEE
	}
	// The corpus is here for a fusion of other systems alone, whose keys say nothing of the gold.
	result.Key = key("fuse", fusionRevision, inputs, fusion.Corpus, fusion.Metric, fusion.Ablation)
	result = p.add("fuse-"+name, result, Step{Needs: keys(members), Fuse: fusion})
	p.report.Results = append(p.report.Results, result)
}

// membersOf picks the members of a fused model, or nil if the models are too few to make it. Those of
// HEE are the ones among which its step chooses.
func membersOf(fused string, models []Result) []Result {
	// Only one fusion takes other systems, so that the others stay models that can extract.
	isExternal := func(r Result) bool { return r.External }
	if fused != v1alpha1.Combined {
		models = slices.DeleteFunc(slices.Clone(models), isExternal)
	} else if !slices.ContainsFunc(models, isExternal) {
		return nil
	}
	of := func(tasks ...settings.Task) []Result {
		return slices.DeleteFunc(slices.Clone(models), func(r Result) bool { return !slices.Contains(tasks, r.Task) })
	}
	members := of(settings.Classifier, settings.Tagger)
	var needed []settings.Task
	switch fused {
	case v1alpha1.Ensemble, v1alpha1.Combined:
		members, needed = of(settings.Joint, settings.Classifier, settings.Tagger), []settings.Task{settings.Joint}
	case v1alpha1.MFEE:
		members = of(settings.Tagger)
	case v1alpha1.HEE:
		needed = []settings.Task{settings.Classifier, settings.Tagger}
	}
	if len(members) < 2 || slices.ContainsFunc(needed, func(task settings.Task) bool { return len(of(task)) == 0 }) {
		return nil
	}
	return members
}

// add enters the step that makes a result, and gives the result with its failure.
func (p *planner) add(name string, result Result, step Step) Result {
	step.Name, step.Key = name, result.Key
	if len(p.spec.Seeds) > 1 {
		step.Name += fmt.Sprintf("-seed%d", result.Seed)
	}
	p.steps = append(p.steps, step)
	result.Failure = p.failed[result.Key]
	return result
}

func finished(results []Result) []Result {
	return slices.DeleteFunc(slices.Clone(results), Result.failed)
}

// keys gives those of the steps behind the results. Another system has none: prepare commits its predictions.
func keys(results []Result) (list []string) {
	for _, r := range results {
		if r.Kind != report.ExternalKind {
			list = append(list, r.Key)
		}
	}
	return list
}
