package layers

import (
	"math/rand/v2"
	"slices"

	"eventsmith.dev/eventsmith/trainer/tensor"
)

// Pass is one run of a model over one batch.
type Pass struct {
	tensor.Backend
	// Rand is the only source of chance in training, and nil in prediction.
	Rand *rand.Rand

	noise  *Noise
	leaves map[*Param]leaf
}

// leaf is where Backward leaves a parameter's gradient. For an embedding table it holds only the
// rows that the batch reads.
type leaf struct{ values, rows tensor.Tensor }

// NewPrediction starts a pass without dropout or gradients.
func NewPrediction(b tensor.Backend) *Pass { return &Pass{Backend: b} }

// NewTraining starts a pass whose chance depends only on the seed and the step. Close it.
func NewTraining(b tensor.Backend, noise *Noise, seed int64, step int) *Pass {
	rng := rand.New(rand.NewPCG(uint64(seed), uint64(step)))
	return &Pass{Backend: b, Rand: rng, noise: noise, leaves: map[*Param]leaf{}}
}

// Training reports whether the pass records gradients.
func (p *Pass) Training() bool { return p.Rand != nil }

// Close releases the pass's gradients.
func (p *Pass) Close() {
	for _, l := range p.leaves {
		l.values.Free()
		l.rows.Free()
	}
}

// Read gives a parameter's values.
func (p *Pass) Read(param *Param) tensor.Tensor {
	if !p.Training() {
		return param.value
	}
	if _, ok := p.leaves[param]; !ok {
		p.leaves[param] = leaf{values: param.value.Leaf().Keep()}
	}
	return p.leaves[param].values
}

// Lookup gives rows of an Exact table, once a pass. The optimiser then leaves all other rows alone,
// which for a large vocabulary is most of a model's weights.
func (p *Pass) Lookup(table *Param, ids []int) tensor.Tensor {
	if !p.Training() {
		return table.value.Take(ids)
	}
	if _, ok := p.leaves[table]; ok {
		tensor.Fail("%s was looked up twice in one pass", table.Name)
	}
	distinct := slices.Compact(slices.Sorted(slices.Values(ids)))
	places := make([]int, len(ids))
	for i, id := range ids {
		places[i], _ = slices.BinarySearch(distinct, id)
	}
	rows := p.Index(distinct).Keep()
	p.leaves[table] = leaf{values: table.value.Rows(rows).Leaf().Keep(), rows: rows}
	return p.leaves[table].values.Take(places)
}

// Gradient gives a parameter's gradient after Backward, or the zero Tensor if it has none. For a
// table, rows says which rows the gradient is of.
func (p *Pass) Gradient(param *Param) (gradient, rows tensor.Tensor) {
	l, ok := p.leaves[param]
	if !ok {
		return gradient, rows
	}
	return l.values.Grad(), l.rows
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
