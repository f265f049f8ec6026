package crf

import (
	"math"
	"slices"
)

// lattice holds the forward and backward passes over one sequence. Its tables are [length][Tags].
//
// The sum over all predecessors of a free tag is a dot product with scaled forward values, so the
// Tags² loops take no exponentials. An I tag has two predecessors, which scaling could both round
// to zero, so it is summed in log space. That keeps the result exact for emissions of any size.
type lattice struct {
	Chain
	length int
	logZ   float64

	weights   []float64 // [to][from]: exp(transition), for free tags
	scaled    []float64 // forward values, divided by the largest at their position
	inflow    []float64 // for a free tag: Σ scaled[t-1][from] · weights[tag][from]
	fromBegin []float64 // for an I tag: P(B at t-1 | this tag at t)

	marginal []float64 // P(tag at t)
	closing  []float64 // P(tag at t, and no I tag at t+1)
}

func (l *lattice) row(table []float64, i int) []float64 { return table[i*l.Tags : (i+1)*l.Tags] }

// forward sums over all paths through emissions, which has at least one row.
func (c Chain) forward(emissions []float32) *lattice {
	l := &lattice{Chain: c, length: len(emissions) / c.Stride, weights: make([]float64, c.Tags*c.Tags)}
	for _, table := range []*[]float64{&l.scaled, &l.inflow, &l.fromBegin, &l.marginal, &l.closing} {
		*table = make([]float64, l.length*c.Tags)
	}
	alpha, next := c.first(emissions), make([]float64, c.Tags) // in log space
	for to := range c.Tags {
		for from := 0; from < c.Tags && !isInside(to); from++ {
			l.weights[to*c.Tags+from] = math.Exp(c.transition(from, to))
		}
	}
	for t := 1; t < l.length; t++ {
		scaled, inflow, fromBegin := l.row(l.scaled, t-1), l.row(l.inflow, t), l.row(l.fromBegin, t)
		shift := scale(scaled, alpha)
		for tag := range c.Tags {
			if isInside(tag) {
				next[tag], fromBegin[tag] = logAdd(alpha[tag-1]+c.transition(tag-1, tag), alpha[tag]+c.transition(tag, tag))
			} else {
				inflow[tag] = dot(scaled, l.row(l.weights, tag))
				next[tag] = shift + math.Log(inflow[tag])
			}
			next[tag] += float64(emissions[t*c.Stride+tag])
		}
		alpha, next = next, alpha
	}

	for tag := range alpha {
		alpha[tag] += c.transition(tag, c.end())
	}
	last := l.row(l.closing, l.length-1)
	shift, total := scale(last, alpha), 0.0
	for _, p := range last {
		total += p
	}
	for tag := range last {
		last[tag] /= total
	}
	copy(l.row(l.marginal, l.length-1), last)
	l.logZ = shift + math.Log(total)
	return l
}

// first gives the score of each tag at position 0.
func (c Chain) first(emissions []float32) []float64 {
	scores := make([]float64, c.Tags)
	for tag := range scores {
		scores[tag] = math.Inf(-1)
		if !isInside(tag) {
			scores[tag] = c.transition(c.start(), tag) + float64(emissions[tag])
		}
	}
	return scores
}

// backward fills marginal and closing by handing each tag's probability back to its predecessors,
// in the shares that they had going forward. It adds each move's expected count to moves, which is
// laid out like Transitions.
func (l *lattice) backward(moves []float64) {
	for t := l.length - 1; t > 0; t-- {
		scaled, closing, earlier := l.row(l.scaled, t-1), l.row(l.closing, t-1), l.row(l.marginal, t-1)
		for to, p := range l.row(l.marginal, t) {
			switch {
			case p == 0:
			case isInside(to):
				begun := p * l.fromBegin[t*l.Tags+to]
				earlier[to-1], earlier[to] = begun, p-begun
				moves[l.move(to-1, to)] += begun
				moves[l.move(to, to)] += p - begun
			default:
				p /= l.inflow[t*l.Tags+to]
				for from, weight := range l.row(l.weights, to) {
					pair := p * weight * scaled[from]
					closing[from] += pair
					moves[l.move(from, to)] += pair
				}
			}
		}
		for tag, p := range closing {
			earlier[tag] += p
		}
	}
	for tag := range l.Tags {
		moves[l.move(l.start(), tag)] += l.row(l.marginal, 0)[tag]
		moves[l.move(tag, l.end())] += l.row(l.marginal, l.length-1)[tag]
	}
}

// scale sets scaled to exp(logs - shift), where shift is the largest of logs.
func scale(scaled, logs []float64) (shift float64) {
	shift = slices.Max(logs)
	for i, x := range logs {
		scaled[i] = math.Exp(x - shift)
	}
	return shift
}

// logAdd gives log(eᵃ + eᵇ), and the share of eᵃ in that sum.
func logAdd(a, b float64) (sum, share float64) {
	if math.IsInf(a, -1) {
		return b, 0
	}
	ratio := math.Exp(-math.Abs(a - b))
	if a >= b {
		return a + math.Log1p(ratio), 1 / (1 + ratio)
	}
	return b + math.Log1p(ratio), ratio / (1 + ratio)
}

func dot(a, b []float64) float64 {
	sum := 0.0
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}
