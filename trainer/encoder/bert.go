package encoder

import (
	"strconv"

	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/tensor"
)

var activations = map[string]func(tensor.Tensor) tensor.Tensor{
	"gelu": tensor.Tensor.GELU,
	"relu": tensor.Tensor.ReLU,
}

// bert is BERT, or ERNIE, which may add a task embedding.
type bert struct {
	words, positions layers.Embedding
	// constants are the segment and task embeddings. Every token takes their first row.
	constants []layers.Embedding
	norm      layers.Norm
	layers    []layers.Transformer
}

func newBERT(ps layers.Params, c Config) *bert {
	b := &bert{
		words:     layers.NewEmbedding(ps.Sub("words"), c.Vocabulary, c.Width),
		positions: layers.NewEmbedding(ps.Sub("positions"), c.Positions, c.Width),
		constants: []layers.Embedding{layers.NewEmbedding(ps.Sub("segments"), c.Segments, c.Width)},
		norm:      layers.NewNorm(ps.Sub("norm"), c.Width, c.Epsilon),
	}
	if c.UsesTask {
		b.constants = append(b.constants, layers.NewEmbedding(ps.Sub("tasks"), c.Tasks, c.Width))
	}
	shape := layers.TransformerShape{
		Width: c.Width, Heads: c.Heads, Inner: c.Inner, Epsilon: c.Epsilon, Activation: activations[c.Activation],
	}
	for i := range c.Layers {
		b.layers = append(b.layers, layers.NewTransformer(ps.Sub("layer").Sub(strconv.Itoa(i)), shape))
	}
	return b
}

func (b *bert) Embed(p *layers.Pass, ids []int) tensor.Tensor { return b.words.Forward(p, ids) }

func (b *bert) Encode(p *layers.Pass, embedded tensor.Tensor, batch *layers.Packed) tensor.Tensor {
	x := tensor.Scope(func() tensor.Tensor {
		x := embedded.Add(b.positions.Forward(p, batch.Positions)) // [N, H]
		for _, constant := range b.constants {
			x = x.Add(constant.Forward(p, []int{0}))
		}
		return p.Dropout(b.norm.Forward(p, x.To(p.Compute)))
	})
	for _, layer := range b.layers {
		input := x
		x = layer.Forward(p, input, batch)
		input.Free()
	}
	return x
}
