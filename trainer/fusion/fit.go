package fusion

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
)

// fewestExamples is how many right rows, and how many wrong ones, trees need to be worth trying.
const fewestExamples = 20

// Fit learns to fuse the members from their candidates on dev: sets[i][j] are those of Members[i]
// for dev[j]. Of train it reads only the labels. The thresholds for triggers and arguments maximise metric.
// crossFitted is dev as predicted by trees that had not seen it, so its scores can be reported; the
// model's trees have seen it all.
func Fit(design Design, train, dev []event.Document, sets [][]candidate.Set, metric string,
) (m *Model, crossFitted []candidate.Set, err error) {
	m = &Model{Design: design}
	if err := m.check(dev, sets); err != nil {
		return nil, nil, err
	}
	if len(dev) == 0 {
		return nil, nil, errors.New("the fusion is fitted on dev, which has no documents")
	}
	if _, err := (score.Scores{}).Metric(metric); err != nil {
		return nil, nil, err
	}

	if m.Without != Trees {
		m.precedent = learnPrecedent(train, m.Schema)
	}
	f := fitting{Model: m, dev: dev, folds: corpus.Folds(dev)}
	for i, doc := range dev {
		f.docs = append(f.docs, m.newDocument(doc.Text, sets, i))
		f.truths = append(f.truths, newTruth(doc.Events, m.Schema))
	}
	m.summary = report.Fusion{Documents: len(dev), Folds: distinct(f.folds), Levels: []report.FusionLevel{}}
	if m.Without == Trees {
		m.summary.Folds = 0
	}
	for _, member := range m.Members {
		m.summary.Members = append(m.summary.Members, member.Name)
	}
	for at := m.top(); at < depth; at++ {
		if err := f.fitLevel(at); err != nil {
			m.Close()
			return nil, nil, fmt.Errorf("fit the fusion's %s: %w", stages[at].name, err)
		}
	}
	m.summary.Thresholds, _ = f.tune(arguments, metric)
	if m.top() == types {
		m.summary.Thresholds.Type = m.levels[types].Threshold
	}

	crossFitted = make([]candidate.Set, len(dev))
	for i, d := range f.docs {
		crossFitted[i] = d.fusedSet()
	}
	return m, crossFitted, nil
}

// fitting is a model while it is fitted. Its documents hold out-of-fold probabilities, so each level
// learns from the one above as it behaves on new text.
type fitting struct {
	*Model
	dev    []event.Document
	folds  []int
	docs   []*document
	truths []truth
}

func (f *fitting) fitLevel(at int) error {
	s := f.sample(at)
	l := &f.levels[at]
	l.Columns, l.Voters = names(s.columns), s.voters()
	summary := report.FusionLevel{Name: stages[at].name, Metric: stages[at].metric, Method: report.Average, Rows: len(s.labels)}
	for _, yes := range s.labels {
		if yes {
			summary.Positives++
		}
	}
	if f.Without == Trees {
		var name string
		l.Voters, name = f.soleVoter(at, s.columns)
		summary.Method, summary.Reason = report.Single, name+" is the best of its kind on dev."
	}

	p := l.average(s.x)
	threshold, averageScore := f.judge(at, p)
	summary.AverageScore = averageScore
	switch wrong := summary.Rows - summary.Positives; {
	case f.Without == Trees:
	case min(summary.Positives, wrong) < fewestExamples:
		summary.Reason = fmt.Sprintf("Dev has %d right and %d wrong candidates; trees need %d of each.", summary.Positives, wrong, fewestExamples)
	case distinct(s.folds) < 2:
		summary.Reason = "Dev's candidates all fall in one fold, so trees could not be checked."
	default:
		outOfFold, trees, err := s.crossFit()
		if err != nil {
			return err
		}
		treesThreshold, treesScore := f.judge(at, outOfFold)
		summary.TreesScore = &treesScore
		verdict := "did not beat"
		if treesScore > averageScore {
			p, threshold, verdict = outOfFold, treesThreshold, "beat"
			if l.Boosted, err = s.boost(trees); err != nil {
				return err
			}
			gains, err := l.Boosted.booster.Importances()
			if err != nil {
				return err
			}
			summary.Method, summary.Trees = report.Trees, trees
			summary.Weights, summary.Importances = shares(l.Columns, l.Boosted.Stack.sway(s.x)), shares(l.Columns, gains)
		}
		summary.Reason = fmt.Sprintf("Out of fold, trees %s the members' average: %s %.2f against %.2f.", verdict, summary.Metric, treesScore, averageScore)
	}
	f.settle(at, p)
	l.Threshold = threshold
	if summary.Rows > 0 {
		f.summary.Levels = append(f.summary.Levels, summary)
	}
	return nil
}

// sample builds a level's rows in every document.
func (f *fitting) sample(at int) sample {
	var s sample
	for i, d := range f.docs {
		t := stages[at].table(d)
		d.rows[at] = t.rows
		s.columns, s.x = t.columns, t.appendTo(s.x.Values)
		s.labels = append(s.labels, f.truths[i].labels(t.rows, d.rows[triggers])...)
		s.folds = append(s.folds, slices.Repeat(f.folds[i:i+1], len(t.rows))...)
	}
	return s
}

// settle hands a sample's probabilities back to its documents.
func (f *fitting) settle(at int, p []float32) {
	for _, d := range f.docs {
		d.settle(at, d.rows[at], p)
		p = p[len(d.rows[at]):]
	}
}

// judge gives the best threshold for a level's probabilities, and the level's own score there.
func (f *fitting) judge(at int, p []float32) (threshold float32, f1 float64) {
	f.settle(at, p)
	t, scores := f.tune(at, stages[at].metric)
	counts, _ := scores.Counts(stages[at].metric)
	return [depth]float32{t.Type, t.Trigger, t.Argument}[at], counts.F1()
}

// tune chooses thresholds for the levels down to at.
func (f *fitting) tune(at int, metric string) (candidate.Thresholds, score.Scores) {
	sets := make([]candidate.Set, len(f.docs))
	for i, d := range f.docs {
		sets[i] = d.fusedSet()
		if at > types {
			sets[i].Types = nil // settled
		}
		if at < arguments {
			sets[i].Links, sets[i].Attributes = nil, nil
		}
	}
	return candidate.Tune(f.dev, sets, f.Schema, metric)
}

func distinct(numbers []int) int { return len(slices.Compact(slices.Sorted(slices.Values(numbers)))) }

// shares ranks the columns that matter at all by their part of the total.
func shares(columns []string, amounts []float64) []report.Importance {
	var total float64
	for _, amount := range amounts {
		total += amount
	}
	var ranked []report.Importance
	for i, amount := range amounts {
		if amount > total/1000 {
			ranked = append(ranked, report.Importance{Column: columns[i], Share: amount / total})
		}
	}
	slices.SortStableFunc(ranked, func(a, b report.Importance) int { return cmp.Compare(b.Share, a.Share) })
	return ranked
}
