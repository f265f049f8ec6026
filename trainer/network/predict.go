package network

import (
	"context"
	"slices"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/tensor"
	"eventsmith.dev/eventsmith/trainer/window"
)

// batchTokens is the size of a batch in prediction: what stays in a CPU's cache, or keeps a GPU busy.
var batchTokens = map[tensor.Device]int{tensor.CPU: 2048, tensor.GPU: 16384}

// Candidates gives what the network considers possible in each document. It reads only their texts.
func (n *Network) Candidates(ctx context.Context, docs []event.Document) ([]candidate.Set, error) {
	var (
		windows []window.Window
		owners  []int
	)
	for i, doc := range docs {
		for _, w := range n.Cutter.Cut(event.Document{Text: doc.Text}) {
			windows, owners = append(windows, w), append(owners, i)
		}
	}
	// Windows of like length go together, since the heads pad them.
	order := make([]int, len(windows))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return len(windows[b].IDs) - len(windows[a].IDs) })

	found := make([]candidate.Set, len(windows))
	for len(order) > 0 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		longest := layers.RoundUp(len(windows[order[0]].IDs)+n.Model.Overhead(), 16)
		batch := make([]window.Window, min(len(order), max(1, batchTokens[n.Backend.Device]/longest)))
		for i := range batch {
			batch[i] = windows[order[i]]
		}
		err := tensor.Do(func() {
			for i, set := range n.Model.Predict(layers.NewPrediction(n.Backend), batch) {
				found[order[i]] = set
			}
		})
		if err != nil {
			return nil, err
		}
		order = order[len(batch):]
	}

	sets := make([]candidate.Set, len(docs))
	for i, set := range found {
		sets[owners[i]].Add(set)
	}
	return sets, nil
}
