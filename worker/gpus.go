//go:build cgo

package worker

import "eventsmith.dev/eventsmith/trainer/tensor"

// GPUs counts those that libtorch can use. Its error says that this build has no libtorch.
func GPUs() (int, error) { return tensor.GPUs(), nil }
