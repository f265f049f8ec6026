package odee

import (
	"slices"

	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/tensor"
	"eventsmith.dev/eventsmith/trainer/window"
)

// triggerHead says which tokens lie in a trigger of which type (eq. 3-4). Like every pair layer
// here it is factorised: W[a;b] = W₁a + W₂b.
type triggerHead struct{ ofType, ofWord, score layers.Linear }

func newTriggerHead(ps layers.Params, width int) triggerHead {
	return triggerHead{
		ofType: layers.NewLinear(ps.Sub("type"), width, width),
		ofWord: layers.NewLinear(ps.Sub("word"), width, width),
		score:  layers.NewLinear(ps.Sub("score"), width, 1),
	}
}

// forward maps types, [B, M, H], and words, [B, L, H], to fp32 logits, [B, L, M].
func (h triggerHead) forward(p *layers.Pass, types, words tensor.Tensor) tensor.Tensor {
	return tensor.Scope(func() tensor.Tensor {
		left, right := h.ofType.Forward(p, types).Unsqueeze(1), h.ofWord.Forward(p, words).Unsqueeze(2)
		count, most := types.Size(1), max(1, pairBudget[p.Device]/tensor.Elements(words.Shape()))
		var logits []tensor.Tensor
		for start := 0; start < count; start += most {
			logits = append(logits, tensor.Scope(func() tensor.Tensor {
				pairs := left.Narrow(2, start, min(most, count-start)).Add(right) // [B, L, M, H]
				return h.score.Forward(p, pairs.ReLU()).Reshape(pairs.Shape()[:3]...)
			}))
		}
		return tensor.Cat(2, logits...).To(tensor.Float32)
	})
}

// triggerMask rules out tokens beyond a core, whose events belong to other windows, and types that
// have no triggers. [B, L, M]
func (l layout) triggerMask(p *layers.Pass, batch []window.Window, width int, owners []int) tensor.Tensor {
	tokens := slices.Repeat([]float32{layers.Masked}, len(batch)*width)
	for i, w := range batch {
		clear(tokens[i*width+w.Core.Start : i*width+w.Core.End])
	}
	types := make([]float32, len(owners))
	for i, typ := range owners {
		if !l.schema.Types[typ].Triggered {
			types[i] = layers.Masked
		}
	}
	return p.Floats(tokens, len(batch), width, 1).Add(p.Floats(types, len(owners)))
}

// triggerCells gives the positive cells of the trigger head's logits.
func triggerCells(batch []window.Window, width int, owners []int) []int {
	var cells []int
	for i, w := range batch {
		for _, e := range w.Events {
			for token := e.Trigger.Start; token < min(e.Trigger.End, w.Core.End); token++ {
				for name, typ := range owners {
					if typ == e.Type {
						cells = append(cells, (i*width+token)*len(owners)+name)
					}
				}
			}
		}
	}
	return distinct(cells)
}

// roleHead says which tokens lie in an argument of which role (eq. 5-6). It only shapes the encoder.
type roleHead struct {
	layer layers.Transformer
	score layers.Linear
	names []string
	// shared gives the place in names of each type's roles.
	shared [][]int
}

func newRoleHead(ps layers.Params, width int, schema event.Schema) roleHead {
	h := roleHead{names: schema.Roles()}
	for _, t := range schema.Types {
		var places []int
		for _, role := range t.Roles {
			places = append(places, slices.Index(h.names, role))
		}
		h.shared = append(h.shared, places)
	}
	heads := 8
	for width%heads != 0 {
		heads--
	}
	h.layer = layers.NewTransformer(ps.Sub("layer"), layers.TransformerShape{
		Width: width, Heads: heads, Inner: width * 8 / 3, Epsilon: 1e-5, Activation: tensor.Tensor.ReLU,
	})
	h.score = layers.NewLinear(ps.Sub("score"), width, max(1, len(h.names)))
	return h
}

func (h roleHead) prime(train []window.Window) {
	var tokens, positives int
	for _, w := range train {
		tokens += len(w.IDs)
		positives += len(h.cells([]window.Window{w}, []event.Span{{}}))
	}
	h.score.Bias.Init = layers.Prior(positives, tokens*len(h.names))
}

func (h roleHead) loss(p *layers.Pass, r reading, batch []window.Window) crossEntropy {
	// Arguments in the context may belong to another window's events, so only the core and this
	// window's own arguments have known labels.
	mask := slices.Repeat([]float32{layers.Masked}, len(r.packed.IDs))
	for i, w := range batch {
		text := mask[r.text.Ranges[i].Start:]
		clear(text[w.Core.Start:w.Core.End])
		for _, e := range w.Events {
			for _, a := range e.Arguments {
				clear(text[a.Span.Start:a.Span.End])
			}
		}
	}
	logits := h.score.Forward(p, h.layer.Forward(p, r.hidden, r.packed)) // [N, roles]
	return bce(logits.Add(p.Floats(mask, len(mask), 1)), h.cells(batch, r.text.Ranges))
}

// cells gives the positive cells of the role head's logits.
func (h roleHead) cells(batch []window.Window, texts []event.Span) []int {
	var cells []int
	for i, w := range batch {
		for _, e := range w.Events {
			for _, a := range e.Arguments {
				for _, token := range tokensOf(a.Span) {
					cells = append(cells, (texts[i].Start+token)*len(h.names)+h.shared[e.Type][a.Role])
				}
			}
		}
	}
	return distinct(cells)
}

func tokensOf(s event.Span) []int {
	tokens := make([]int, s.Len())
	for i := range tokens {
		tokens[i] = s.Start + i
	}
	return tokens
}

func distinct(positions []int) []int {
	slices.Sort(positions)
	return slices.Compact(positions)
}
