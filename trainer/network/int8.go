package network

import (
	"math/rand/v2"
	"path/filepath"

	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/tensor"
	"eventsmith.dev/eventsmith/trainer/window"
)

// Int8File holds the matrices of a BERT or ERNIE again, quantised. Models on other encoders have
// none, and run in fp32 when int8 is asked for.
const Int8File = "int8.safetensors"

// sampleTokens is enough to tell the mean and spread of each activation.
const sampleTokens = 1000

// WriteInt8 adds Int8File to the folder of a model on a BERT or ERNIE, fitting the quantisation to a
// sample of the training texts. It reports whether the model is of that kind.
func WriteInt8(dir string, device tensor.Device, train []event.Document) (bool, error) {
	n, err := Load(dir, tensor.Backend{Device: device, Compute: tensor.Float32})
	if err != nil {
		return false, err
	}
	defer n.Close()
	if !n.Encoder.Transformer() {
		return false, nil
	}
	sample := n.sample(train)
	return true, tensor.Do(func() {
		pass := layers.NewPrediction(n.Backend)
		pass.Inputs = layers.Inputs{}
		n.Model.Predict(pass, sample)
		layers.Write(filepath.Join(dir, Int8File), pass.Inputs.Quantise())
	})
}

// sample takes one window from each of a few documents.
func (n *Network) sample(docs []event.Document) []window.Window {
	var sample []window.Window
	rng, tokens := rand.New(rand.NewPCG(0, 0)), 0
	for _, i := range rng.Perm(len(docs)) {
		if windows := n.Cutter.Cut(event.Document{Text: docs[i].Text}); len(windows) > 0 {
			w := windows[rng.IntN(len(windows))]
			sample, tokens = append(sample, w), tokens+len(w.IDs)+n.Model.Overhead()
		}
		if tokens >= sampleTokens {
			break
		}
	}
	return sample
}
