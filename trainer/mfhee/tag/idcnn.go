package tag

import (
	"strconv"

	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/model"
	"eventsmith.dev/eventsmith/trainer/tensor"
)

// IDCNNEmbedding is the width of IDCNN's own word vectors, and of its filters.
const IDCNNEmbedding = 100

const idcnnRepeats = 4

var dilations = [...]int{1, 1, 2}

// idcnn is the iterated dilated CNN: one block of convolutions, applied several times with the same
// weights. A residual and a normalisation round each pass keep that deep stack trainable.
type idcnn struct {
	first layers.Conv
	block [len(dilations)]layers.Conv
	norm  layers.Norm
}

// NewIDCNN declares IDCNN, with a CRF over the outputs of all its passes.
func NewIDCNN(s model.Spec) model.Model {
	width := s.Encoder.Width
	m := idcnn{first: layers.NewConv(s.Params.Sub("first"), width, width), norm: layers.NewNorm(s.Params.Sub("norm"), width, 1e-5)}
	for i := range m.block {
		m.block[i] = layers.NewConv(s.Params.Sub("block").Sub(strconv.Itoa(i)), width, width)
	}
	// The convolutions are this model's encoder, so they run before the type is known.
	t := newTagger(s, idcnnRepeats*width, newCRFHead(s, idcnnRepeats*width, rectify))
	t.shared = m.features
	return t
}

func rectify(_ *layers.Pass, x tensor.Tensor, _ *layers.Padded) tensor.Tensor { return x.ReLU() }

func (m idcnn) features(p *layers.Pass, x tensor.Tensor, b *layers.Padded) tensor.Tensor {
	x = m.norm.Forward(p, m.first.Forward(p, x, b, 1))
	passes := make([]tensor.Tensor, idcnnRepeats)
	for i := range passes {
		x = tensor.Scope(func() tensor.Tensor {
			y := x
			for j, conv := range m.block {
				y = conv.Forward(p, y, b, dilations[j]).ReLU()
			}
			return m.norm.Forward(p, x.Add(y))
		})
		passes[i] = x
	}
	return tensor.Cat(2, passes...) // [B, L, 400]
}
