package tag

import (
	"math"
	"slices"

	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/model"
	"eventsmith.dev/eventsmith/trainer/tensor"
)

const (
	pointerWidth = 64
	// pointerOffset lowers every score. Starting at 0, the thousands of false spans swamp the loss.
	pointerOffset = -6
)

// globalPointer scores every span as a whole: for each label, the product of its first token's
// query and its last token's key, both rotated by their positions.
type globalPointer struct {
	// firstLabel numbers the labels of all types in one run, and ends with their number.
	firstLabel []int
	project    layers.Bank
}

// NewGlobalPointer declares BERT-GlobalPointer.
func NewGlobalPointer(s model.Spec) model.Model {
	g := globalPointer{firstLabel: []int{0}}
	labels := 0
	for _, t := range s.Schema.Types {
		labels += 1 + len(t.Roles)
		g.firstLabel = append(g.firstLabel, labels)
	}
	g.project = layers.NewBank(s.Params.Sub("pointer"), labels, s.Encoder.Width, 2*pointerWidth)
	return newTagger(s, s.Encoder.Width, g)
}

// scores has a row for each label of each query, [K, L·L], indexed by first and last token. The
// rows of query i begin at first[i].
func (g globalPointer) scores(p *layers.Pass, c conditioned) (scores tensor.Tensor, first []int) {
	var queries, labels []int
	for i, typ := range c.types {
		first = append(first, len(labels))
		for label := g.firstLabel[typ]; label < g.firstLabel[typ+1]; label++ {
			queries, labels = append(queries, i), append(labels, label)
		}
	}
	rows := len(labels)
	first = append(first, rows)
	for len(labels)%16 != 0 { // rounds the shape
		queries, labels = append(queries, 0), append(labels, 0)
	}
	return tensor.Scope(func() tensor.Tensor {
		of := p.Index(queries)
		const half = pointerWidth / 2
		parts := g.project.Forward(p, c.x.Rows(of), p.Index(labels)).Split(2, half, half, half, half) // each [K, L, 32]
		cos, sin := angles(p, c.Width)
		rotate := func(a, b tensor.Tensor) tensor.Tensor {
			return tensor.Cat(2, a.Mul(cos).Sub(b.Mul(sin)), a.Mul(sin).Add(b.Mul(cos)))
		}
		query, key := rotate(parts[0], parts[1]).Scale(1/math.Sqrt(pointerWidth)), rotate(parts[2], parts[3])
		allowed := c.Bias().Transpose(1, 2).Add(forwardSpans(p, c.Width)) // [Q, L, L]
		scores := query.MatMul(key.Transpose(1, 2)).Add(allowed.Rows(of)) // [K, L, L]
		return scores.Reshape(len(labels), -1).Narrow(0, 0, rows).To(tensor.Float32)
	}), first
}

// angles gives the cosine and sine of each position's rotations, [L, 32].
func angles(p *layers.Pass, length int) (cos, sin tensor.Tensor) {
	const half = pointerWidth / 2
	cosines, sines := make([]float32, length*half), make([]float32, length*half)
	for i := range half {
		speed := math.Pow(10000, -float64(i)/half)
		for position := range length {
			s, c := math.Sincos(float64(position) * speed)
			cosines[position*half+i], sines[position*half+i] = float32(c), float32(s)
		}
	}
	return p.Constant(cosines, length, half), p.Constant(sines, length, half)
}

// forwardSpans masks the spans that end before they start, and offsets the others. [L, L]
func forwardSpans(p *layers.Pass, length int) tensor.Tensor {
	bias := slices.Repeat([]float32{pointerOffset}, length*length)
	for start := range length {
		for end := range start {
			bias[start*length+end] = layers.Masked
		}
	}
	return p.Constant(bias, length, length)
}

// loss is log(1 + Σ exp(false score)) + log(1 + Σ exp(-true score)) for each label, which puts the
// threshold at a score of 0.
func (g globalPointer) loss(p *layers.Pass, c conditioned, gold [][]span) tensor.Tensor {
	scores, first := g.scores(p, c)
	rows, size := scores.Size(0), scores.Size(1)
	byRow, most := make([][]int, rows), 0
	var (
		cells  []int
		values []float32
	)
	for i, spans := range gold {
		for _, s := range spans {
			row := first[i] + s.label
			at := row*size + s.tokens.Start*c.Width + s.tokens.End - 1
			byRow[row], cells, values = append(byRow[row], at), append(cells, at), append(values, layers.Masked)
			most = max(most, len(byRow[row]))
		}
	}
	// Each sum's 1 is a score of 0, in a cell that no span has.
	zero := c.Width
	picks, unused := make([]int, rows*most), slices.Repeat([]float32{layers.Masked}, rows*most)
	for row, list := range byRow {
		cells, values = append(cells, row*size+zero), append(values, 0)
		clear(unused[row*most:][:copy(picks[row*most:], list)])
	}
	flat := scores.Flat()
	wrong := flat.Put(cells, values).Reshape(rows, size)
	right := p.Floats(unused, rows*most).Sub(flat.Take(picks)).Reshape(rows, most)
	right = tensor.Cat(1, p.Zeros(tensor.Float32, rows, 1), right)
	return wrong.LogSoftmax(1).Narrow(1, zero, 1).Add(right.LogSoftmax(1).Narrow(1, 0, 1)).Total().Scale(-1)
}

// spansPerLabel is the most spans that one label of one window can have.
const spansPerLabel = 48

func (g globalPointer) predict(p *layers.Pass, c conditioned) [][]span {
	scores, first := g.scores(p, c)
	best, where := scores.TopK(spansPerLabel) // a padded window has at least 64 cells
	logits, cells := best.Floats(), where.Ints()
	found := make([][]span, len(c.types))
	for i := range found {
		for at := first[i] * spansPerLabel; at < first[i+1]*spansPerLabel; at++ {
			if logits[at] >= model.FloorLogit {
				tokens := event.Span{Start: int(cells[at]) / c.Width, End: int(cells[at])%c.Width + 1}
				found[i] = append(found[i], span{at/spansPerLabel - first[i], tokens, model.Sigmoid(logits[at])})
			}
		}
	}
	return found
}
