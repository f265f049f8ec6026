// Package odee is ODEE (Ning et al. 2023), which finds overlapping and nested events as objects in a
// table of token pairs: a trigger's rows and an argument's columns enclose a box, known by its four
// vertices. Equation numbers are the paper's.
package odee

import (
	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/model"
	"eventsmith.dev/eventsmith/trainer/settings"
	"eventsmith.dev/eventsmith/trainer/tensor"
	"eventsmith.dev/eventsmith/trainer/window"
)

// parts are what the recipes share. A head that an ablation leaves out is not declared.
type parts struct {
	*verbaliser
	layout
	triggers   triggerHead
	roles      roleHead
	detector   detector
	attributes *model.AttributeHead
	without    string
}

// New declares an ODEE model.
func New(s model.Spec) model.Model {
	l := newLayout(s.Schema, s.Recipe == settings.PrintedRecipe)
	shared := parts{verbaliser: newVerbaliser(s), layout: l, without: s.Without}
	if s.Without != settings.TriggerTask || !l.printed {
		shared.triggers = newTriggerHead(s.Params.Sub("triggers"), s.Encoder.Width)
	}
	if s.Without != settings.ArgumentTask {
		shared.roles = newRoleHead(s.Params.Sub("roles"), s.Encoder.Width, s.Schema)
	}
	shared.detector = newDetector(s.Params.Sub("detector"), s.Encoder.Width, l)
	shared.attributes = model.NewAttributeHead(s)
	if l.printed {
		return &printed{shared}
	}
	m := &odee{parts: shared, context: newRowContext(s.Params.Sub("detector"), s.Encoder.Width, len(s.Schema.Types))}
	if s.Without != settings.Links {
		m.linker = newLinker(s.Params.Sub("links"), s.Encoder.Width, l)
	}
	return m
}

// odee is the default recipe, and the verbalised one. Its table has rows only for likely triggers,
// each for one type.
type odee struct {
	parts
	context rowContext
	linker  linker
}

const (
	// negativeRows is how many rows a window adds in training for tokens wrongly taken for triggers.
	negativeRows = 3
	// roleWeight and linkWeight scale those losses; the others count fully.
	roleWeight, linkWeight = 0.5, 0.5
)

// Prime starts each output at the share of its cells that are positive. Starting at one half, the
// few positives are drowned, and the model learns to predict nothing.
func (m *odee) Prime(train []window.Window) {
	var tokens, triggers, vertices, cells int
	for _, w := range train {
		one := []window.Window{w}
		rows := len(m.goldRows(one)) + negativeRows
		if m.without == settings.Sampling && m.schema.HasTriggers() {
			rows = max(rows, w.Core.Len())
		}
		tokens += len(w.IDs)
		triggers += len(triggerCells(one, len(w.IDs), m.owners))
		vertices += len(m.goldCells(one))
		cells += rows * len(w.IDs) * m.slots
	}
	m.triggers.score.Bias.Init = layers.Prior(triggers, tokens*len(m.schema.Types))
	m.detector.vertices.Bias.Init = layers.Prior(vertices, cells)
	m.attributes.Prime(train)
	if m.without != settings.ArgumentTask {
		m.roles.prime(train)
	}
}

func (m *odee) Loss(p *layers.Pass, batch []window.Window) tensor.Tensor {
	r := m.read(p, batch)
	loss := noLoss(p)
	if m.without != settings.ArgumentTask {
		loss = m.roles.loss(p, r, batch).perPositive().Scale(roleWeight)
	}

	gold := m.goldRows(batch)
	rows := r.index(p, gold)
	if m.schema.HasTriggers() {
		logits := m.triggerLogits(p, r, batch)
		loss = loss.Add(bce(logits, triggerCells(batch, r.text.Width, m.owners)).perPositive())
		if m.without == settings.Sampling {
			rows = rows.join(m.otherTokens(p, r, batch, logits, gold))
		} else {
			rows = rows.join(m.hardestNegatives(r, batch, logits, gold))
		}
	}
	table := m.score(p, r, rows, m.detector.argument.Forward(p, r.words))
	table = m.masked(p, table, rows, r.text)
	positives := m.positions(m.goldCells(batch), gold, r.text.Width, func(_, token int) int { return token })
	loss = loss.Add(bce(table, positives).perPositive())
	loss = m.attributes.AddLoss(p, loss, r.hidden, r.text.Ranges, batch)

	if m.without == settings.Links {
		return loss
	}
	if pairs, linked := samplePairs(p.Rand, batch); len(pairs) > 0 {
		loss = loss.Add(layers.BCE(m.linker.forward(p, r, pairs), linked).Scale(linkWeight / float64(len(pairs))))
	}
	return loss
}

func (m *odee) Predict(p *layers.Pass, batch []window.Window) []candidate.Set {
	r := m.read(p, batch)
	rows := m.ownRows(batch)
	if m.schema.HasTriggers() {
		rows = append(rows, m.likelyRows(r, batch, m.triggerLogits(p, r, batch).Floats())...)
	}
	columns := m.detector.argument.Forward(p, r.words)
	found := m.detect(r, batch, rows, func(rows []row) tensor.Tensor {
		// Repeating the last row rounds the shape.
		for len(rows)%16 != 0 {
			rows = append(rows, rows[len(rows)-1])
		}
		return m.score(p, r, r.index(p, rows), columns)
	})
	sets := candidates(batch, found)
	if m.without != settings.Links {
		m.linker.predict(p, r, batch, found, sets)
	}
	m.attributes.Predict(p, r.hidden, r.text.Ranges, batch, sets)
	return sets
}

// triggerLogits is the trigger head's opinion of each token and type, [B, L, T], with the tokens
// outside the core and the types that have no triggers masked.
func (m *odee) triggerLogits(p *layers.Pass, r reading, batch []window.Window) tensor.Tensor {
	if m.without == settings.TriggerTask {
		// The head must still pick the table's rows, but it teaches the encoder nothing.
		r.types, r.words = r.types.Detach(), r.words.Detach()
	}
	return m.triggers.forward(p, r.types, r.words).Add(m.triggerMask(p, batch, r.text.Width, m.owners))
}

// TriggerLogits gives the logits of all of a batch's tokens and types, for any recipe but the
// printed one. Those from model.FloorLogit up get a row of the table, and so decide what prediction costs.
func TriggerLogits(m model.Model, p *layers.Pass, batch []window.Window) []float32 {
	o := m.(*odee)
	return o.triggerLogits(p, o.read(p, batch), batch).Floats()
}

// score fills rows of the table, [R, L, slots] (eq. 8-9), given the columns' half of the pair layer.
func (m *odee) score(p *layers.Pass, r reading, rows rowIndex, columns tensor.Tensor) tensor.Tensor {
	return tensor.Scope(func() tensor.Tensor {
		left := m.detector.trigger.Forward(p, r.sources().Rows(rows.source)) // [R, H]
		left = left.Add(m.context.ofType(p, rows.typ)).Unsqueeze(1)          // [R, 1, H]
		pairs := columns.Rows(rows.window).Add(left).Add(m.context.ofDistance(p, rows.token, r.text.Width))
		return m.detector.vertices.Forward(p, pairs.ReLU(), rows.typ)
	})
}

func noLoss(p *layers.Pass) tensor.Tensor { return p.Zeros(tensor.Float32, 1).Total() }

// crossEntropy is a summed loss (eq. 10) and the number of positive labels in it.
type crossEntropy struct {
	sum       tensor.Tensor
	positives int
}

func bce(logits tensor.Tensor, positives []int) crossEntropy {
	return crossEntropy{layers.BCE(logits, positives), len(positives)}
}

func (c crossEntropy) perPositive() tensor.Tensor { return c.per(c.positives) }

func (c crossEntropy) per(n int) tensor.Tensor { return c.sum.Scale(1 / float64(max(1, n))) }
