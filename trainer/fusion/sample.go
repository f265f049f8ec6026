package fusion

import (
	"math"
	"slices"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/gbdt"
)

// sample is one level's rows over all of dev.
type sample struct {
	columns []column
	x       gbdt.Matrix
	labels  []bool
	folds   []int
}

// voters lists the votes that are ever cast, so that a member that predicts nothing does not pull the
// average down. If dev shows none, any may be.
func (s sample) voters() []int {
	all := ofKind(s.columns, vote)
	cast := slices.DeleteFunc(slices.Clone(all), func(column int) bool {
		for i := range s.labels {
			if s.x.Row(i)[column] > 0 {
				return false
			}
		}
		return true
	})
	if len(cast) == 0 {
		return all
	}
	return cast
}

// treeCounts are the sizes among which cross-fitting chooses.
var treeCounts = []int{10, 25, 50, 100, 200}

func (s sample) boost(trees int) (*boosted, error) {
	probabilities := ofKind(s.columns, vote, support)
	start := fitStack(s.x, s.labels, probabilities)
	// Small, heavily shrunk trees: dev has hundreds of doubtful rows, not millions.
	booster, err := gbdt.Fit(s.x, s.labels, start.logOdds(s.x), gbdt.Params{
		Trees: trees, Leaves: 12, MinRows: 20, LearningRate: 0.08, L2: 10, ColumnShare: 0.6,
		Rising: probabilities, Categorical: ofKind(s.columns, category),
	})
	if err != nil {
		return nil, err
	}
	return &boosted{Stack: start, Trees: booster.Text(), Checksum: checksum(booster.Text()), booster: booster}, nil
}

// crossFit predicts each fold from the others, with the number of trees that has the least loss.
func (s sample) crossFit() (p []float32, trees int, err error) {
	byCount := make([][]float32, len(treeCounts))
	for i := range byCount {
		byCount[i] = make([]float32, len(s.labels))
	}
	for fold := range corpus.FoldCount {
		if err := s.predictFold(fold, byCount); err != nil {
			return nil, 0, err
		}
	}
	losses := make([]float64, len(byCount))
	for i, p := range byCount {
		losses[i] = logLoss(p, s.labels)
	}
	best := slices.Index(losses, slices.Min(losses))
	return byCount[best], treeCounts[best], nil
}

func (s sample) predictFold(fold int, byCount [][]float32) error {
	rest, held := sample{columns: s.columns, x: gbdt.Matrix{Columns: s.x.Columns}}, gbdt.Matrix{Columns: s.x.Columns}
	var heldAt []int
	for i, f := range s.folds {
		if f == fold {
			held.Values, heldAt = append(held.Values, s.x.Row(i)...), append(heldAt, i)
		} else {
			rest.x.Values, rest.labels = append(rest.x.Values, s.x.Row(i)...), append(rest.labels, s.labels[i])
		}
	}
	if len(heldAt) == 0 {
		return nil
	}
	b, err := rest.boost(slices.Max(treeCounts))
	if err != nil {
		return err
	}
	defer b.close()
	for c, trees := range treeCounts {
		p, err := b.predict(held, trees)
		if err != nil {
			return err
		}
		for i, at := range heldAt {
			byCount[c][at] = p[i]
		}
	}
	return nil
}

func logLoss(p []float32, labels []bool) (loss float64) {
	for i, yes := range labels {
		right := float64(p[i])
		if !yes {
			right = 1 - right
		}
		loss -= math.Log(max(right, 1e-7))
	}
	return loss
}
