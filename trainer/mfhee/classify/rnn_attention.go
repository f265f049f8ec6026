package classify

import (
	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/model"
	"eventsmith.dev/eventsmith/trainer/tensor"
)

// RNNAttentionEmbedding is the width of RNN-Attention's own word vectors.
const RNNAttentionEmbedding = 300

// rnnAttention is a two-layer BiLSTM whose states are averaged by additive attention.
type rnnAttention struct {
	lstm       layers.BiLSTM
	key, query layers.Linear
}

// NewRNNAttention declares RNN-Attention.
func NewRNNAttention(s model.Spec) model.Model {
	const hidden, keys = 128, 64
	return newClassifier(s, rnnAttention{
		lstm:  layers.NewBiLSTM(s.Params.Sub("lstm"), s.Encoder.Width, hidden, 2),
		key:   layers.NewLinear(s.Params.Sub("key"), 2*hidden, keys),
		query: layers.NewLinear(s.Params.Sub("query"), keys, 1),
	}, 2*hidden)
}

func (m rnnAttention) pool(p *layers.Pass, x tensor.Tensor, b *layers.Padded) tensor.Tensor {
	states := m.lstm.Forward(p, x, b)                             // [B, L, 256]
	scores := m.query.Forward(p, m.key.Forward(p, states).Tanh()) // [B, L, 1]
	return states.Mul(scores.Add(b.Bias()).Softmax(1)).Sum(1)     // [B, 256]
}
