package classify

import (
	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/model"
	"eventsmith.dev/eventsmith/trainer/tensor"
)

// rcnn joins each token's vector to its context from a two-layer BiLSTM, and takes the maximum over time.
type rcnn struct{ lstm layers.BiLSTM }

// NewRCNN declares BERT-RCNN.
func NewRCNN(s model.Spec) model.Model {
	hidden := min(256, s.Encoder.Width/2) // no wider than the encoder that it reads
	return newClassifier(s, rcnn{layers.NewBiLSTM(s.Params.Sub("lstm"), s.Encoder.Width, hidden, 2)}, s.Encoder.Width+2*hidden)
}

func (m rcnn) pool(p *layers.Pass, x tensor.Tensor, b *layers.Padded) tensor.Tensor {
	joined := tensor.Cat(2, x, m.lstm.Forward(p, x, b)).ReLU() // [B, L, H + 512]
	return joined.Add(b.Bias()).Max(1)
}
