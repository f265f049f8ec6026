package layers

import (
	"maps"
	"slices"

	"eventsmith.dev/eventsmith/trainer/tensor"
	"eventsmith.dev/eventsmith/trainer/weights"
)

var storedTypes = map[weights.Type]tensor.Type{
	weights.F32: tensor.Float32, weights.F16: tensor.Float16, weights.BF16: tensor.BFloat16,
}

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
	stored, err := r.Read(name)
	tensor.Must(err)
	element, ok := storedTypes[stored.Type]
	if !ok || !slices.Equal(stored.Shape, shape) {
		tensor.Fail("%s: %s is %v of shape %v, but the model's config calls for real numbers of shape %v",
			r.path, name, stored.Type, stored.Shape, shape)
	}
	return r.device.FromBytes(stored.Data, element, shape...).To(tensor.Float32)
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

// Write stores tensors as safetensors, in fp32.
func Write(path string, tensors map[string]tensor.Tensor) {
	var headers []weights.Header
	for _, name := range slices.Sorted(maps.Keys(tensors)) {
		headers = append(headers, weights.Header{Name: name, Shape: tensors[name].Shape(), Type: weights.F32})
	}
	tensor.Must(weights.Write(path, headers, func(name string) ([]byte, error) { return tensors[name].Bytes(), nil }))
}
