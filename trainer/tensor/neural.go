package tensor

// #include "glue.h"
import "C"

import (
	"slices"
	"unsafe"

	"github.com/sugarme/gotch/libtch"
)

// Linear is t·weightᵀ + bias.
func (t Tensor) Linear(weight, bias Tensor) Tensor {
	if t.needsWidening() {
		return t.To(Float32).Linear(weight.To(Float32), bias.To(Float32)).To(BFloat16)
	}
	libtch.AtgLinear(out, t.c(), weight.c(), bias.c())
	return result()
}

// LayerNorm normalises the last dimension, then scales and shifts it.
func (t Tensor) LayerNorm(weight, bias Tensor, epsilon float64) Tensor {
	libtch.AtgLayerNorm(out, t.c(), []int64{int64(t.Size(-1))}, 1, weight.c(), bias.c(), epsilon, 0)
	return result()
}

// HalvingMaxPool takes the largest of each three neighbours with stride 2: [B, L, H] to [B, ⌈L/2⌉, H].
func (t Tensor) HalvingMaxPool() Tensor {
	libtch.AtgMaxPool1d(out, t.Transpose(1, 2).c(), []int64{3}, 1, []int64{2}, 1, []int64{1}, 1, []int64{1}, 1, 0)
	return result().Transpose(1, 2)
}

// LSTMWeights is the number of weights of a one-way LSTM layer.
func LSTMWeights(inputs, hidden int) int { return 4 * hidden * (inputs + hidden + 2) }

// LSTM runs a one-way layer over t, [B, L, inputs] to [B, L, hidden]. The weights lie end to end as
// cuDNN wants them: input and recurrent matrices, then their two biases, each with gates i, f, g, o.
func (t Tensor) LSTM(weights Tensor, hidden int, training bool) Tensor {
	if t.needsWidening() {
		return t.To(Float32).LSTM(weights.To(Float32), hidden, training).To(BFloat16)
	}
	// libtorch does not check these shapes.
	if len(t.Shape()) != 3 || !slices.Equal(weights.Shape(), []int{LSTMWeights(t.Size(-1), hidden)}) {
		Fail("an LSTM of %d with weights %v cannot read an input of shape %v", hidden, weights.Shape(), t.Shape())
	}
	gates := 4 * hidden
	parts := weights.Split(0, gates*t.Size(-1), gates*hidden, gates, gates)
	parts[0], parts[1] = parts[0].Reshape(gates, -1), parts[1].Reshape(gates, -1)
	state := t.Device().Zeros(t.Type(), 1, t.Size(0), hidden)
	var train int32
	if training {
		train = 1
	}
	libtch.AtgLstm(out, t.c(), handles([]Tensor{state, state}), 2, handles(parts), 4, 1, 1, 0, train, 0, 1)
	states := result()
	adopt(results[1])
	adopt(results[2])
	return states
}

// Attention is multi-head self-attention within each of several sequences that lie end to end.
type Attention struct {
	lengths []int
	offsets Tensor // for the flash kernel, on a GPU
}

// NewAttention prepares attention over sequences of these lengths.
func (d Device) NewAttention(lengths []int) Attention {
	a := Attention{lengths: lengths}
	if d != CPU {
		a.offsets = d.offsets(lengths)
	}
	return a
}

func (d Device) offsets(lengths []int) Tensor {
	offsets := make([]int32, len(lengths)+1)
	for i, n := range lengths {
		offsets[i+1] = offsets[i] + int32(n)
	}
	return d.FromBytes(bytesOf(offsets), Int32, len(offsets))
}

// Apply maps queries, keys and values side by side, [N, 3H], to [N, H].
func (a Attention) Apply(qkv Tensor, heads int) Tensor {
	if qkv.needsWidening() {
		return a.Apply(qkv.To(Float32), heads).To(BFloat16)
	}
	rows, width := qkv.Size(0), qkv.Size(1)/3
	headWidth := width / heads
	qkv = qkv.Reshape(rows, 3*heads, headWidth)
	if a.offsets.Defined() && qkv.Type() == BFloat16 && headWidth%8 == 0 {
		p := qkv.Split(1, heads, heads, heads)
		return flashAttention(p[0], p[1], p[2], a.offsets, slices.Max(a.lengths)).Reshape(rows, width)
	}
	sequences := qkv.Unsqueeze(0).Split(1, a.lengths...) // each [1, L, 3·heads, D]
	for i, sequence := range sequences {
		p := sequence.Split(2, heads, heads, heads)
		q, k, v := p[0].Transpose(1, 2), p[1].Transpose(1, 2), p[2].Transpose(1, 2)
		// gotch turns a missing mask into one that libtorch refuses.
		mask := qkv.Device().Zeros(qkv.Type(), 1, 1, 1, a.lengths[i])
		libtch.AtgScaledDotProductAttention(out, q.c(), k.c(), v.c(), mask.c(), 0, 0, 0, 1)
		sequences[i] = result().Transpose(1, 2)
	}
	return Cat(1, sequences...).Reshape(rows, width)
}

func flashAttention(q, k, v, offsets Tensor, longest int) Tensor {
	checkMessage(unsafe.Pointer(C.es_varlen_attention((*unsafe.Pointer)(unsafe.Pointer(out)),
		unsafe.Pointer(q.c()), unsafe.Pointer(k.c()), unsafe.Pointer(v.c()), unsafe.Pointer(offsets.c()), C.int64_t(longest))))
	return result()
}
