package layers

import "eventsmith.dev/eventsmith/trainer/tensor"

// quantised is a Linear in int8. A few columns of a BERT's activations are far from 0 or far wider
// than the rest, and would take all the levels. So x is first centred and evened out, as x·gain + shift,
// and the weights and bias are changed to match.
type quantised struct {
	matrix            tensor.Int8Matrix
	gain, shift, bias tensor.Tensor
}

func (q *quantised) forward(x tensor.Tensor) tensor.Tensor {
	return tensor.Scope(func() tensor.Tensor { return q.matrix.Linear(x.MulAdd(q.gain, q.shift), q.bias) })
}

func (q *quantised) free() {
	q.matrix.Free()
	q.gain.Free()
	q.shift.Free()
	q.bias.Free()
}

// Inputs holds the mean and spread of each column that the pretrained layers read in one fp32 pass.
// They are fixed before any user's text is seen.
type Inputs map[Linear]columns

type columns struct{ mean, deviation []float32 }

func (in Inputs) add(l Linear, x tensor.Tensor) {
	tensor.Scratch(func() {
		share := 1 / float64(x.Size(0))
		mean := x.Sum(0).Scale(share)
		centred := x.Sub(mean)
		in[l] = columns{mean.Floats(), centred.Mul(centred).Sum(0).Scale(share).Sqrt().Floats()}
	})
}

// The parts of a quantised layer in a file, after the name of its weight.
const stepsPart, gainPart, shiftPart, biasPart = ".steps", ".gain", ".shift", ".bias"

// Quantise gives the tensors of the int8 file.
func (in Inputs) Quantise() map[string]tensor.Tensor {
	// leastSpread, as a share of the average, keeps a column that was quiet in the sample from being blown up.
	const leastSpread, tiny = 0.3, 1e-12
	parts := map[string]tensor.Tensor{}
	for l, seen := range in {
		name, weight, inputs := l.Weight.Name, l.Weight.master, l.Weight.Shape[1]
		mean, deviation := weight.Device().Floats(seen.mean, inputs), weight.Device().Floats(seen.deviation, inputs)
		spread := deviation.Add(deviation.Total().Scale(leastSpread / float64(inputs))).Shift(tiny)
		// The square root shares each column's width equally between the input and the weights.
		gain := tensor.Scope(func() tensor.Tensor { return weight.Abs().Max(0).Shift(tiny).Div(spread).Sqrt() })
		evened := weight.Div(gain)
		parts[name], parts[name+stepsPart] = evened.Quantise()
		evened.Free()
		parts[name+gainPart], parts[name+shiftPart] = gain, mean.Mul(gain).Scale(-1)
		parts[name+biasPart] = mean.Linear(weight, l.Bias.master)
	}
	return parts
}

// FillInt8 is Fill for prediction, with the pretrained layers read from an int8 file.
func (ps Params) FillInt8(b tensor.Backend, values func(*Param) tensor.Tensor, file *Reader) {
	ps.Free()
	for _, l := range *ps.pretrained {
		name, outputs, inputs := l.Weight.Name, l.Weight.Shape[0], l.Weight.Shape[1]
		q := &quantised{}
		l.Weight.int8 = q
		tensor.Scratch(func() {
			q.gain, q.shift = file.Tensor(name+gainPart, inputs).Keep(), file.Tensor(name+shiftPart, inputs).Keep()
			q.bias = file.Tensor(name+biasPart, outputs).Keep()
			q.matrix = tensor.NewInt8Matrix(file.read(name, integerTypes, l.Weight.Shape), file.Tensor(name+stepsPart, outputs))
		})
	}
	for _, p := range ps.All() {
		if p.int8 == nil {
			p.fill(b, false, values)
		}
	}
}
