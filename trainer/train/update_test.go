package train

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/model"
	"eventsmith.dev/eventsmith/trainer/tensor"
	"eventsmith.dev/eventsmith/trainer/window"
)

// cramped asks the allocator for more than any machine has, once it has read too many windows at a time.
type cramped struct {
	model.Model
	room  int
	sizes []int
}

func (c *cramped) Loss(p *layers.Pass, batch []window.Window) tensor.Tensor {
	loss := c.Model.Loss(p, batch)
	if c.sizes = append(c.sizes, len(batch)); len(batch) > c.room {
		p.Zeros(tensor.Float32, 1<<56)
	}
	return loss
}

// updateWithRoom takes two steps over five windows each.
func updateWithRoom(t *testing.T, room int) (learned map[string]float32, sizes []int, err error) {
	t.Helper()
	job := newJob(t, "bert-rcnn", true, examples()[:10], 1)
	job.Settings.BatchSize, job.Settings.Dropout = 5, 0
	tr, err := newTrainer(job, t.TempDir())
	must(t, err)
	defer func() { must(t, tr.close()) }()
	must(t, tr.start(t.Context()))
	m := &cramped{Model: tr.net.Model, room: room}
	tr.net.Model = m
	for tr.Step = range 2 {
		if err := tr.update(); err != nil {
			return nil, m.sizes, err
		}
	}
	return probabilities(t, tr.net, examples()), m.sizes, nil
}

func TestABatchThatDoesNotFitIsSplitAndLearnsTheSame(t *testing.T) {
	want, _, err := updateWithRoom(t, 5)
	must(t, err)
	got, sizes, err := updateWithRoom(t, 2)
	must(t, err)
	if step := []int{5, 3, 2, 2, 1}; !slices.Equal(sizes, slices.Repeat(step, 2)) {
		t.Errorf("parts of %v, want twice %v", sizes, step)
	}
	agree(t, got, want, 1e-4)
}

func TestAWindowThatDoesNotFitSaysWhatToDo(t *testing.T) {
	if _, _, err := updateWithRoom(t, 0); !errors.Is(err, tensor.ErrOutOfMemory) || !strings.Contains(err.Error(), "windowTokens") {
		t.Errorf("error = %v", err)
	}
}
