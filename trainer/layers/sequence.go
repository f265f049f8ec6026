package layers

import (
	"math/rand/v2"
	"strconv"

	"eventsmith.dev/eventsmith/trainer/tensor"
)

// Conv is a convolution over each token and its two neighbours.
type Conv struct{ mix Linear }

// NewConv declares a Conv.
func NewConv(ps Params, inputs, outputs int) Conv { return Conv{NewLinear(ps, 3*inputs, outputs)} }

// Forward maps [B, L, inputs] to [B, L, outputs], with neighbours that lie dilation tokens away and
// zeros beyond a sequence's ends.
func (c Conv) Forward(p *Pass, x tensor.Tensor, b *Padded, dilation int) tensor.Tensor {
	x = x.Mul(b.Mask)
	wide := x.Pad(dilation)
	return c.mix.Forward(p, tensor.Cat(2, wide.Narrow(1, 0, b.Width), x, wide.Narrow(1, 2*dilation, b.Width)))
}

// BiLSTM is a stack of bidirectional LSTM layers. Each is two one-way LSTMs, the second over
// reversed sequences: libtorch's own would read the padding first, or be several times slower.
type BiLSTM struct {
	layers [][2]*Param
	hidden int
}

// NewBiLSTM declares a BiLSTM with hidden units in each direction.
func NewBiLSTM(ps Params, inputs, hidden, depth int) BiLSTM {
	l := BiLSTM{hidden: hidden}
	for i := range depth {
		size, layer := tensor.LSTMWeights(inputs, hidden), ps.Sub(strconv.Itoa(i))
		init := func(rng *rand.Rand, at int) float32 {
			if gate := (at - size + 4*hidden) / hidden; gate == 1 {
				return 1 // the forget gate's bias, so that training starts out remembering
			}
			return FanIn(hidden)(rng, at)
		}
		l.layers = append(l.layers, [2]*Param{layer.Weights("forward", init, size), layer.Weights("backward", init, size)})
		inputs = 2 * hidden
	}
	return l
}

// Forward maps [B, L, inputs] to [B, L, 2·hidden].
func (l BiLSTM) Forward(p *Pass, x tensor.Tensor, b *Padded) tensor.Tensor {
	for i, weights := range l.layers {
		if i > 0 {
			x = p.Dropout(x)
		}
		forward := x.LSTM(p.Read(weights[0]), l.hidden, p.Training())
		backward := b.Reverse(x).LSTM(p.Read(weights[1]), l.hidden, p.Training())
		x = tensor.Cat(2, forward, b.Reverse(backward))
	}
	return x
}

// TransformerShape sizes a Transformer layer.
type TransformerShape struct {
	Width, Heads, Inner int
	Epsilon             float64
	Activation          func(tensor.Tensor) tensor.Tensor
}

// Transformer is one encoder layer with normalisation after each residual, as in BERT. It has no
// dropout on the attention weights, which would rule out the fused kernel on a CPU.
type Transformer struct {
	shape                   TransformerShape
	qkv, attended, up, down Linear
	first, second           Norm
}

// NewTransformer declares a Transformer layer.
func NewTransformer(ps Params, s TransformerShape) Transformer {
	return Transformer{
		shape:    s,
		qkv:      NewLinear(ps.Sub("qkv"), s.Width, 3*s.Width),
		attended: NewLinear(ps.Sub("attended"), s.Width, s.Width),
		first:    NewNorm(ps.Sub("first"), s.Width, s.Epsilon),
		up:       NewLinear(ps.Sub("up"), s.Width, s.Inner),
		down:     NewLinear(ps.Sub("down"), s.Inner, s.Width),
		second:   NewNorm(ps.Sub("second"), s.Width, s.Epsilon),
	}
}

// Forward maps packed rows, [N, Width], to the same.
func (t Transformer) Forward(p *Pass, x tensor.Tensor, b *Packed) tensor.Tensor {
	return tensor.Scope(func() tensor.Tensor {
		context := b.attention.Apply(t.qkv.Forward(p, x), t.shape.Heads)
		x := t.first.Forward(p, x.Add(p.Dropout(t.attended.Forward(p, context))))
		inner := t.shape.Activation(t.up.Forward(p, x))
		return t.second.Forward(p, x.Add(p.Dropout(t.down.Forward(p, inner))))
	})
}
