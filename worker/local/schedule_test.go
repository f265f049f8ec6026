package local

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/plan"
)

// trainings plans a spec, given without its data in YAML's flow style.
func trainings(t *testing.T, fields string) []plan.Step {
	t.Helper()
	text := "{apiVersion: eventsmith.dev/v1alpha1, kind: Experiment, metadata: {name: x}, spec: {data: {train: t}, " + fields + "}}"
	e, err := v1alpha1.Parse("spec", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return slices.DeleteFunc(plan.For(&e.Spec, plan.Prepared{}, nil), func(step plan.Step) bool { return step.Train == nil })
}

func TestWhatStartsFirstAndWhere(t *testing.T) {
	const three = "models: [{kind: idcnn, training: {device: cpu}}, {kind: odee}, {kind: bert-rcnn}]"
	for _, c := range []struct {
		name, fields string
		machine      machine
		want         string // model:threads:gpu
	}{
		{"small models share two cores, longest first", "encoder: scratch", machine{cores: 2}, "idcnn:1: bert-globalpointer:1:"},
		{"small models get four threads at most", "encoder: scratch, " + three, machine{cores: 64}, "idcnn:4: odee:4: bert-rcnn:4:"},
		{"a pretrained encoder takes all cores alone", "encoder: bert", machine{cores: 16}, "odee:16:"},
		{"parallel shares the cores out", "encoder: bert", machine{cores: 16, parallel: 2}, "odee:8: bert-rcnn:8:"},
		{"parallel 1 gives a small model both cores", "encoder: scratch", machine{cores: 2, parallel: 1}, "idcnn:2:"},
		{"maxParallel caps the steps and leaves their threads", "encoder: scratch", machine{cores: 16, most: 2}, "idcnn:4: bert-globalpointer:4:"},
		{"one trainer on each GPU", "encoder: bert", machine{cores: 16, gpus: visibleGPUs(2, "")}, "odee:4:0 bert-rcnn:4:1"},
		{"the user's GPUs, beside the CPU", "encoder: bert, " + three, machine{cores: 4, gpus: visibleGPUs(1, "5, 9")}, "odee:4:5 idcnn:1:"},
		{"parallel counts for each GPU", "encoder: bert", machine{cores: 4, gpus: visibleGPUs(2, "3,1"), parallel: 2}, "odee:1:3 bert-rcnn:1:1 ernie-dpcnn:1:3 bert-bilstm-crf:1:1"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var started []string
			for _, step := range byPriority(trainings(t, c.fields)) {
				if p, ok := c.machine.take(step); ok {
					started = append(started, fmt.Sprintf("%s:%d:%s", step.Train.Model.Name, p.threads, p.gpu))
				}
			}
			if got := strings.Join(started, " "); got != c.want {
				t.Errorf("got %s, want %s", got, c.want)
			}
		})
	}
}

func TestAReleasedGPUGoesToTheNextTrainer(t *testing.T) {
	m, steps := machine{cores: 8, gpus: []string{"a", "b"}}, trainings(t, "encoder: bert")
	m.take(steps[0])
	second, _ := m.take(steps[1])
	m.release(second)
	third, ok := m.take(steps[2])
	want := []string{"OMP_NUM_THREADS=4", "MKL_NUM_THREADS=4", "CUDA_VISIBLE_DEVICES=b"}
	if got := third.environment(); !ok || !slices.Equal(got, want) {
		t.Errorf("got %v, %v; want %v", got, ok, want)
	}
}
