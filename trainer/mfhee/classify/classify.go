// Package classify holds MFHEE's first level: three multi-label classifiers that find the event
// types in a window's core. They differ in how they pool its tokens into one vector.
package classify

import (
	"math/rand/v2"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/model"
	"eventsmith.dev/eventsmith/trainer/tensor"
	"eventsmith.dev/eventsmith/trainer/window"
)

// pooler maps tokens, [B, L, H], to a vector for each sequence.
type pooler interface {
	pool(p *layers.Pass, x tensor.Tensor, b *layers.Padded) tensor.Tensor
}

type classifier struct {
	model.Reader
	pooler
	score layers.Linear
	types int
}

func newClassifier(s model.Spec, pooler pooler, pooled int) model.Model {
	types := len(s.Schema.Types)
	return &classifier{model.NewReader(s), pooler, layers.NewLinear(s.Params.Sub("score"), pooled, types), types}
}

// logits is [B, T].
func (c *classifier) logits(p *layers.Pass, batch []window.Window) tensor.Tensor {
	hidden, cores := c.Read(p, batch)
	for i, w := range batch {
		cores[i].Start, cores[i].End = cores[i].Start+w.Core.Start, cores[i].Start+w.Core.End
	}
	b := layers.Pad(p, cores)
	return c.score.Forward(p, p.Dropout(c.pool(p, b.From(hidden), b)))
}

// positives gives the cells of the logits whose types occur.
func (c *classifier) positives(batch []window.Window) []int {
	var cells []int
	for i, w := range batch {
		for _, typ := range model.TypesOf(w) {
			cells = append(cells, i*c.types+typ)
		}
	}
	return cells
}

// Prime starts each type's output at its share of the windows.
func (c *classifier) Prime(train []window.Window) {
	counts := make([]int, c.types)
	for _, cell := range c.positives(train) {
		counts[cell%c.types]++
	}
	c.score.Bias.Init = func(rng *rand.Rand, typ int) float32 { return layers.Prior(counts[typ], len(train))(rng, typ) }
}

func (c *classifier) Loss(p *layers.Pass, batch []window.Window) tensor.Tensor {
	return layers.BCE(c.logits(p, batch), c.positives(batch)).Scale(1 / float64(len(batch)))
}

func (c *classifier) Predict(p *layers.Pass, batch []window.Window) []candidate.Set {
	sets := make([]candidate.Set, len(batch))
	for cell, logit := range c.logits(p, batch).Floats() {
		i := cell / c.types
		sets[i].Types = append(sets[i].Types, candidate.Type{Type: cell % c.types, Core: batch[i].Chars(batch[i].Core), P: model.Sigmoid(logit)})
	}
	return sets
}
