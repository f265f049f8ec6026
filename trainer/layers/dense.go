package layers

import "eventsmith.dev/eventsmith/trainer/tensor"

// Linear is an affine map of the last dimension.
type Linear struct{ Weight, Bias *Param }

// NewLinear declares a Linear.
func NewLinear(ps Params, inputs, outputs int) Linear {
	l := Linear{ps.Weights("weight", FanIn(inputs), outputs, inputs), ps.New("bias", Constant(0), outputs)}
	if ps.group == Pretrained {
		*ps.pretrained = append(*ps.pretrained, l)
	}
	return l
}

// Forward maps [..., inputs] to [..., outputs].
func (l Linear) Forward(p *Pass, x tensor.Tensor) tensor.Tensor {
	if l.Weight.int8 != nil {
		return l.Weight.int8.forward(x)
	}
	if p.Inputs != nil && l.Weight.Group == Pretrained {
		p.Inputs.add(l, x)
	}
	return x.Linear(p.Read(l.Weight), p.Read(l.Bias))
}

// Bank is a Linear for each of several labels, of which every sequence uses one.
type Bank struct{ Weight, Bias *Param }

// NewBank declares a Bank.
func NewBank(ps Params, labels, inputs, outputs int) Bank {
	return Bank{ps.Weights("weight", FanIn(inputs), labels, inputs, outputs), ps.New("bias", Constant(0), labels, 1, outputs)}
}

// Forward maps [B, L, inputs] to [B, L, outputs], given each sequence's label, [B].
func (b Bank) Forward(p *Pass, x, labels tensor.Tensor) tensor.Tensor {
	return x.MatMul(p.Read(b.Weight).Rows(labels)).Add(p.Read(b.Bias).Rows(labels))
}

// Norm is layer normalisation.
type Norm struct {
	weight, bias *Param
	epsilon      float64
}

// NewNorm declares a Norm.
func NewNorm(ps Params, width int, epsilon float64) Norm {
	return Norm{ps.New("weight", Constant(1), width), ps.New("bias", Constant(0), width), epsilon}
}

// Forward normalises the last dimension.
func (n Norm) Forward(p *Pass, x tensor.Tensor) tensor.Tensor {
	return x.LayerNorm(p.Read(n.weight), p.Read(n.bias), n.epsilon)
}

// Embedding is a vector for each id.
type Embedding struct{ table *Param }

// NewEmbedding declares an Embedding.
func NewEmbedding(ps Params, ids, width int) Embedding {
	table := ps.Weights("weight", Normal(0.1), ids, width)
	table.Exact = true
	return Embedding{table}
}

// Forward gives the ids' vectors in fp32, [N, width].
func (e Embedding) Forward(p *Pass, ids []int) tensor.Tensor { return p.Lookup(e.table, ids) }

// BCE is the binary cross-entropy of all logits, summed. The labels are 1 at the given distinct
// positions of the flattened logits and 0 elsewhere; a Masked logit costs nothing.
func BCE(logits tensor.Tensor, positives []int) tensor.Tensor {
	logits = logits.To(tensor.Float32).Flat()
	return logits.Softplus().Total().Sub(logits.Take(positives).Total())
}
