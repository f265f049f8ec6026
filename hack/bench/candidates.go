package main

import (
	"errors"
	"slices"

	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/folder"
	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/model"
	"eventsmith.dev/eventsmith/trainer/network"
	"eventsmith.dev/eventsmith/trainer/odee"
	"eventsmith.dev/eventsmith/trainer/tensor"
	"eventsmith.dev/eventsmith/trainer/window"
)

// forceCandidates moves an untrained ODEE's trigger bias until its table has rows for that share of a
// sample's tokens, as a trained one's has.
func forceCandidates(dir string, sample []event.Document, share float64) error {
	n, err := network.Load(dir, tensor.Backend{Device: tensor.CPU, Compute: tensor.Float32})
	if err != nil {
		return err
	}
	defer n.Close()
	var windows []window.Window
	tokens := 0
	for _, d := range sample {
		for _, w := range n.Cutter.Cut(d) {
			windows, tokens = append(windows, w), tokens+w.Core.Len()
		}
	}
	return errors.Join(tensor.Do(func() {
		logits := slices.Sorted(slices.Values(odee.TriggerLogits(n.Model, layers.NewPrediction(n.Backend), windows)))
		last := logits[len(logits)-int(share*float64(tokens))]
		bias := n.Params.Masters()["triggers.score.bias"]
		bias.SetRows(tensor.CPU.Index([]int{0}), bias.Shift(float64(model.FloorLogit-last)))
	}), n.SaveWeights(dir), folder.Seal(dir))
}
