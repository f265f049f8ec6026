// Package layers holds the parts that models are built from, their parameters and their optimiser.
// Declaring a layer makes no tensor; everything else runs inside tensor.Do.
package layers

import (
	"hash/fnv"
	"math"
	"math/rand/v2"

	"eventsmith.dev/eventsmith/trainer/tensor"
)

// Group says which learning rate a parameter takes.
type Group int

// The groups.
const (
	Head Group = iota
	Pretrained
	// Transitions are a CRF's, which must move far more than any other weight.
	Transitions
	groups
)

// Init gives the starting value of a parameter's element i.
type Init func(rng *rand.Rand, i int) float32

// Constant starts every element at v.
func Constant(v float64) Init { return func(*rand.Rand, int) float32 { return float32(v) } }

// Normal draws from a normal distribution around 0.
func Normal(deviation float64) Init {
	return func(rng *rand.Rand, _ int) float32 { return float32(rng.NormFloat64() * deviation) }
}

// FanIn draws uniformly from ±1/√inputs.
func FanIn(inputs int) Init {
	bound := 1 / math.Sqrt(float64(inputs))
	return func(rng *rand.Rand, _ int) float32 { return float32((2*rng.Float64() - 1) * bound) }
}

// Prior starts a bias where the sigmoid gives the share of positives among all cells.
func Prior(positives, cells int) Init {
	return Constant(math.Log(float64(positives+1) / float64(max(0, cells-positives)+1)))
}

// Param is one trained tensor.
type Param struct {
	Name  string
	Shape []int
	Group Group
	Init  Init
	// Exact keeps the parameter in fp32 whatever the compute type.
	Exact bool
	// Decays makes the optimiser pull the parameter towards 0, which would harm a bias or a gain.
	Decays bool

	// master is the fp32 truth, and value what models read: the same tensor, or a rounded copy.
	master, value tensor.Tensor
	// int8 stands in for both, in the weight of a pretrained Linear.
	int8 *quantised
}

// Params is a model's parameters, or a view that declares them under a prefix.
type Params struct {
	all *[]*Param
	// pretrained are the layers that int8 applies to.
	pretrained *[]Linear
	prefix     string
	group      Group
}

// NewParams starts an empty set.
func NewParams() Params { return Params{all: new([]*Param), pretrained: new([]Linear)} }

// Sub declares parameters under a further name.
func (ps Params) Sub(name string) Params {
	ps.prefix += name + "."
	return ps
}

// In declares parameters in another group.
func (ps Params) In(group Group) Params {
	ps.group = group
	return ps
}

// New declares a parameter.
func (ps Params) New(name string, init Init, shape ...int) *Param {
	p := &Param{Name: ps.prefix + name, Shape: shape, Group: ps.group, Init: init}
	*ps.all = append(*ps.all, p)
	return p
}

// Weights declares a parameter that decays.
func (ps Params) Weights(name string, init Init, shape ...int) *Param {
	p := ps.New(name, init, shape...)
	p.Decays = true
	return p
}

// All lists the parameters in the order declared.
func (ps Params) All() []*Param { return *ps.all }

// Count is the number of weights.
func (ps Params) Count() int {
	n := 0
	for _, p := range ps.All() {
		n += tensor.Elements(p.Shape)
	}
	return n
}

// Draw makes p's starting values. They depend on the seed and p's name alone, not on the device.
func (p *Param) Draw(device tensor.Device, seed int64) tensor.Tensor {
	name := fnv.New64a()
	name.Write([]byte(p.Name))
	rng := rand.New(rand.NewPCG(uint64(seed), name.Sum64()))
	values := make([]float32, tensor.Elements(p.Shape))
	for i := range values {
		values[i] = p.Init(rng, i)
	}
	return device.Floats(values, p.Shape...)
}

// Fill gives every parameter its values. Only a trainable set keeps fp32 masters.
func (ps Params) Fill(b tensor.Backend, trainable bool, values func(*Param) tensor.Tensor) {
	ps.Free()
	for _, p := range ps.All() {
		p.fill(b, trainable, values)
	}
}

func (p *Param) fill(b tensor.Backend, trainable bool, values func(*Param) tensor.Tensor) {
	tensor.Scratch(func() {
		p.master = values(p).To(tensor.Float32)
		p.value = p.master
		if !p.Exact {
			p.value = p.master.To(b.Compute)
		}
		if !trainable {
			p.master = p.value
		}
		p.master.Keep()
		p.value.Keep()
	})
}

// Free releases every parameter's values.
func (ps Params) Free() {
	for _, p := range ps.All() {
		p.master.Free()
		p.value.Free()
		if p.int8 != nil {
			p.int8.free()
			p.int8 = nil
		}
	}
}
