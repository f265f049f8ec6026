package tensor_test

import (
	"errors"
	"slices"
	"strings"
	"sync"
	"testing"

	"eventsmith.dev/eventsmith/trainer/tensor"
)

const cpu = tensor.CPU

func do(t *testing.T, work func()) {
	t.Helper()
	if err := tensor.Do(work); err != nil {
		t.Fatal(err)
	}
}

func TestMistakesAreErrorsAndLeaveNothingBehind(t *testing.T) {
	for want, work := range map[string]func(){
		"size of tensor": func() { cpu.Zeros(tensor.Float32, 2).Add(cpu.Zeros(tensor.Float32, 3)) },
		"out of range":   func() { cpu.Zeros(tensor.Float32, 2, 2).Take([]int{2}) },
		"was made":       func() { tensor.Tensor{}.ReLU() },
		"no tensors":     func() { tensor.Cat(0) },
		"do not fill":    func() { cpu.Floats([]float32{1}, 2) },
		"LSTM":           func() { cpu.Zeros(tensor.Float32, 1, 2, 3).LSTM(cpu.Zeros(tensor.Float32, 5), 4, false) },
		"internal error": func() { _ = cpu.Zeros(tensor.Float32).Shape()[0] },
		"was freed": func() {
			var inner tensor.Tensor
			tensor.Scratch(func() { inner = cpu.Zeros(tensor.Float32, 1) })
			inner.ReLU()
		},
	} {
		if err := tensor.Do(work); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error = %v, want %q", err, want)
		}
		do(t, func() {
			if tensor.Live() != 0 {
				t.Errorf("after %q, %d tensors live", want, tensor.Live())
			}
			if got := cpu.Floats([]float32{-1, 2}, 2).ReLU().Floats(); !slices.Equal(got, []float32{0, 2}) {
				t.Errorf("after %q, ReLU = %v", want, got)
			}
		})
	}
}

func TestAScopeFreesAllButItsResultAndWhatIsKept(t *testing.T) {
	var kept tensor.Tensor
	do(t, func() {
		result := tensor.Scope(func() tensor.Tensor {
			x := cpu.Floats([]float32{1, 2}, 2)
			kept = x.Scale(3).Keep()
			return x.Scale(2).Shift(1)
		})
		if got := result.Floats(); tensor.Live() != 2 || !slices.Equal(got, []float32{3, 5}) {
			t.Errorf("result = %v with %d live", got, tensor.Live())
		}
	})
	do(t, func() {
		if got := kept.Floats(); !slices.Equal(got, []float32{3, 6}) {
			t.Errorf("kept = %v", got)
		}
		if kept.Free(); tensor.Live() != 0 {
			t.Errorf("%d live", tensor.Live())
		}
	})
}

func TestEmptyAndConvertedTensorsReadBack(t *testing.T) {
	do(t, func() {
		x := cpu.Floats([]float32{1.5, -2, 3, 4}, 2, 2)
		if got := x.To(tensor.BFloat16).Transpose(0, 1).Floats(); !slices.Equal(got, []float32{1.5, 3, -2, 4}) {
			t.Errorf("transposed bf16 = %v", got)
		}
		if got := x.Take(nil).Total().Floats(); !slices.Equal(got, []float32{0}) {
			t.Errorf("sum of no rows = %v", got)
		}
	})
}

func TestConcurrentCallersGetTheirOwnResultsAndErrors(t *testing.T) {
	var group sync.WaitGroup
	for i := range 32 {
		group.Go(func() {
			var got []float32
			err := tensor.Do(func() { got = cpu.Floats([]float32{float32(i)}, 1+i%2).Scale(2).Floats() })
			if fails := i%2 == 1; fails != (err != nil) || !fails && got[0] != float32(2*i) {
				t.Errorf("caller %d got %v, %v", i, got, err)
			}
		})
	}
	group.Wait()
}

func TestAskingForAGPUNeverGivesTheCPU(t *testing.T) {
	b, err := tensor.Choose("cuda", "auto")
	if has := tensor.GPUs() > 0; has && b.Device != tensor.GPU || !has && !errors.Is(err, tensor.ErrNoGPU) {
		t.Errorf("Choose = %v, %v", b, err)
	}
	if b, err = tensor.Choose("cpu", "fp32"); err != nil || b != (tensor.Backend{Device: cpu, Compute: tensor.Float32}) {
		t.Errorf("Choose = %v, %v", b, err)
	}
}
