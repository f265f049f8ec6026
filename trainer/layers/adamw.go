package layers

import (
	"math"
	"slices"

	"eventsmith.dev/eventsmith/trainer/tensor"
)

// AdamW is the optimiser. It moves just the rows of a table that were read.
type AdamW struct {
	Params      Params
	WeightDecay float64
	// ClipNorm caps the norm of all gradients together, unless it is 0.
	ClipNorm float64

	moments map[*Param][2]tensor.Tensor
}

// Rates is a learning rate for each Group.
type Rates [groups]float64

// Moments gives the running mean of a parameter's gradient and of its square.
func (o *AdamW) Moments(p *Param) [2]tensor.Tensor {
	if _, ok := o.moments[p]; !ok {
		device := p.master.Device()
		o.SetMoments(p, [2]tensor.Tensor{device.Zeros(tensor.Float32, p.Shape...), device.Zeros(tensor.Float32, p.Shape...)})
	}
	return o.moments[p]
}

// SetMoments starts a parameter's moments from a checkpoint.
func (o *AdamW) SetMoments(p *Param, moments [2]tensor.Tensor) {
	if o.moments == nil {
		o.moments = map[*Param][2]tensor.Tensor{}
	}
	o.moments[p] = [2]tensor.Tensor{moments[0].Keep(), moments[1].Keep()}
}

// Step applies a pass's gradients and gives their norm before clipping. Steps count from 1.
func (o *AdamW) Step(pass *Pass, step int, rates Rates) tensor.Tensor {
	var (
		updates   [groups][2][]tensor.Update // without and with decay
		gradients []tensor.Tensor
		putBack   []func()
	)
	for _, p := range o.Params.All() {
		gradient, rows := pass.Gradient(p)
		if !gradient.Defined() {
			continue
		}
		m := o.Moments(p)
		u := tensor.Update{Master: p.master, Value: p.value, Grad: gradient, Mean: m[0], Square: m[1]}
		if rows.Defined() {
			u.Master, u.Mean, u.Square = p.master.Rows(rows), m[0].Rows(rows), m[1].Rows(rows)
			u.Value = u.Master
			putBack = append(putBack, func() {
				p.master.SetRows(rows, u.Master)
				m[0].SetRows(rows, u.Mean)
				m[1].SetRows(rows, u.Square)
			})
		}
		decays := 0
		if p.Decays {
			decays = 1
		}
		updates[p.Group][decays] = append(updates[p.Group][decays], u)
		gradients = append(gradients, gradient)
	}

	norm, count := tensor.Norm(gradients), pass.Floats([]float32{float32(step)})
	divisor := pass.Floats([]float32{1})
	if o.ClipNorm > 0 {
		divisor = norm.Scale(1/o.ClipNorm).Clamp(1, math.MaxFloat32)
	}
	// A GPU wants few launches; a CPU wants each tensor finished while it is in the cache.
	together := len(gradients)
	if pass.Device == tensor.CPU {
		together = 1
	}
	for group, byDecay := range updates {
		for decays, list := range byDecay {
			for chunk := range slices.Chunk(list, together) {
				tensor.AdamW(chunk, count, divisor, rates[group], float64(decays)*o.WeightDecay)
			}
		}
	}
	for _, put := range putBack {
		put()
	}
	return norm
}

// Free releases the moments.
func (o *AdamW) Free() {
	for _, m := range o.moments {
		m[0].Free()
		m[1].Free()
	}
	o.moments = nil
}
