// Package report holds what training records and what an experiment's report says. It needs no cgo.
package report

import (
	"cmp"
	"slices"

	"eventsmith.dev/eventsmith/trainer/score"
	"eventsmith.dev/eventsmith/trainer/settings"
)

// FormatVersion is the version of report.json that this build writes.
const FormatVersion = 1

// typeMetric is the only score that a classifier has.
const typeMetric = "ETI"

// ExternalKind is the kind of another system, of which there are only predictions.
const ExternalKind = "external"

// Report is report.json: how the models of an experiment did. Every choice in it is made on dev.
type Report struct {
	Format     int    `json:"format"`
	Experiment string `json:"experiment"`
	// Metric is the dev score that ranks the models.
	Metric string `json:"metric"`
	// Best names the model with the highest mean on dev, of those that have a folder; it is empty if none
	// scores above 0.
	Best   string  `json:"best,omitempty"`
	Data   []Split `json:"data"`
	Models []Model `json:"models"`
	// Comparisons are added by Compare.
	Comparisons []Comparison `json:"comparisons,omitempty"`
	// SeenTest counts the test documents whose text stands in train, and UnseenTest the others. The caller
	// of Build sets them.
	SeenTest   int `json:"seenTest"`
	UnseenTest int `json:"unseenTest"`
	// Warnings are about the experiment as a whole, such as its data. The caller of Build adds them.
	Warnings []string `json:"warnings,omitempty"`
}

// Model is one trained or fused model, over all its seeds.
type Model struct {
	Name string `json:"name"`
	// Kind is empty for a fused model.
	Kind string        `json:"kind,omitempty"`
	Task settings.Task `json:"task,omitempty"`
	// External says that the model is another system, or a fusion with one, and so cannot extract.
	External bool `json:"external,omitempty"`
	// VariantOf names the model that this one is compared with as its variant.
	VariantOf string   `json:"variantOf,omitempty"`
	Settings  Settings `json:"settings,omitempty"`
	// Grid lists the points that were tried. All else is about the winner.
	Grid []Point `json:"grid,omitempty"`
	// Encoder is the one that training really used, whatever the experiment named.
	Encoder string `json:"encoder,omitempty"`
	// Metric is the dev score that chose BestSeed, which is nil if every seed failed.
	Metric   string  `json:"metric,omitempty"`
	BestSeed *int64  `json:"bestSeed,omitempty"`
	Summary  Summary `json:"summary,omitzero"`
	Cost     *Cost   `json:"cost,omitempty"`
	Runs     []Run   `json:"runs"`
	// Failure says why there is no model, when every seed failed.
	Failure  string   `json:"failure,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// Run is one seed of a model. It has either a Failure, or scores and, unless it is another system's,
// one of Training and Fusion.
type Run struct {
	Seed     int64        `json:"seed"`
	Training *Training    `json:"training,omitempty"`
	Fusion   *Fusion      `json:"fusion,omitempty"`
	Dev      score.Scores `json:"dev,omitzero"`
	Test     score.Scores `json:"test,omitzero"`
	// UnseenTest is on the test documents whose text does not stand in train.
	UnseenTest score.Scores `json:"unseenTest,omitzero"`
	// DevCalibration is of confidences from curves that were fitted without the document.
	DevCalibration  score.Calibration `json:"devCalibration,omitzero"`
	TestCalibration score.Calibration `json:"testCalibration,omitzero"`
	// Int8 is set where the run measured what int8 costs.
	Int8 *Int8 `json:"int8,omitempty"`
	// DevCrossFitted says that each dev document was predicted by a fusion fitted without it. Build sets
	// it where a Fusion has folds.
	DevCrossFitted bool   `json:"devCrossFitted,omitempty"`
	Failure        string `json:"failure,omitempty"`
}

// Outcome is a Run and the model that it belongs to.
type Outcome struct {
	Name      string
	Kind      string
	Task      settings.Task
	External  bool
	VariantOf string
	Settings  Settings
	Grid      []Point
	Run       Run
}

// Build groups outcomes by name, in order of first appearance, picks each model's best seed and the best
// model, and warns of models that find nothing. An empty metric means score.Best. Ties go to the earlier.
func Build(experiment, metric string, data []Split, outcomes []Outcome) (*Report, error) {
	r := &Report{Format: FormatVersion, Experiment: experiment, Metric: cmp.Or(metric, score.Best), Data: data, Models: []Model{}}
	if _, err := (score.Scores{}).Metric(r.Metric); err != nil {
		return nil, err
	}
	position := map[string]int{}
	for _, o := range outcomes {
		if _, seen := position[o.Name]; !seen {
			position[o.Name] = len(r.Models)
			r.Models = append(r.Models, Model{Name: o.Name})
		}
		m := &r.Models[position[o.Name]]
		m.Kind, m.Task = cmp.Or(m.Kind, o.Kind), cmp.Or(m.Task, o.Task)
		m.External, m.VariantOf, m.Grid = m.External || o.External, cmp.Or(m.VariantOf, o.VariantOf), o.Grid
		if len(o.Settings) > 0 {
			m.Settings = o.Settings
		}
		o.Run.DevCrossFitted = o.Run.Fusion != nil && o.Run.Fusion.Folds > 0
		m.Runs = append(m.Runs, o.Run)
	}
	for i := range r.Models {
		r.Models[i].choose(r.Metric)
		r.Models[i].summarise()
		r.Models[i].warn()
		r.Models[i].warnOfPoints()
		r.Models[i].Cost = r.cost(r.Models[i])
	}
	// Classifiers are ranked on another score, so they win only when they are all that there is.
	own := func(m Model) bool { return !m.External }
	r.Best = r.bestOn(r.Metric, own)
	if !slices.ContainsFunc(r.Models, func(m Model) bool { return own(m) && m.Metric == r.Metric }) {
		r.Best = r.bestOn(typeMetric, own)
	}
	return r, nil
}

func (r *Report) bestOn(metric string, among func(Model) bool) string {
	name, top := "", 0.0
	for _, m := range r.Models {
		if among(m) && m.rankedBy(metric) && m.Rank() > top {
			name, top = m.Name, m.Rank()
		}
	}
	return name
}

// rankedBy holds for a classifier too if the gold has only types, so that score.Best comes down to its score.
func (m Model) rankedBy(metric string) bool {
	run, ok := m.Best()
	return ok && MetricName(m.Metric, run.Dev) == MetricName(metric, run.Dev)
}

// Model finds a model by its name.
func (r *Report) Model(name string) (Model, bool) {
	if at := slices.IndexFunc(r.Models, func(m Model) bool { return m.Name == name }); at >= 0 {
		return r.Models[at], true
	}
	return Model{}, false
}

// MetricFor gives the score that ranks the models of a task, in an experiment with this metric.
func MetricFor(task settings.Task, metric string) string {
	if task == settings.Classifier {
		return typeMetric
	}
	return metric
}

// Best gives the run of the seed that is best on dev, and whether any seed gave a model.
func (m Model) Best() (Run, bool) {
	for _, run := range m.finished() {
		if m.BestSeed != nil && run.Seed == *m.BestSeed {
			return run, true
		}
	}
	return Run{}, false
}

func (m Model) finished() []Run {
	return slices.DeleteFunc(slices.Clone(m.Runs), func(run Run) bool { return run.Failure != "" })
}

// Score is the one by which the model is ranked.
func (m Model) Score(s score.Scores) float64 {
	value, _ := s.Metric(m.Metric) // Build has checked the name
	return value
}

func (m *Model) choose(metric string) {
	runs := m.finished()
	if len(runs) == 0 {
		m.Failure = m.Runs[0].Failure
		return
	}
	m.Metric = MetricFor(m.Task, metric)
	best := slices.MaxFunc(runs, func(a, b Run) int { return cmp.Compare(m.Score(a.Dev), m.Score(b.Dev)) })
	m.BestSeed = &best.Seed
	if best.Training != nil {
		m.Encoder = best.Training.Encoder
	}
}

// Counts gives the counts behind a score, and whether the score means anything for this model and gold.
func (m Model) Counts(s score.Scores, metric string) (score.Counts, bool) {
	counts, _ := s.Counts(metric)
	// Without triggers these only repeat AI and AC, but the experiment may rank by one.
	untied := s.TC.Gold == 0 && (metric == "AI+" || metric == "AC+") && metric != m.Metric
	return counts, counts.Gold > 0 && !untied && (m.Task != settings.Classifier || metric == typeMetric)
}
