package tensor

import (
	"errors"
	"fmt"

	"github.com/sugarme/gotch/libtch"
	"golang.org/x/sys/cpu"

	"eventsmith.dev/eventsmith/trainer/settings"
)

// Device is where tensors live, numbered as in gotch.
type Device int32

// The devices. GPU is the first that CUDA_VISIBLE_DEVICES leaves visible.
const (
	CPU Device = -1
	GPU Device = 0
)

// ErrNoGPU says that a GPU was asked for and there is none.
var ErrNoGPU = errors.New("a GPU was asked for, but libtorch finds none: check the NVIDIA driver and that " +
	"eventsmith was built on a CUDA libtorch, or use the CPU with `training.device: cpu` (to extract, --device cpu)")

// Backend is a device and the type that models compute in there.
type Backend struct {
	Device
	Compute Type
	// Int8 has pretrained encoders multiply in 8-bit integers.
	Int8 bool
}

// GPUs is the number of CUDA devices that libtorch can use.
func GPUs() int {
	var n int32
	if err := Do(func() { n = libtch.AtcCudaDeviceCount(); check() }); err != nil {
		return 0 // a driver that cannot count its devices cannot run on them
	}
	return int(n)
}

// Choose resolves a device and a precision, as package settings names them; "" is settings.Auto.
func Choose(device, precision string) (Backend, error) {
	b := Backend{Device: CPU, Compute: Float32}
	switch device {
	case settings.CPU:
	case settings.CUDA, settings.Auto, "":
		if GPUs() > 0 {
			b.Device = GPU
		} else if device == settings.CUDA {
			return b, ErrNoGPU
		}
	default:
		return b, fmt.Errorf("unknown device %q: use auto, cpu or cuda", device)
	}
	switch precision {
	case settings.FP32:
	case settings.BF16:
		b.Compute = BFloat16
	case settings.Int8:
		b.Int8 = true
	case settings.Auto, "":
		if b.hasBF16() {
			b.Compute = BFloat16
		}
	default:
		return b, fmt.Errorf("unknown precision %q: use auto, fp32, bf16 or int8", precision)
	}
	return b, nil
}

var cpuHasBF16 = cpu.X86.HasAVX512BF16 || cpu.X86.HasAMXBF16

// needsWidening reports whether t is bf16 on a CPU without it, where libtorch multiplies matrices
// dozens of times slower. Multiplying in fp32 and rounding the result is what bf16 hardware does.
func (t Tensor) needsWidening() bool { return !cpuHasBF16 && t.Type() == BFloat16 && t.Device() == CPU }

// hasBF16 reports whether the hardware computes in bf16.
func (d Device) hasBF16() bool {
	if d == CPU {
		return cpuHasBF16
	}
	// The flash kernel runs on just those GPUs that have bf16: Ampere and later.
	return Do(func() {
		x := d.Zeros(BFloat16, 1, 1, 8)
		flashAttention(x, x, x, d.offsets([]int{1}), 1)
	}) == nil
}

// Names gives the device and the precision as package settings names them.
func (b Backend) Names() (device, precision string) {
	device, precision = settings.CPU, settings.FP32
	if b.Device != CPU {
		device = settings.CUDA
	}
	if b.Compute == BFloat16 {
		precision = settings.BF16
	}
	if b.Int8 {
		precision = settings.Int8
	}
	return device, precision
}

// Constant copies values into a new tensor of the compute type.
func (b Backend) Constant(values []float32, shape ...int) Tensor {
	return b.Floats(values, shape...).To(b.Compute)
}
