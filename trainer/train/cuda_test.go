package train

import (
	"math"
	"os"
	"testing"

	"eventsmith.dev/eventsmith/trainer/settings"
	"eventsmith.dev/eventsmith/trainer/tensor"
)

func needGPU(t *testing.T) {
	t.Helper()
	if tensor.GPUs() > 0 {
		return
	}
	if os.Getenv("EVENTSMITH_REQUIRE_CUDA") != "" {
		t.Fatal(tensor.ErrNoGPU)
	}
	t.Skip("no GPU; `make test-gpu` runs this")
}

func TestCUDAPredictsAsTheCPUDoes(t *testing.T) {
	needGPU(t)
	eachModel(t, func(t *testing.T, kind settings.Kind, transformer bool) {
		dir, _ := run(t, newJob(t, kind.Name, transformer, examples(), 4))
		want := probabilities(t, load(t, dir, settings.CPU, settings.FP32), examples())
		agree(t, probabilities(t, load(t, dir, settings.CUDA, settings.FP32), examples()), want, 1e-3)
	})
}

func TestCUDATrainsAsTheCPUDoes(t *testing.T) {
	needGPU(t)
	eachModel(t, func(t *testing.T, kind settings.Kind, transformer bool) {
		job := newJob(t, kind.Name, transformer, examples(), 2)
		_, want := run(t, job)
		job.Settings.Device = settings.CUDA
		for precision, tolerance := range map[string]float64{settings.FP32: 0.005, settings.BF16: 0.1} {
			job.Settings.Precision = precision
			_, got := run(t, job)
			for i, epoch := range got.Epochs {
				if got.Device != settings.CUDA || !(math.Abs(epoch.Loss/want.Epochs[i].Loss-1) <= tolerance) {
					t.Errorf("%s on %s, epoch %d: loss %g, and on the CPU %g", precision, got.Device, i+1, epoch.Loss, want.Epochs[i].Loss)
				}
			}
		}
	})
}

func TestCUDAFitsAFewExamples(t *testing.T) {
	needGPU(t)
	eachModel(t, func(t *testing.T, kind settings.Kind, transformer bool) {
		job := fitJob(t, kind, transformer, learnable(kind.Task))
		job.Settings.Device, job.Settings.Precision = settings.Auto, settings.Auto
		dir, record := run(t, job)
		if record.Device != settings.CUDA {
			t.Errorf("trained on %s", record.Device)
		}
		checkFit(t, load(t, dir, settings.CUDA, settings.Auto), kind.Task, learnable(kind.Task))
	})
}
