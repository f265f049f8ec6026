package crf_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"eventsmith.dev/eventsmith/trainer/crf"
	"eventsmith.dev/eventsmith/trainer/event"
)

// problem is a chain small enough to list every legal path, with the probability of each.
type problem struct {
	crf.Chain
	emissions []float32
	paths     [][]int
	logP      []float64
}

func random(rng *rand.Rand, n int, scale float64) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(scale * rng.NormFloat64())
	}
	return values
}

// forEachProblem covers 0 to 3 labels, unused tags, and emissions far beyond the range of exp.
func forEachProblem(t *testing.T, test func(t *testing.T, p problem)) {
	t.Helper()
	rng := rand.New(rand.NewPCG(1, 2))
	for _, size := range [][2]int{{1, 1}, {3, 3}, {5, 7}, {7, 7}} {
		for _, length := range []int{1, 2, 5} {
			for _, scale := range []float64{0.1, 2, 3000} {
				tags, stride := size[0], size[1]
				p := problem{
					Tags: tags, Stride: stride, Transitions: random(rng, (stride+2)*(stride+2), 1),
					emissions: random(rng, length*stride, scale),
				}
				p.enumerate(nil, length)
				p.normalise()
				t.Run(fmt.Sprintf("%d tags, length %d, scale %g", tags, length, scale), func(t *testing.T) { test(t, p) })
			}
		}
	}
}

func (p *problem) enumerate(path []int, length int) {
	if len(path) == length {
		p.paths = append(p.paths, slices.Clone(path))
		return
	}
	for tag := range p.Tags {
		if tag == 0 || tag%2 == 1 || len(path) > 0 && (path[len(path)-1] == tag || path[len(path)-1] == tag-1) {
			p.enumerate(append(path, tag), length)
		}
	}
}

// uses lists the emissions and transitions whose sum is the score of path.
func (p *problem) uses(path []int) (emissions, transitions []int) {
	from := p.Stride
	for i, tag := range path {
		emissions, transitions = append(emissions, i*p.Stride+tag), append(transitions, from*(p.Stride+2)+tag)
		from = tag
	}
	return emissions, append(transitions, from*(p.Stride+2)+p.Stride+1)
}

func (p *problem) normalise() {
	p.logP = make([]float64, len(p.paths))
	for i, path := range p.paths {
		emissions, transitions := p.uses(path)
		for _, at := range emissions {
			p.logP[i] += float64(p.emissions[at])
		}
		for _, at := range transitions {
			p.logP[i] += float64(p.Transitions[at])
		}
	}
	best, sum := slices.Max(p.logP), 0.0
	for _, score := range p.logP {
		sum += math.Exp(score - best)
	}
	for i := range p.logP {
		p.logP[i] -= best + math.Log(sum)
	}
}

func (p *problem) best() []int { return p.paths[slices.Index(p.logP, slices.Max(p.logP))] }

func spansOf(path []int) []crf.Span {
	var spans []crf.Span
	for i, tag := range path {
		if tag%2 == 1 {
			spans = append(spans, crf.Span{Label: tag / 2, Span: event.Span{Start: i}})
		}
		if tag > 0 {
			spans[len(spans)-1].Span.End = i + 1
		}
	}
	return spans
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-5 }

func TestLossAndAddedGradientsMatchBruteForce(t *testing.T) {
	forEachProblem(t, func(t *testing.T, p problem) {
		gold := len(p.paths) * 2 / 3
		// Both gradients start at 1, to show that Loss adds to them.
		wantE, wantT := slices.Repeat([]float64{1}, len(p.emissions)), slices.Repeat([]float64{1}, len(p.Transitions))
		for i, path := range p.paths {
			weight := math.Exp(p.logP[i])
			if i == gold {
				weight--
			}
			emissions, transitions := p.uses(path)
			for _, at := range emissions {
				wantE[at] += weight
			}
			for _, at := range transitions {
				wantT[at] += weight
			}
		}
		gotE, gotT := slices.Repeat([]float32{1}, len(wantE)), slices.Repeat([]float32{1}, len(wantT))
		if loss := p.Loss(p.emissions, p.paths[gold], gotE, gotT); !near(loss, -p.logP[gold]) {
			t.Errorf("loss %v, want %v", loss, -p.logP[gold])
		}
		equal := func(got float32, want float64) bool { return near(float64(got), want) }
		if !slices.EqualFunc(gotE, wantE, equal) {
			t.Errorf("emissions' gradient %v, want %v", gotE, wantE)
		}
		if !slices.EqualFunc(gotT, wantT, equal) {
			t.Errorf("transitions' gradient %v, want %v", gotT, wantT)
		}
	})
}

func TestViterbiMatchesBruteForce(t *testing.T) {
	forEachProblem(t, func(t *testing.T, p problem) {
		if got := p.Viterbi(p.emissions); !slices.Equal(got, p.best()) {
			t.Errorf("path %v, want %v", got, p.best())
		}
	})
}

func TestSpansAreThoseAboveTheFloorOrOnTheBestPath(t *testing.T) {
	forEachProblem(t, func(t *testing.T, p problem) {
		marginals := map[crf.Span]float64{}
		for i, path := range p.paths {
			for _, span := range spansOf(path) {
				marginals[span] += math.Exp(p.logP[i])
			}
		}
		best := spansOf(p.best())
		for _, floor := range []float32{0, 0.02, 0.3, 2} {
			got, wanted := p.Spans(p.emissions, floor), 0
			for span, marginal := range marginals {
				if marginal < float64(floor) && !slices.Contains(best, span) {
					continue
				}
				wanted++
				if !slices.ContainsFunc(got, func(s crf.Span) bool {
					return s.Label == span.Label && s.Span == span.Span &&
						near(float64(s.P), marginal) && s.Best == slices.Contains(best, span)
				}) {
					t.Errorf("floor %v: %v lacks %v with probability %v", floor, got, span, marginal)
				}
			}
			if len(got) != wanted {
				t.Errorf("floor %v: %d spans, want %d", floor, len(got), wanted)
			}
		}
	})
}

func TestLongSequencesKeepMarginalsThatSumToOne(t *testing.T) {
	const length, tags = 3000, 5
	rng := rand.New(rand.NewPCG(3, 4))
	chain := crf.Chain{Tags: tags, Stride: tags, Transitions: random(rng, 49, 3)}
	gradient := make([]float32, length*tags)
	loss := chain.Loss(random(rng, length*tags, 30), make([]int, length), gradient, make([]float32, 49))
	if !(loss > 0) || math.IsInf(loss, 0) {
		t.Fatalf("loss %v", loss)
	}
	for row := range slices.Chunk(gradient, tags) {
		if sum := row[0] + row[1] + row[2] + row[3] + row[4]; !near(float64(sum), 0) {
			t.Fatalf("the gradient %v does not sum to 0", row)
		}
	}
}

func TestForbiddenGoldHasInfiniteLoss(t *testing.T) {
	chain := crf.Chain{Tags: 5, Stride: 5, Transitions: make([]float32, 49)}
	for _, gold := range [][]int{{2, 0}, {0, 2}, {1, 4}, {3, 2}} {
		if loss := chain.Loss(make([]float32, 10), gold, make([]float32, 10), make([]float32, 49)); !math.IsInf(loss, 1) {
			t.Errorf("%v has loss %v", gold, loss)
		}
	}
}

func TestEmptySequenceHasNoLossPathOrSpans(t *testing.T) {
	chain := crf.Chain{Tags: 3, Stride: 3, Transitions: make([]float32, 25)}
	if chain.Loss(nil, nil, nil, nil) != 0 || chain.Viterbi(nil) != nil || chain.Spans(nil, 0) != nil {
		t.Error("an empty sequence gave something")
	}
}

func TestTagsKeepsTheEarlierOfOverlappingSpans(t *testing.T) {
	span := func(label, start, end int) crf.Span {
		return crf.Span{Label: label, Span: event.Span{Start: start, End: end}}
	}
	got := crf.Tags(7, []crf.Span{span(1, 2, 4), span(0, 0, 3), span(1, 4, 5), span(0, 6, 8), span(0, 5, 5), span(0, 0, 1)})
	if want := []int{1, 0, 3, 4, 3, 0, 0}; !slices.Equal(got, want) {
		t.Errorf("tags %v, want %v", got, want)
	}
}
