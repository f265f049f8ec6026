//go:build cgo

package main

import (
	"eventsmith.dev/eventsmith/trainer/settings"
	"eventsmith.dev/eventsmith/trainer/tensor"
)

func thisEngine() (engine, error) {
	backend, err := tensor.Choose(settings.Auto, settings.Auto)
	e := engine{GPUs: tensor.GPUs()}
	e.Libtorch, e.CUDA = tensor.Library()
	e.Device, e.Precision = backend.Names()
	return e, err
}
