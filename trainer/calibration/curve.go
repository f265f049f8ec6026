package calibration

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// Curve maps a model's probability to the share of such candidates that were right. It rises through
// its points in straight lines, from the origin, and stays level after the last. The empty curve
// changes nothing.
type Curve []Point

// Point says that candidates of about probability P are right at this Rate.
type Point struct {
	P    float32 `json:"p"`
	Rate float32 `json:"rate"`
}

// At gives the rate for a probability.
func (c Curve) At(p float32) float32 {
	if len(c) == 0 {
		return p
	}
	next := sort.Search(len(c), func(i int) bool { return c[i].P > p })
	if next == len(c) {
		return c[next-1].Rate
	}
	var from Point
	if next > 0 {
		from = c[next-1]
	}
	return from.Rate + (c[next].Rate-from.Rate)*(p-from.P)/(c[next].P-from.P)
}

func (c Curve) valid() bool {
	var last Point
	for _, point := range c {
		if point.P < last.P || point.Rate < last.Rate || point.Rate > 1 {
			return false
		}
		last = point
	}
	return true
}

// example is a candidate on dev.
type example struct {
	p     float32
	right bool
	fold  int
}

// block is a run of examples, in order of probability.
type block struct{ count, right, sum float64 }

// rate counts the model's own opinion as one more example, and half an example each way, so that a
// few right answers do not make a certainty.
func (b block) rate() float64 { return (b.right + b.sum/b.count + 0.5) / (b.count + 2) }

// fewestInBlock keeps a small dev set from giving a curve of noise.
const fewestInBlock = 20

// fitCurve is isotonic regression by pooling adjacent violators, on blocks that grow with the square
// root of the examples' number.
func fitCurve(examples []example) Curve {
	sorted := slices.SortedFunc(slices.Values(examples), func(a, b example) int { return cmp.Compare(a.p, b.p) })
	size := max(fewestInBlock, int(math.Sqrt(float64(len(sorted)))))
	var blocks []block
	for len(sorted) > 0 {
		end := min(size, len(sorted))
		for end < len(sorted) && (sorted[end].p == sorted[end-1].p || len(sorted)-end < size) {
			end++
		}
		b := block{count: float64(end)}
		for _, e := range sorted[:end] {
			if b.sum += float64(e.p); e.right {
				b.right++
			}
		}
		for sorted = sorted[end:]; len(blocks) > 0 && blocks[len(blocks)-1].rate() >= b.rate(); blocks = blocks[:len(blocks)-1] {
			last := blocks[len(blocks)-1]
			b = block{b.count + last.count, b.right + last.right, b.sum + last.sum}
		}
		blocks = append(blocks, b)
	}
	curve := make(Curve, len(blocks))
	for i, b := range blocks {
		curve[i] = Point{P: float32(b.sum / b.count), Rate: float32(b.rate())}
	}
	return curve
}
