package classify

import (
	"strconv"

	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/model"
	"eventsmith.dev/eventsmith/trainer/tensor"
)

// dpcnn is the deep pyramid CNN: a region convolution, then residual blocks that each halve the
// length. The depth is fixed, so that a sequence's result does not depend on the longest in its batch.
type dpcnn struct {
	region layers.Conv
	blocks [][2]layers.Conv
}

// NewDPCNN declares ERNIE-DPCNN.
func NewDPCNN(s model.Spec) model.Model {
	const filters, blocks = 250, 5
	m := dpcnn{region: layers.NewConv(s.Params.Sub("region"), s.Encoder.Width, filters)}
	for i := range blocks {
		ps := s.Params.Sub("block").Sub(strconv.Itoa(i))
		m.blocks = append(m.blocks, [2]layers.Conv{
			layers.NewConv(ps.Sub("first"), filters, filters), layers.NewConv(ps.Sub("second"), filters, filters),
		})
	}
	return newClassifier(s, m, filters)
}

func (m dpcnn) pool(p *layers.Pass, x tensor.Tensor, b *layers.Padded) tensor.Tensor {
	x = m.region.Forward(p, x, b, 1) // [B, L, 250]
	for i, block := range m.blocks {
		if i > 0 {
			x, b = x.Add(b.Bias()).HalvingMaxPool(), b.Halved(p) // [B, L/2, 250]
		}
		x = x.Add(block[1].Forward(p, block[0].Forward(p, x.ReLU(), b, 1).ReLU(), b, 1))
	}
	return x.Add(b.Bias()).Max(1)
}
