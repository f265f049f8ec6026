package train

import (
	"maps"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/trainer/network"
	"eventsmith.dev/eventsmith/trainer/settings"
	"eventsmith.dev/eventsmith/trainer/tensor"
)

func quantisedModel(t *testing.T, kind string, transformer bool, device tensor.Device) string {
	t.Helper()
	dir, _ := run(t, newJob(t, kind, transformer, examples(), 4))
	written, err := network.WriteInt8(dir, device, examples())
	if must(t, err); written != transformer {
		t.Fatalf("WriteInt8 = %v", written)
	}
	return dir
}

// agreeOnSpans leaves out links, which come and go whole as an argument crosses the floor.
func agreeOnSpans(t *testing.T, got, want map[string]float32, tolerance float64) {
	t.Helper()
	for _, side := range []map[string]float32{got, want} {
		maps.DeleteFunc(side, func(name string, _ float32) bool { return strings.Contains(name, "[apart ") })
	}
	agree(t, got, want, tolerance)
}

func TestInt8PredictsNearlyAsFP32Does(t *testing.T) {
	for _, kind := range []string{"odee", "bert-rcnn", "bert-globalpointer"} {
		t.Run(kind, func(t *testing.T) {
			dir := quantisedModel(t, kind, true, tensor.CPU)
			n := load(t, dir, settings.CPU, settings.Int8)
			got, want := probabilities(t, n, examples()), probabilities(t, load(t, dir, settings.CPU, settings.FP32), examples())
			if maps.Equal(got, want) {
				t.Error("int8 changed nothing")
			}
			alone := map[string]float32{}
			for i := range examples() {
				maps.Copy(alone, probabilities(t, n, examples()[i:i+1]))
			}
			agreeOnSpans(t, got, want, 0.05)
			agreeOnSpans(t, alone, got, 2e-3) // the last bit of a sum can tip a value to the next level
		})
	}
}

func TestInt8LeavesOtherEncodersInFP32(t *testing.T) {
	dir := quantisedModel(t, "bert-rcnn", false, tensor.CPU)
	agree(t, probabilities(t, load(t, dir, settings.CPU, settings.Int8), examples()),
		probabilities(t, load(t, dir, settings.CPU, settings.FP32), examples()), 0)
}

func TestCUDAMeasuresInt8AsTheCPUComputesIt(t *testing.T) {
	needGPU(t)
	dir := quantisedModel(t, "odee", true, tensor.GPU)
	agreeOnSpans(t, probabilities(t, load(t, dir, settings.CUDA, settings.Int8), examples()),
		probabilities(t, load(t, dir, settings.CPU, settings.Int8), examples()), 5e-3)
}
