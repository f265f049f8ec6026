package encoder

import (
	"strconv"

	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/tensor"
)

// scratch reads each token's neighbours with residual convolutions and the whole sequence with a BiLSTM.
type scratch struct {
	words        layers.Embedding
	convolutions []layers.Conv
	local, final layers.Norm
	lstm         layers.BiLSTM
}

func newScratch(ps layers.Params, c Config) *scratch {
	s := &scratch{
		words: layers.NewEmbedding(ps.Sub("words"), c.Vocabulary, c.Width),
		local: layers.NewNorm(ps.Sub("local"), c.Width, 1e-5),
		lstm:  layers.NewBiLSTM(ps.Sub("lstm"), c.Width, c.Width/2, 1),
		final: layers.NewNorm(ps.Sub("final"), c.Width, 1e-5),
	}
	for i := range c.Layers {
		s.convolutions = append(s.convolutions, layers.NewConv(ps.Sub("conv").Sub(strconv.Itoa(i)), c.Width, c.Width))
	}
	return s
}

func (s *scratch) Embed(p *layers.Pass, ids []int) tensor.Tensor { return s.words.Forward(p, ids) }

func (s *scratch) Encode(p *layers.Pass, embedded tensor.Tensor, batch *layers.Packed) tensor.Tensor {
	return tensor.Scope(func() tensor.Tensor {
		b := layers.Pad(p, batch.Sequences)
		x := p.Dropout(b.From(embedded).To(p.Compute)) // [B, L, H]
		for _, conv := range s.convolutions {
			x = x.Add(conv.Forward(p, x, b, 1).ReLU())
		}
		x = s.lstm.Forward(p, p.Dropout(s.local.Forward(p, x)), b) // [B, L, H]
		return s.final.Forward(p, b.Back(x, len(batch.IDs)))       // [N, H]
	})
}
