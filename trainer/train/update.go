package train

import (
	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/tensor"
)

// update takes one optimiser step, and leaves its loss and gradient norm unread.
func (t *trainer) update() error {
	batch, rates := t.schedule.batch(t.Step), t.schedule.rates(t.Step)
	return tensor.Do(func() {
		pass := layers.NewTraining(t.net.Backend, &t.noise, t.job.Seed, t.Step)
		defer pass.Close()
		var loss tensor.Tensor
		tensor.WithGradients(func() {
			loss = tensor.Scope(func() tensor.Tensor { return t.net.Model.Loss(pass, batch) })
			loss.Backward()
		})
		norm := t.optimiser.Step(pass, t.Step+1, rates)
		t.unread = append(t.unread, tensor.Stack(0, loss.Detach(), norm).Keep())
	})
}
