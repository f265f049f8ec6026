package network

import (
	"errors"
	"fmt"
	"path/filepath"

	"eventsmith.dev/eventsmith/trainer/folder"
	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/tensor"
	"eventsmith.dev/eventsmith/trainer/wordpiece"
)

// WeightsFile is the name of the weights in a model folder.
const WeightsFile = "model.safetensors"

// SaveWeights writes the weights into a model folder.
func (n *Network) SaveWeights(dir string) error {
	return tensor.Do(func() { layers.Write(filepath.Join(dir, WeightsFile), n.Params.Masters()) })
}

// SaveConfig writes all the rest of a model folder.
func (n *Network) SaveConfig(dir string) error {
	if err := n.Cutter.Tokenizer.Save(dir); err != nil {
		return err
	}
	n.Tokens = n.Cutter.Tokenizer.Size()
	return folder.Write(dir, folder.Model, n.Config)
}

// Load reads a model folder for prediction.
func Load(dir string, b tensor.Backend) (*Network, error) {
	var c Config
	if err := folder.Read(dir, folder.Model, &c); err != nil {
		return nil, err
	}
	tokenizer, err := wordpiece.Load(dir)
	if err != nil {
		return nil, err
	}
	if tokenizer.Size() != c.Tokens {
		return nil, fmt.Errorf("%s: vocab.txt has %d entries, but the model was trained with %d", dir, tokenizer.Size(), c.Tokens)
	}
	n, err := New(c, tokenizer, b)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", dir, err)
	}
	if err := n.fill(dir); err != nil {
		return nil, errors.Join(err, n.Close())
	}
	return n, nil
}

func (n *Network) fill(dir string) error {
	file, err := layers.Open(filepath.Join(dir, WeightsFile), n.Backend.Device)
	if err != nil {
		return err
	}
	defer file.Close()
	if !n.Backend.Int8 || !n.Encoder.Transformer() {
		return tensor.Do(func() { n.Params.Fill(n.Backend, false, file.Param) })
	}
	quantised, err := layers.Open(filepath.Join(dir, Int8File), n.Backend.Device)
	if err != nil {
		return err
	}
	defer quantised.Close()
	return tensor.Do(func() { n.Params.FillInt8(n.Backend, file.Param, quantised) })
}
