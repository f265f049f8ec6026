package layers

import (
	"math/rand/v2"
	"slices"

	"eventsmith.dev/eventsmith/trainer/tensor"
)

// Pass is one run of a model over one batch, or over its parts in turn, whose gradients add up.
type Pass struct {
	tensor.Backend
	// Rand is the only source of chance in training, and nil in prediction.
	Rand *rand.Rand
	// Inputs, if set, is told what the pretrained layers read.
	Inputs Inputs

	noise  *Noise
	leaves map[*Param][]leaf
}

// leaf is where Backward leaves a parameter's gradient. An embedding table has one for each lookup,
// with only the rows that it read.
type leaf struct {
	values tensor.Tensor
	rows   []int
}

// NewPrediction starts a pass without dropout or gradients.
func NewPrediction(b tensor.Backend) *Pass { return &Pass{Backend: b} }

// NewTraining starts a pass whose chance depends only on the seed and the step. Close it.
func NewTraining(b tensor.Backend, noise *Noise, seed int64, step int) *Pass {
	rng := rand.New(rand.NewPCG(uint64(seed), uint64(step)))
	return &Pass{Backend: b, Rand: rng, noise: noise, leaves: map[*Param][]leaf{}}
}

// Training reports whether the pass records gradients.
func (p *Pass) Training() bool { return p.Rand != nil }

// Close releases the pass's gradients.
func (p *Pass) Close() {
	for _, leaves := range p.leaves {
		for _, l := range leaves {
			l.values.Free()
		}
	}
}

// Read gives a parameter's values.
func (p *Pass) Read(param *Param) tensor.Tensor {
	if !p.Training() {
		return param.value
	}
	if _, ok := p.leaves[param]; !ok {
		p.leaves[param] = []leaf{{values: param.value.Leaf().Keep()}}
	}
	return p.leaves[param][0].values
}

// Lookup gives rows of an Exact table. The optimiser then leaves all other rows alone,
// which for a large vocabulary is most of a model's weights.
func (p *Pass) Lookup(table *Param, ids []int) tensor.Tensor {
	if !p.Training() {
		return table.value.Take(ids)
	}
	rows, places := distinct(ids)
	l := leaf{table.value.Take(rows).Leaf().Keep(), rows}
	p.leaves[table] = append(p.leaves[table], l)
	return l.values.Take(places)
}

// distinct gives each id once, and the place of every id among those.
func distinct(ids []int) (rows, places []int) {
	rows, places = slices.Compact(slices.Sorted(slices.Values(ids))), make([]int, len(ids))
	for i, id := range ids {
		places[i], _ = slices.BinarySearch(rows, id)
	}
	return rows, places
}

// Gradient gives a parameter's gradient after Backward, or the zero Tensor if it has none. For a
// table, rows says which rows the gradient is of.
func (p *Pass) Gradient(param *Param) (gradient, rows tensor.Tensor) {
	var (
		parts []tensor.Tensor
		ids   []int
	)
	for _, l := range p.leaves[param] {
		if gradient = l.values.Grad(); l.rows == nil {
			return gradient, rows
		}
		if gradient.Defined() {
			parts, ids = append(parts, gradient), append(ids, l.rows...)
		}
	}
	if parts == nil {
		return gradient, rows
	}
	all, places := distinct(ids)
	if gradient = parts[0]; len(parts) > 1 {
		gradient = p.Zeros(tensor.Float32, len(all), param.Shape[1]).AddRows(p.Index(places), tensor.Cat(0, parts...))
	}
	return gradient, p.Index(all)
}

// Dropout zeroes a random share of x in training, and scales up the rest.
func (p *Pass) Dropout(x tensor.Tensor) tensor.Tensor {
	if p.noise == nil || p.noise.Rate == 0 {
		return x
	}
	return x.Mul(p.noise.mask(p, tensor.Elements(x.Shape())).Reshape(x.Shape()...))
}

// noiseOffsets is how many different masks Noise has of each size.
const noiseOffsets = 1 << 20

// Noise serves dropout masks as randomly placed views of one long random mask. Drawing a fresh one
// costs a CPU more than the matrix product beside it.
type Noise struct {
	Rate float64
	pool tensor.Tensor
}

func (n *Noise) mask(p *Pass, size int) tensor.Tensor {
	if !n.pool.Defined() || n.pool.Size(0) < size+noiseOffsets {
		n.Free()
		// A longer pool starts as the shorter did, so results do not depend on when it grew.
		rng := rand.New(rand.NewPCG(0, 0))
		values := make([]float32, 2*size+noiseOffsets)
		for i := range values {
			if rng.Float64() >= n.Rate {
				values[i] = float32(1 / (1 - n.Rate))
			}
		}
		n.pool = p.Constant(values, len(values)).Keep()
	}
	// GPU kernels are fastest on aligned memory.
	return n.pool.Narrow(0, p.Rand.IntN(noiseOffsets)&^7, size)
}

// Free releases the masks.
func (n *Noise) Free() { n.pool.Free() }
