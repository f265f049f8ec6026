package model

import (
	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/tensor"
)

// HostLoss has work find a loss and its gradient from the values of an fp32 vector, and returns a
// tensor that has both.
func HostLoss(p *layers.Pass, scores tensor.Tensor, work func(values, gradient []float32) float64) tensor.Tensor {
	values := scores.Floats()
	gradient := make([]float32, len(values))
	loss := work(values, gradient)
	return scores.Sub(scores.Detach()).Mul(p.Floats(gradient, len(gradient))).Total().Shift(loss)
}
