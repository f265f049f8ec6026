package odee

import (
	"math"
	"slices"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/settings"
	"eventsmith.dev/eventsmith/trainer/tensor"
	"eventsmith.dev/eventsmith/trainer/window"
)

// printed is the recipe as the paper gives it: every token against every token for every relation,
// with tokens sampled in training and losses averaged over all cells.
type printed struct{ parts }

const (
	lambda, gamma = 0.1, 0.01 // eq. 15
	sampledShare  = 0.4       // NS / L in eq. 7
)

func (m *printed) Prime(train []window.Window) { m.attributes.Prime(train) }

func (m *printed) Loss(p *layers.Pass, batch []window.Window) tensor.Tensor {
	r := m.read(p, batch)
	var (
		sampled       = make([][]int, len(batch))
		ranges        []event.Span
		kept          []int // rows of the encoder's output
		tokens, cores int
	)
	for i, w := range batch {
		sampled[i] = tokensOf(event.Span{End: len(w.IDs)})
		if m.without != settings.Sampling {
			sampled[i] = sampleTokens(p, w)
		}
		ranges = append(ranges, event.Span{Start: len(kept), End: len(kept) + len(sampled[i])})
		for _, token := range sampled[i] {
			kept = append(kept, r.text.Ranges[i].Start+token)
		}
		tokens, cores = tokens+len(w.IDs), cores+w.Core.Len()
	}
	columns := layers.Pad(p, ranges)
	rows := m.allRows(batch, func(window int) []int { return sampled[window] })
	cells := 0
	for _, row := range rows {
		cells += len(sampled[row.window]) * vertices * len(m.schema.Types[row.typ].Roles)
	}

	// eq. 13-14
	loss := noLoss(p)
	if m.without != settings.TriggerTask {
		triggers := m.triggers.forward(p, r.names, r.words).Add(m.triggerMask(p, batch, r.text.Width, m.nameOwners))
		loss = bce(triggers, triggerCells(batch, r.text.Width, m.nameOwners)).per(cores * len(m.nameOwners)).Scale(lambda)
	}
	if m.without != settings.ArgumentTask {
		loss = loss.Add(m.roles.loss(p, r, batch).per(tokens * len(m.roles.names)).Scale(gamma))
	}
	// The paper has no attributes, so they are read off the encoder without changing what it learns.
	loss = m.attributes.AddLoss(p, loss, r.hidden.Detach(), r.text.Ranges, batch)
	if len(rows) == 0 {
		return loss
	}
	// eq. 11
	table := m.score(p, r, rows, m.detector.argument.Forward(p, columns.From(r.hidden.Take(kept))))
	positives := m.positions(m.goldCells(batch), rows, columns.Width, func(window, token int) int {
		return slices.Index(sampled[window], token)
	})
	return loss.Add(bce(m.masked(p, table, r.index(p, rows), columns), positives).per(cells))
}

func (m *printed) Predict(p *layers.Pass, batch []window.Window) []candidate.Set {
	r := m.read(p, batch)
	rows := m.allRows(batch, func(window int) []int { return tokensOf(event.Span{End: len(batch[window].IDs)}) })
	columns := m.detector.argument.Forward(p, r.words)
	sets := candidates(batch, m.detect(r, batch, rows, func(rows []row) tensor.Tensor { return m.score(p, r, rows, columns) }))
	m.attributes.Predict(p, r.hidden, r.text.Ranges, batch, sets)
	return sets
}

// sampleTokens keeps every token of a trigger or an argument, and random others up to NS (eq. 7).
func sampleTokens(p *layers.Pass, w window.Window) []int {
	keep := make([]bool, len(w.IDs))
	for _, e := range w.Events {
		for _, token := range tokensOf(e.Trigger) {
			keep[token] = true
		}
		for _, a := range e.Arguments {
			for _, token := range tokensOf(a.Span) {
				keep[token] = true
			}
		}
	}
	var positive, negative []int
	for _, token := range p.Rand.Perm(len(w.IDs)) {
		if keep[token] {
			positive = append(positive, token)
		} else {
			negative = append(negative, token)
		}
	}
	wanted := max(0, int(math.Ceil(sampledShare*float64(len(w.IDs))))-len(positive))
	return slices.Sorted(slices.Values(append(positive, negative[:wanted]...)))
}

// allRows pairs each of the given tokens in a core with every type that has triggers.
func (m *printed) allRows(batch []window.Window, tokens func(window int) []int) []row {
	rows := m.ownRows(batch)
	for i, w := range batch {
		for _, token := range tokens(i) {
			for typ, t := range m.schema.Types {
				if t.Triggered && w.InCore(token) {
					rows = append(rows, row{i, token, typ})
				}
			}
		}
	}
	return rows
}

// score fills rows of the table, [R, C, slots] (eq. 8-9). A token's pairs serve all types at once.
func (m *printed) score(p *layers.Pass, r reading, rows []row, columns tensor.Tensor) tensor.Tensor {
	var (
		distinct []row
		picks    []int
		types    = len(m.schema.Types)
	)
	for i, row := range rows {
		if i == 0 || row.token == ownRow || row.token != rows[i-1].token || row.window != rows[i-1].window {
			distinct = append(distinct, row)
		}
		picks = append(picks, (len(distinct)-1)*types+row.typ)
	}
	return tensor.Scope(func() tensor.Tensor {
		index := r.index(p, distinct)
		left := m.detector.trigger.Forward(p, r.sources().Rows(index.source)).Unsqueeze(1) // [D, 1, H]
		pairs := columns.Rows(index.window).Add(left).ReLU()                               // [D, C, H]
		weight := p.Read(m.detector.vertices.Weight).Transpose(1, 2).Reshape(types*m.slots, -1)
		logits := pairs.Linear(weight, p.Read(m.detector.vertices.Bias).Flat()) // [D, C, T·slots]
		logits = logits.Reshape(len(distinct), -1, types, m.slots).Transpose(1, 2)
		return logits.Reshape(len(distinct)*types, -1, m.slots).Take(picks)
	})
}
