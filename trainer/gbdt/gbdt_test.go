package gbdt

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

var small = Params{Trees: 40, Leaves: 4, MinRows: 5, LearningRate: 0.3, L2: 1, ColumnShare: 1}

// sample draws rows of a number, a label from 0 to 7 and noise.
func sample(rows int, rule func(number float32, label int) bool) (x Matrix, labels []bool, start []float64) {
	rng := rand.New(rand.NewPCG(1, 1))
	x.Columns = 3
	for range rows {
		number, label := rng.Float32(), rng.IntN(8)
		x.Values = append(x.Values, number, float32(label), rng.Float32())
		labels = append(labels, rule(number, label))
	}
	return x, labels, make([]float64, rows)
}

func highAndOdd(number float32, label int) bool { return number > 0.5 && label%2 == 1 }

func mustFit(t *testing.T, x Matrix, labels []bool, start []float64, p Params) *Booster {
	t.Helper()
	b, err := Fit(x, labels, start, p)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(b.Close)
	return b
}

func mustPredict(t *testing.T, b *Booster, x Matrix, trees int) []float64 {
	t.Helper()
	scores, err := b.Predict(x, trees)
	if err != nil {
		t.Fatal(err)
	}
	return scores
}

func TestTreesLearnARuleAndCreditItsColumns(t *testing.T) {
	x, labels, start := sample(800, highAndOdd)
	p := small
	p.Categorical = []int{1}
	b := mustFit(t, x, labels, start, p)
	probes := Matrix{3, []float32{.9, 3, .5, .9, 4, .5, .1, 3, .5}}
	if scores := mustPredict(t, b, probes, 0); scores[0] < 2 || scores[1] > -2 || scores[2] > -2 {
		t.Errorf("log-odds %v, want a clear yes, no, no", scores)
	}
	gains, err := b.Importances()
	if err != nil || gains[2]*20 > min(gains[0], gains[1]) {
		t.Errorf("gains %v (%v), want almost none for the noise", gains, err)
	}
	if !strings.Contains(b.Text(), "cat_threshold=") {
		t.Error("no split treats the label as a category")
	}
}

func TestTheFirstTreeIsANewtonStepFromTheStartingScores(t *testing.T) {
	x, labels, start := sample(400, func(_ float32, label int) bool { return label < 4 })
	var yes float64
	for i := range start {
		start[i] = 1
		if labels[i] {
			yes++
		}
	}
	p := small
	p.Leaves = 2
	q := 1 / (1 + math.Exp(-1))
	want := p.LearningRate * yes * (1 - q) / (yes*q*(1-q) + p.L2)
	got := mustPredict(t, mustFit(t, x, labels, start, p), Matrix{3, []float32{.5, 0, .5}}, 1)[0]
	if math.Abs(got-want) > 1e-5 {
		t.Errorf("the first tree adds %v, want %v", got, want)
	}
}

func TestARisingColumnNeverLowersTheScore(t *testing.T) {
	x, labels, start := sample(800, func(number float32, _ int) bool { return 0.3 < number && number < 0.8 })
	p := small
	p.Rising = []int{0}
	sweep := Matrix{Columns: 3}
	for i := range 20 {
		sweep.Values = append(sweep.Values, float32(i)/20, 1, .5)
	}
	scores := mustPredict(t, mustFit(t, x, labels, start, p), sweep, 0)
	if !slices.IsSorted(scores) || scores[0] == scores[19] {
		t.Errorf("scores do not rise: %v", scores)
	}
}

func TestFittingRepeatsAndTextRoundTrips(t *testing.T) {
	x, labels, start := sample(600, func(number float32, label int) bool { return (int(number*1e4)+label)%2 == 0 })
	// These many trees outgrow the first buffer for the text.
	p := Params{Trees: 200, Leaves: 31, MinRows: 5, LearningRate: 0.05, ColumnShare: 0.7}
	b := mustFit(t, x, labels, start, p)
	if again := mustFit(t, x, labels, start, p); again.Text() != b.Text() {
		t.Error("a second fit gave other trees")
	}
	loaded, err := Parse(b.Text())
	if err != nil {
		t.Fatal(err)
	}
	defer loaded.Close()
	if !slices.Equal(mustPredict(t, loaded, x, 0), mustPredict(t, b, x, 0)) {
		t.Error("the parsed trees predict differently")
	}
}

func TestRowsWithNothingToLearnKeepTheirStartingScores(t *testing.T) {
	x := Matrix{2, []float32{1, 1, 1, 1, 1, 1}}
	b := mustFit(t, x, []bool{true, true, false}, []float64{1, 2, 3}, small)
	if scores := mustPredict(t, b, x, 0); !slices.Equal(scores, []float64{0, 0, 0}) {
		t.Errorf("the trees add %v, want nothing", scores)
	}
}

func TestMisuseIsAnError(t *testing.T) {
	x, labels, start := sample(100, highAndOdd)
	b, closed := mustFit(t, x, labels, start, small), mustFit(t, x, labels, start, small)
	closed.Close()
	oneLeaf, strayColumn := small, small
	oneLeaf.Leaves, strayColumn.Rising = 1, []int{3}
	for want, err := range map[string]error{
		"99 labels":    second(Fit(x, labels[1:], start, small)),
		"0 rows":       second(Fit(Matrix{Columns: 3}, nil, nil, small)),
		"num_leaves":   second(Fit(x, labels, start, oneLeaf)),
		"column 3":     second(Fit(x, labels, start, strayColumn)),
		"whole rows":   second(b.Predict(Matrix{3, []float32{1}}, 0)),
		"fitted on 3":  second(b.Predict(Matrix{1, []float32{1}}, 0)),
		"closed":       second(closed.Predict(x, 0)),
		"end of trees": second(Parse(b.Text()[:1000])),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one with %q", err, want)
		}
	}
}

func second[T any](_ T, err error) error { return err }
