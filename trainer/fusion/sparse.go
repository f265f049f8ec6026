package fusion

import (
	"math"
	"math/rand/v2"
)

// sparse is a logistic regression on hashed yes-or-no features. Each byte is a signed weight in steps
// of sparseStep.
type sparse []byte

const (
	sparseSize   = 1 << 17
	sparseStep   = 1.0 / 64
	sparseEpochs = 4
	sparseRate   = 0.1
)

// feature hashes the parts of a feature, of which the first names it, to its place in a sparse.
func feature(parts ...int) uint32 {
	var h uint64
	for _, part := range parts {
		h = (h ^ uint64(part) + 1) * 0x9e3779b97f4a7c15
		h ^= h >> 32
	}
	return uint32(h % sparseSize)
}

type example struct {
	features []uint32
	yes      bool
}

// fitSparse makes a few passes of AdaGrad, in a fixed order. Stopping early is its only penalty.
func fitSparse(examples []example) sparse {
	if len(examples) == 0 {
		return nil
	}
	weights, squares := make([]float64, sparseSize), make([]float64, sparseSize)
	rng := rand.New(rand.NewPCG(1, 1))
	for range sparseEpochs {
		for _, i := range rng.Perm(len(examples)) {
			var logOdds float64
			for _, f := range examples[i].features {
				logOdds += weights[f]
			}
			residual := sigmoid(logOdds)
			if examples[i].yes {
				residual--
			}
			for _, f := range examples[i].features {
				squares[f] += residual * residual
				weights[f] -= sparseRate * residual / math.Sqrt(1+squares[f])
			}
		}
	}
	s := make(sparse, sparseSize)
	for i, w := range weights {
		s[i] = byte(int8(max(-127, min(127, math.Round(w/sparseStep)))))
	}
	return s
}

// predict gives 0.5 for a model that had no examples.
func (s sparse) predict(features []uint32) float32 {
	steps := 0
	if s != nil {
		for _, f := range features {
			steps += int(int8(s[f]))
		}
	}
	return float32(sigmoid(float64(steps) * sparseStep))
}
