package fusion

import "eventsmith.dev/eventsmith/trainer/gbdt"

// level turns one level's rows into probabilities.
type level struct {
	// Columns are kept so that a saved model is never run on other columns than it was fitted on.
	Columns []string `json:"columns"`
	// Voters are the columns of the plain average.
	Voters []int `json:"voters"`
	// Boosted is nil where the average is used.
	Boosted *boosted `json:"boosted,omitempty"`
	// Threshold is the best for this level's own score. The levels below take what passes it as found.
	Threshold float32 `json:"threshold"`
}

func (l level) predict(x gbdt.Matrix) ([]float32, error) {
	if l.Boosted == nil {
		return l.average(x), nil
	}
	return l.Boosted.predict(x, 0)
}

func (l level) average(x gbdt.Matrix) []float32 {
	p := make([]float32, x.Rows())
	for i := range p {
		for _, column := range l.Voters {
			p[i] += x.Row(i)[column]
		}
		p[i] /= float32(len(l.Voters))
	}
	return p
}

// boosted is a stack and the trees that correct it.
type boosted struct {
	Stack stack `json:"stack"`
	// Trees is in LightGBM's text format.
	Trees string `json:"trees"`
	// Checksum guards Trees, since LightGBM aborts or hangs on damaged ones.
	Checksum string `json:"checksum"`
	booster  *gbdt.Booster
}

func (b *boosted) predict(x gbdt.Matrix, trees int) ([]float32, error) {
	corrections, err := b.booster.Predict(x, trees)
	if err != nil {
		return nil, err
	}
	p := make([]float32, len(corrections))
	for i, start := range b.Stack.logOdds(x) {
		p[i] = float32(sigmoid(start + corrections[i]))
	}
	return p, nil
}

func (b *boosted) close() {
	if b != nil && b.booster != nil {
		b.booster.Close()
	}
}
