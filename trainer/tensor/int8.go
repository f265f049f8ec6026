package tensor

// #include "glue.h"
import "C"

import (
	"math"
	"unsafe"

	"github.com/sugarme/gotch/libtch"
)

const (
	// A CPU without VNNI adds pairs of products in 16 bits, which weights of 7 bits cannot overflow.
	// Using those everywhere gives every CPU the same sums.
	weightLevels, inputLevels = 63, 127
	// inputZero moves inputs into the unsigned range that oneDNN takes.
	inputZero = 128
)

// rowSteps is the step of each row, [N, 1], that divides its largest magnitude into so many levels.
func (t Tensor) rowSteps(levels float64) Tensor {
	libtch.AtgAmin(out, t.c(), []int64{1}, 1, 0)
	peak := result().Scale(-1).binary(libtch.AtgMaximum, t.Max(1))
	return peak.Scale(1/levels).Clamp(1e-30, math.MaxFloat32).Unsqueeze(1)
}

// Quantise rounds a matrix of weights to integers, and gives the step of each row, [outputs].
func (t Tensor) Quantise() (integers, steps Tensor) {
	steps = t.rowSteps(weightLevels)
	return Scope(func() Tensor { return t.Div(steps).unary(libtch.AtgRound_).To(Int8) }), steps.Flat()
}

// Int8Matrix multiplies by quantised weights.
type Int8Matrix struct {
	// weights are in oneDNN's own layout on a CPU. A GPU, which only measures what int8 costs in
	// accuracy, holds the integers in fp32.
	weights, steps Tensor
	// offsets take inputZero out of the products again.
	offsets Tensor
	// zero is inputZero for each column, and a half, which makes truncation round.
	zero Tensor
}

// NewInt8Matrix takes the results of Quantise. Free it.
func NewInt8Matrix(integers, steps Tensor) Int8Matrix {
	wide := integers.To(Float32)
	m := Int8Matrix{weights: wide, steps: steps, offsets: wide.Sum(1).Mul(steps).Scale(-inputZero)}
	if integers.Device() == CPU {
		checkMessage(unsafe.Pointer(C.es_int8_pack((*unsafe.Pointer)(unsafe.Pointer(out)), unsafe.Pointer(integers.c()))))
		m.weights = result()
	}
	m.zero = integers.Device().Zeros(Float32, integers.Size(1)).Shift(inputZero + 0.5)
	return Int8Matrix{m.weights.Keep(), m.steps.Keep(), m.offsets.Keep(), m.zero.Keep()}
}

// Linear is x·weightsᵀ + bias, for fp32 rows x, which it overwrites. Each row is quantised with a
// step of its own, so no token's result depends on another's.
func (m Int8Matrix) Linear(x, bias Tensor) Tensor {
	steps := x.rowSteps(inputLevels)
	libtch.AtgAddcdivOut(out, x.c(), m.zero.c(), x.c(), steps.c())
	x = result().To(int16s) // only this conversion is vectorised
	if m.weights.Type() == Float32 {
		return x.To(Float32).MatMul(m.weights.Transpose(0, 1)).MulAdd(m.steps, m.offsets).MulAdd(steps, bias)
	}
	x = x.To(uint8s)
	checkMessage(unsafe.Pointer(C.es_int8_linear((*unsafe.Pointer)(unsafe.Pointer(out)),
		unsafe.Pointer(x.c()), unsafe.Pointer(m.weights.c()), unsafe.Pointer(m.steps.c()), unsafe.Pointer(m.offsets.c()))))
	y := result()
	libtch.AtgAddcmulOut(out, y.c(), bias.c(), y.c(), steps.c())
	return result()
}

// Free releases the weights.
func (m Int8Matrix) Free() {
	m.weights.Free()
	m.steps.Free()
	m.offsets.Free()
	m.zero.Free()
}
