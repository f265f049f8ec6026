package layers

import (
	"maps"
	"slices"

	"eventsmith.dev/eventsmith/trainer/tensor"
	"eventsmith.dev/eventsmith/trainer/weights"
)

type storedTypes map[weights.Type]tensor.Type

var (
	realTypes    = storedTypes{weights.F32: tensor.Float32, weights.F16: tensor.Float16, weights.BF16: tensor.BFloat16}
	integerTypes = storedTypes{weights.I8: tensor.Int8}
)

// Reader gives the tensors of a weights file.
type Reader struct {
	*weights.File
	path   string
	device tensor.Device
}

// Open opens a weights file whose tensors go to the device. Close it.
func Open(path string, device tensor.Device) (*Reader, error) {
	file, err := weights.Open(path)
	if err != nil {
		return nil, err
	}
	return &Reader{file, path, device}, nil
}

// Tensor reads a tensor that must have this shape, in fp32.
func (r *Reader) Tensor(name string, shape ...int) tensor.Tensor {
	return r.read(name, realTypes, shape).To(tensor.Float32)
}

func (r *Reader) read(name string, types storedTypes, shape []int) tensor.Tensor {
	stored, err := r.Header(name)
	tensor.Must(err)
	element, ok := types[stored.Type]
	if !ok || !slices.Equal(stored.Shape, shape) {
		tensor.Fail("%s: %s is %v of shape %v, but the model's config calls for one of %v of shape %v",
			r.path, name, stored.Type, stored.Shape, slices.Sorted(maps.Keys(types)), shape)
	}
	return r.device.Read(func(memory []byte) error { return r.ReadInto(name, memory) }, element, shape...)
}

// Param reads a parameter that Write stored under its own name.
func (r *Reader) Param(p *Param) tensor.Tensor { return r.Tensor(p.Name, p.Shape...) }

// Masters gives each parameter's values by name.
func (ps Params) Masters() map[string]tensor.Tensor {
	named := map[string]tensor.Tensor{}
	for _, p := range ps.All() {
		named[p.Name] = p.master
	}
	return named
}

// Write stores tensors as safetensors: integers in int8, and all others in fp32.
func Write(path string, tensors map[string]tensor.Tensor) {
	var headers []weights.Header
	elements := map[string]tensor.Type{}
	for _, name := range slices.Sorted(maps.Keys(tensors)) {
		header := weights.Header{Name: name, Shape: tensors[name].Shape(), Type: weights.F32}
		if elements[name] = tensor.Float32; tensors[name].Type() == tensor.Int8 {
			header.Type, elements[name] = weights.I8, tensor.Int8
		}
		headers = append(headers, header)
	}
	var writing tensor.Tensor
	tensor.Must(weights.Write(path, headers, func(name string) ([]byte, error) {
		writing.Free()
		writing = tensor.Scope(func() tensor.Tensor { return tensors[name].To(elements[name]).OnHost() })
		return writing.Memory(), nil
	}))
}
