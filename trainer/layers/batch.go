package layers

import (
	"slices"

	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/tensor"
)

// Masked is added to a logit to rule it out.
const Masked = -1e4

// RoundUp gives the least multiple of step that is at least n. oneDNN compiles and caches a kernel
// for each shape that it meets, so sizes that vary from batch to batch are rounded.
func RoundUp(n, step int) int { return (n + step - 1) / step * step }

// Packed lays sequences end to end as the rows of one matrix, so that short ones cost no more than
// their length. A few filler rows round the total; they form a sequence of their own.
type Packed struct {
	// Sequences gives the rows of each, without the filler.
	Sequences []event.Span
	// IDs and Positions give each row's token and its place in its sequence.
	IDs, Positions []int
	attention      tensor.Attention
}

// Pack lays out sequences of token ids.
func Pack(p *Pass, sequences [][]int) *Packed {
	b := &Packed{}
	var lengths []int
	add := func(ids []int) {
		lengths = append(lengths, len(ids))
		b.IDs = append(b.IDs, ids...)
		for i := range ids {
			b.Positions = append(b.Positions, i)
		}
	}
	for _, ids := range sequences {
		b.Sequences = append(b.Sequences, event.Span{Start: len(b.IDs), End: len(b.IDs) + len(ids)})
		add(ids)
	}
	step := 32
	if p.Backend == (tensor.Backend{Device: tensor.CPU, Compute: tensor.Float32}) {
		step = 8 // these products are MKL's, which keeps nothing by shape
	}
	if filler := RoundUp(len(b.IDs), step) - len(b.IDs); filler > 0 {
		add(make([]int, filler))
		clear(b.Positions[len(b.IDs)-filler:])
	}
	b.attention = p.NewAttention(lengths)
	return b
}

// Padded lays ranges of a packed matrix side by side, [B, Width, H], as recurrent layers,
// convolutions and tables of token pairs need them.
type Padded struct {
	Ranges []event.Span
	Width  int
	// Mask is 1 at a token and 0 at padding: [B, Width, 1].
	Mask tensor.Tensor
}

// Pad prepares the layout.
func Pad(p *Pass, ranges []event.Span) *Padded {
	longest := slices.MaxFunc(ranges, func(a, b event.Span) int { return a.Len() - b.Len() })
	return pad(p, ranges, RoundUp(longest.Len(), 8))
}

func pad(p *Pass, ranges []event.Span, width int) *Padded {
	mask := make([]float32, len(ranges)*width)
	for i, r := range ranges {
		for j := range r.Len() {
			mask[i*width+j] = 1
		}
	}
	return &Padded{Ranges: ranges, Width: width, Mask: p.Constant(mask, len(ranges), width, 1)}
}

// Halved is the layout after pooling with stride 2.
func (b *Padded) Halved(p *Pass) *Padded {
	ranges := make([]event.Span, len(b.Ranges))
	for i, r := range b.Ranges {
		ranges[i].End = (r.Len() + 1) / 2
	}
	return pad(p, ranges, (b.Width+1)/2)
}

// Bias is 0 at a token and Masked at padding: [B, Width, 1].
func (b *Padded) Bias() tensor.Tensor { return b.Mask.Shift(-1).Scale(-Masked) }

// gather picks, for each place in the layout, the row of x that source names.
func (b *Padded) gather(x tensor.Tensor, source func(i, j int) int) tensor.Tensor {
	rows := make([]int, 0, len(b.Ranges)*b.Width)
	for i := range b.Ranges {
		for j := range b.Width {
			rows = append(rows, source(i, j))
		}
	}
	return x.Reshape(-1, x.Size(-1)).Take(rows).Reshape(len(b.Ranges), b.Width, -1)
}

// From takes the ranges out of packed rows, [N, H]. Padding repeats a range's last row.
func (b *Padded) From(packed tensor.Tensor) tensor.Tensor {
	return b.gather(packed, func(i, j int) int { return min(b.Ranges[i].Start+j, b.Ranges[i].End-1) })
}

// Back undoes From, for ranges that do not overlap, giving that many packed rows.
func (b *Padded) Back(x tensor.Tensor, rows int) tensor.Tensor {
	sources := make([]int, rows)
	for i, r := range b.Ranges {
		for j := range r.Len() {
			sources[r.Start+j] = i*b.Width + j
		}
	}
	return x.Reshape(-1, x.Size(-1)).Take(sources)
}

// Reverse turns each sequence round within its own length.
func (b *Padded) Reverse(x tensor.Tensor) tensor.Tensor {
	return b.gather(x, func(i, j int) int {
		if length := b.Ranges[i].Len(); j < length {
			j = length - 1 - j
		}
		return i*b.Width + j
	})
}
