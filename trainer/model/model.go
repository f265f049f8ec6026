// Package model is the interface between an architecture and the code that trains and runs it.
package model

import (
	"math"
	"slices"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/encoder"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/tensor"
	"eventsmith.dev/eventsmith/trainer/window"
	"eventsmith.dev/eventsmith/trainer/wordpiece"
)

// Model is one architecture. Loss and Predict run inside tensor.Do.
type Model interface {
	// Overhead is how many tokens the model adds to a window's before encoding it.
	Overhead() int
	// Prime shows the model its training data, before its parameters are drawn.
	Prime(train []window.Window)
	// Loss is a single number to minimise.
	Loss(p *layers.Pass, batch []window.Window) tensor.Tensor
	// Predict gives each window's candidates, which do not depend on the rest of the batch.
	Predict(p *layers.Pass, batch []window.Window) []candidate.Set
}

// Spec is what a model is built from.
type Spec struct {
	Params    layers.Params
	Encoder   encoder.Config
	Tokenizer *wordpiece.Tokenizer
	Schema    event.Schema
	// Recipe is one of those that package settings names.
	Recipe string
	// Without is empty, or the one of settings.Ablations to leave out.
	Without string
}

// Reader runs an encoder over windows, each as [CLS] prefix text [SEP].
type Reader struct {
	encoder.Encoder
	Tokenizer *wordpiece.Tokenizer
	Prefix    []int
	// context is added to the tokens outside a window's core. Without it, a model could not tell the
	// events that it must find from those that it must leave to other windows.
	context *layers.Param
}

// NewReader declares the spec's encoder.
func NewReader(s Spec) Reader {
	r := Reader{Encoder: encoder.New(s.Params, s.Encoder), Tokenizer: s.Tokenizer}
	r.context = s.Params.New("context", layers.Normal(0.02), s.Encoder.Width)
	r.context.Exact = true
	return r
}

// Overhead is how many tokens surround a window's.
func (r Reader) Overhead() int { return len(r.Prefix) + 2 }

// Pack lays a batch out, and gives the rows of each window's own tokens.
func (r Reader) Pack(p *layers.Pass, batch []window.Window) (packed *layers.Packed, texts []event.Span) {
	sequences := make([][]int, len(batch))
	for i, w := range batch {
		ids := make([]int, 0, len(w.IDs)+r.Overhead())
		ids = append(append(ids, int(r.Tokenizer.CLS)), r.Prefix...)
		for _, id := range w.IDs {
			ids = append(ids, int(id))
		}
		sequences[i] = append(ids, int(r.Tokenizer.SEP))
	}
	packed = layers.Pack(p, sequences)
	for _, s := range packed.Sequences {
		texts = append(texts, event.Span{Start: s.Start + 1 + len(r.Prefix), End: s.End - 1})
	}
	return packed, texts
}

// Read encodes a batch as packed rows, [N, H], and gives the rows of each window's own tokens.
func (r Reader) Read(p *layers.Pass, batch []window.Window) (hidden tensor.Tensor, texts []event.Span) {
	packed, texts := r.Pack(p, batch)
	return r.Contextualise(p, batch, packed, r.Embed(p, packed.IDs)), texts
}

// Contextualise is the second half of Read, for a model that embeds the packed batch itself.
func (r Reader) Contextualise(p *layers.Pass, batch []window.Window, packed *layers.Packed, embedded tensor.Tensor) tensor.Tensor {
	outside := make([]float32, len(packed.IDs))
	for i, w := range batch {
		text := outside[packed.Sequences[i].Start+1+len(r.Prefix):]
		for token := range w.IDs {
			if !w.InCore(token) {
				text[token] = 1
			}
		}
	}
	if slices.Contains(outside, 1) {
		embedded = embedded.Add(p.Floats(outside, len(outside), 1).Mul(p.Read(r.context)))
	}
	return p.Dropout(r.Encode(p, embedded, packed))
}

// Sigmoid turns a logit into a probability.
func Sigmoid(logit float32) float32 { return float32(1 / (1 + math.Exp(-float64(logit)))) }

// FloorLogit is the logit of candidate.Floor.
var FloorLogit = float32(math.Log(candidate.Floor / (1 - candidate.Floor)))

// TypesOf lists the types of a window's gold events, each once.
func TypesOf(w window.Window) []int {
	var types []int
	for _, e := range w.Events {
		types = append(types, e.Type)
	}
	slices.Sort(types)
	return slices.Compact(types)
}
