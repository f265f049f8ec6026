package layers_test

import (
	"math"
	"testing"

	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/tensor"
)

// adam is AdamW for one number, written out.
type adam struct{ value, mean, square float64 }

func (a *adam) step(step int, gradient, rate, decay float64) {
	a.mean = 0.9*a.mean + 0.1*gradient
	a.square = 0.999*a.square + 0.001*gradient*gradient
	mean, square := a.mean/(1-math.Pow(0.9, float64(step))), a.square/(1-math.Pow(0.999, float64(step)))
	a.value = a.value*(1-rate*decay) - rate*mean/(math.Sqrt(square)+1e-8)
}

func TestAdamWFollowsItsEquationsAndSkipsUnreadRows(t *testing.T) {
	for _, compute := range []tensor.Type{tensor.Float32, tensor.BFloat16} {
		if err := tensor.Do(func() { checkAdamW(t, tensor.Backend{Device: tensor.CPU, Compute: compute}) }); err != nil {
			t.Fatal(err)
		}
	}
}

func checkAdamW(t *testing.T, b tensor.Backend) {
	const rate, decay, clip = 0.1, 0.5, 6
	params := layers.NewParams()
	matrix := params.Weights("matrix", layers.Constant(1), 2, 2)
	bias := params.In(layers.Pretrained).New("bias", layers.Constant(1), 1)
	table := params.Weights("table", layers.Constant(1), 2, 1)
	table.Exact = true
	params.Fill(b, true, func(p *layers.Param) tensor.Tensor { return p.Draw(b.Device, 1) })
	defer params.Free()
	optimiser := layers.AdamW{Params: params, WeightDecay: decay, ClipNorm: clip}
	defer optimiser.Free()

	want := []adam{{value: 1}, {value: 1}, {value: 1}, {value: 1}, {value: 1}, {value: 1}, {value: 1}}
	for step := 1; step <= 3; step++ {
		// The transpose makes a gradient that is not contiguous. Only the last two steps are clipped.
		s := float64(step)
		gradients, norm := []float64{s, -3, 2 * s, 1, -s, 0, 2}, math.Sqrt(6*s*s+14)
		pass := layers.NewTraining(b, nil, 1, step)
		tensor.WithGradients(func() {
			weights := b.Constant([]float32{float32(s), float32(2 * s), -3, 1}, 2, 2)
			pass.Read(matrix).Transpose(0, 1).Mul(weights).Total().
				Sub(pass.Read(bias).Scale(s).Total()).Add(pass.Lookup(table, []int{1, 1}).Total()).Backward()
		})
		got := optimiser.Step(pass, step, layers.Rates{layers.Head: rate, layers.Pretrained: rate / 2}).Floats()[0]
		pass.Close()
		if math.Abs(float64(got)-norm) > 1e-4 {
			t.Errorf("step %d: norm = %g, want %g", step, got, norm)
		}
		for i, gradient := range gradients {
			gradient /= max(1, norm/clip)
			switch i {
			case 4:
				want[i].step(step, gradient, rate/2, 0)
			case 5: // the row that is never read
			default:
				want[i].step(step, gradient, rate, decay)
			}
		}
	}
	var got []float32
	for _, p := range params.All() {
		master, read := params.Masters()[p.Name], layers.NewPrediction(b).Read(p)
		if read.Sub(master.To(read.Type())).Total().Floats()[0] != 0 {
			t.Errorf("models read stale values of %s", p.Name)
		}
		got = append(got, master.Floats()...)
	}
	for i := range want {
		if math.Abs(float64(got[i])-want[i].value) > 1e-5 {
			t.Errorf("weight %d = %g, want %g", i, got[i], want[i].value)
		}
	}
}

func TestDropoutKeepsTheMeanAndFollowsSeedAndStep(t *testing.T) {
	b := tensor.Backend{Device: tensor.CPU, Compute: tensor.Float32}
	err := tensor.Do(func() {
		noise := &layers.Noise{Rate: 0.25}
		defer noise.Free()
		drop := func(step, size int) tensor.Tensor {
			return layers.NewTraining(b, noise, 1, step).Dropout(b.Zeros(tensor.Float32, size).Shift(1))
		}
		differing := func(x, y tensor.Tensor) float32 { return x.Sub(y).ReLU().Total().Floats()[0] }
		first := drop(1, 100_000)
		if mean := first.Total().Floats()[0] / 100_000; math.Abs(float64(mean)-1) > 0.01 {
			t.Errorf("mean = %g", mean)
		}
		if differing(first, drop(2, 100_000)) < 10_000 {
			t.Error("two steps drop nearly the same")
		}
		drop(3, 1_000_000) // makes the pool grow
		if differing(first, drop(1, 100_000)) != 0 {
			t.Error("one step drops differently the second time")
		}
	})
	if err != nil {
		t.Fatal(err)
	}
}
