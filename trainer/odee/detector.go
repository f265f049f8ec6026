package odee

import (
	"cmp"
	"math/bits"
	"slices"

	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/model"
	"eventsmith.dev/eventsmith/trainer/tensor"
	"eventsmith.dev/eventsmith/trainer/window"
)

// detector holds the weights of eq. 8-9.
type detector struct {
	trigger, argument layers.Linear
	vertices          layers.Bank
}

func newDetector(ps layers.Params, width int, l layout) detector {
	return detector{
		trigger:  layers.NewLinear(ps.Sub("trigger"), width, width),
		argument: layers.NewLinear(ps.Sub("argument"), width, width),
		vertices: layers.NewBank(ps.Sub("vertices"), len(l.schema.Types), width, l.slots),
	}
}

// rowIndex is a list of rows on the device, where training picks some without the host seeing them.
type rowIndex struct {
	// source indexes reading.sources.
	source, window, token, typ tensor.Tensor
}

// nowhere is the token of an own row: equally far from every column.
const nowhere = 1 << 20

func (r reading) index(p *layers.Pass, rows []row) rowIndex {
	n, types := len(rows), r.types.Size(1)
	all := make([]int, 4*n)
	for i, row := range rows {
		source, token := row.window*r.text.Width+row.token, row.token
		if token == ownRow {
			source, token = len(r.text.Ranges)*r.text.Width+row.window*types+row.typ, nowhere
		}
		all[i], all[n+i], all[2*n+i], all[3*n+i] = source, row.window, token, row.typ
	}
	fields := p.Index(all).Split(0, n, n, n, n)
	return rowIndex{fields[0], fields[1], fields[2], fields[3]}
}

func (a rowIndex) join(b rowIndex) rowIndex {
	return rowIndex{
		tensor.Cat(0, a.source, b.source), tensor.Cat(0, a.window, b.window),
		tensor.Cat(0, a.token, b.token), tensor.Cat(0, a.typ, b.typ),
	}
}

// hardestNegatives picks the rows that the trigger head most believes in and that are not gold.
func (m *odee) hardestNegatives(r reading, batch []window.Window, logits tensor.Tensor, gold []row) rowIndex {
	types, width := len(m.schema.Types), r.text.Width
	var taken []int
	for _, row := range gold {
		if row.token != ownRow {
			taken = append(taken, (row.window*width+row.token)*types+row.typ)
		}
	}
	free := -len(taken)
	for _, t := range m.schema.Types {
		for _, w := range batch {
			if t.Triggered {
				free += w.Core.Len()
			}
		}
	}
	wanted := layers.RoundUp(len(gold)+negativeRows*len(batch), 16) - len(gold)
	others := logits.Detach().Flat().Put(taken, slices.Repeat([]float32{layers.Masked}, len(taken)))
	_, picks := others.TopK(max(0, min(wanted, free)))
	source := picks.Quotient(types)
	return rowIndex{source, source.Quotient(width), source.Remainder(width), picks.Remainder(types)}
}

// otherTokens gives each token of a core that has no gold row one for the type that the trigger head
// most believes in.
func (m *odee) otherTokens(p *layers.Pass, r reading, batch []window.Window, logits tensor.Tensor, gold []row) rowIndex {
	taken := map[row]bool{}
	for _, g := range gold {
		taken[row{window: g.window, token: g.token}] = true
	}
	var rows []row
	for i, w := range batch {
		for _, token := range tokensOf(w.Core) {
			if at := (row{window: i, token: token}); !taken[at] {
				rows = append(rows, at)
			}
		}
	}
	index := r.index(p, rows)
	_, likeliest := logits.Detach().TopK(1) // [B, L, 1]
	index.typ = likeliest.Flat().Rows(index.source)
	return index
}

// likelyRows picks the rows that the trigger head does not rule out, and no more than a window has tokens.
func (m *odee) likelyRows(r reading, batch []window.Window, logits []float32) []row {
	types := len(m.schema.Types)
	var rows []row
	for i, w := range batch {
		own := logits[i*r.text.Width*types:][:len(w.IDs)*types]
		var picks []int
		for at, logit := range own {
			if logit >= model.FloorLogit {
				picks = append(picks, at)
			}
		}
		slices.SortStableFunc(picks, func(a, b int) int { return cmp.Compare(own[b], own[a]) })
		for _, at := range picks[:min(len(picks), max(len(w.IDs), 32))] {
			rows = append(rows, row{i, at / types, at % types})
		}
	}
	return rows
}

// masked rules out a table's padding and the slots that a row's type does not use.
func (l layout) masked(p *layers.Pass, table tensor.Tensor, rows rowIndex, columns *layers.Padded) tensor.Tensor {
	unused := slices.Repeat([]float32{layers.Masked}, len(l.schema.Types)*l.slots)
	for typ := range l.schema.Types {
		for _, relation := range l.relations(typ) {
			clear(unused[typ*l.slots+vertices*relation:][:vertices])
		}
	}
	return table.Add(columns.Bias().Rows(rows.window)).Add(p.Constant(unused, len(l.schema.Types), 1, l.slots).Rows(rows.typ))
}

const (
	// farthest is the distance in tokens beyond which all count alike.
	farthest = 128
	// distances is the number of buckets.
	distances = 40
)

// bucket numbers a signed distance: exactly up to 7, then two buckets for each doubling.
func bucket(distance int) int {
	if distance < 0 {
		return distances/2 + bucket(-distance)
	}
	d := uint(min(distance, farthest))
	if d < 8 {
		return int(d)
	}
	doublings := bits.Len(d) - 4
	return 8 + 2*doublings + int(d>>(doublings+2)&1)
}

// oneHotDistances has a row for each distance from -farthest, with a 1 at its bucket.
var oneHotDistances = func() []float32 {
	table := make([]float32, (2*farthest+1)*distances)
	for i := range 2*farthest + 1 {
		table[i*distances+bucket(i-farthest)] = 1
	}
	return table
}()

// rowContext tells a pair which type it is scored for, and how far apart its tokens are.
type rowContext struct{ types, distances *layers.Param }

func newRowContext(ps layers.Params, width, types int) rowContext {
	return rowContext{ps.New("types", layers.Normal(0.1), types, width), ps.New("distances", layers.Normal(0.1), distances, width)}
}

func (c rowContext) ofType(p *layers.Pass, types tensor.Tensor) tensor.Tensor {
	return p.Read(c.types).Rows(types)
}

// ofDistance embeds each column's distance from each row's token, [R, width, H]. It multiplies by
// one-hot vectors because the gradient of a lookup would add thousands of terms in bf16.
func (c rowContext) ofDistance(p *layers.Pass, tokens tensor.Tensor, width int) tensor.Tensor {
	columns := make([]int, width)
	for i := range columns {
		columns[i] = i + farthest
	}
	at := p.Index(columns).Sub(tokens.Unsqueeze(1)).Clamp(0, 2*farthest) // [R, width]
	oneHot := p.Constant(oneHotDistances, 2*farthest+1, distances).Rows(at.Flat())
	return oneHot.MatMul(p.Read(c.distances)).Reshape(tokens.Size(0), width, c.distances.Shape[1])
}
