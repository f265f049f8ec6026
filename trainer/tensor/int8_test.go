package tensor

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestInt8ProductsAreCloseAndEachRowsOwn(t *testing.T) {
	const rows, inputs, outputs = 5, 96, 7
	rng := rand.New(rand.NewPCG(1, 1))
	draw := func(n int) []float32 {
		values := make([]float32, n)
		for i := range values {
			values[i] = float32(rng.NormFloat64())
		}
		return values
	}
	x, w, b := draw(rows*inputs), draw(outputs*inputs), draw(outputs)
	for i := range inputs {
		// The largest input against the largest weight is what overflows 16 bits.
		x[i], w[i], w[inputs+i] = 1, 1, -1
		x[inputs+i] *= 1000
		x[2*inputs+i] = 0
	}
	err := Do(func() {
		weights, bias := CPU.Floats(w, outputs, inputs), CPU.Floats(b, outputs)
		want := CPU.Floats(x, rows, inputs).Linear(weights, bias).Floats()
		integers, steps := weights.Quantise()
		packed := NewInt8Matrix(integers, steps)
		defer packed.Free()
		wide := packed
		wide.weights = integers.To(Float32)
		for name, m := range map[string]Int8Matrix{"oneDNN": packed, "as on a GPU": wide} {
			got := m.Linear(CPU.Floats(x, rows, inputs), bias).Floats()
			for i := range want {
				peak := slices.Max(x[i/outputs*inputs:][:inputs])
				if !(math.Abs(float64(got[i]-want[i])) <= 0.5*float64(peak)+1e-6) { // four deviations of the rounding
					t.Errorf("%s: element %d is %g, want %g", name, i, got[i], want[i])
				}
			}
			alone := m.Linear(CPU.Floats(x[(rows-1)*inputs:], 1, inputs), bias).Floats()
			if last := got[(rows-1)*outputs:]; !slices.Equal(alone, last) {
				t.Errorf("%s: a row gives %v alone and %v in a batch", name, alone, last)
			}
		}
	})
	if err != nil {
		t.Fatal(err)
	}
}
