package train

import (
	"errors"
	"fmt"
	"slices"

	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/tensor"
	"eventsmith.dev/eventsmith/trainer/window"
)

// update takes one optimiser step, and leaves its loss and gradient norm unread. A batch that does
// not fit in memory is taken in ever smaller parts. Each step starts from the whole batch again, so
// that what it does follows from the step alone.
func (t *trainer) update() error {
	batch := t.schedule.batch(t.Step)
	for size := len(batch); ; size = (size + 1) / 2 {
		untouched, err := t.updateInParts(batch, size)
		if !errors.Is(err, tensor.ErrOutOfMemory) {
			return err
		}
		if size == 1 || !untouched {
			return fmt.Errorf("%w; smaller batches cannot help, so use a GPU with more memory, a smaller encoder or a lower training.windowTokens", err)
		}
	}
}

// updateInParts adds up the gradients of size windows at a time, each part counting by its share of
// the batch. It reports whether the weights are still as they were.
func (t *trainer) updateInParts(batch []window.Window, size int) (untouched bool, err error) {
	untouched = true
	err = tensor.Do(func() {
		pass := layers.NewTraining(t.net.Backend, &t.noise, t.job.Seed, t.Step)
		defer pass.Close()
		var losses []tensor.Tensor
		for part := range slices.Chunk(batch, size) {
			tensor.WithGradients(func() {
				share := float64(len(part)) / float64(len(batch))
				loss := tensor.Scope(func() tensor.Tensor { return t.net.Model.Loss(pass, part).Scale(share) })
				loss.Backward()
				losses = append(losses, loss.Detach())
			})
		}
		untouched = false
		norm := t.optimiser.Step(pass, t.Step+1, t.schedule.rates(t.Step))
		t.unread = append(t.unread, tensor.Stack(0, tensor.Stack(0, losses...).Total(), norm).Keep())
	})
	return untouched, err
}
