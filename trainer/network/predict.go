package network

import (
	"context"
	"errors"
	"slices"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/tensor"
	"eventsmith.dev/eventsmith/trainer/window"
)

// batchTokens is the size of a batch in prediction: what stays in a CPU's cache, or keeps a GPU busy.
var batchTokens = map[tensor.Device]int{tensor.CPU: 2048, tensor.GPU: 16384}

// A small model pays about 1/batchOverhead of a full batch for any batch, however few its windows.
const batchOverhead = 8

// Candidates gives what the network considers possible in each document. It reads only their texts.
func (n *Network) Candidates(ctx context.Context, docs []event.Document) ([]candidate.Set, error) {
	r := n.Read(docs)
	for !r.Done() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := n.Advance(r); err != nil {
			return nil, err
		}
	}
	return r.Sets(), nil
}

// Reading is some documents on their way through a network, a batch at a time.
type Reading struct {
	// Batches is about how many they fill.
	Batches float64

	documents int
	pieces    []piece
	// left holds the pieces to come, longest first: windows of like length go together, since the
	// heads pad them.
	left []*piece
}

type piece struct {
	window.Window
	document int
	found    candidate.Set
}

// Read cuts documents into windows. It is safe for concurrent use, and does no tensor work.
func (n *Network) Read(docs []event.Document) *Reading {
	r := &Reading{documents: len(docs)}
	for i, doc := range docs {
		for _, w := range n.Cutter.Cut(event.Document{Text: doc.Text}) {
			r.pieces = append(r.pieces, piece{Window: w, document: i})
		}
	}
	for i := range r.pieces {
		r.left = append(r.left, &r.pieces[i])
		r.Batches += float64(n.width(&r.pieces[i])) / float64(batchTokens[n.Backend.Device])
	}
	slices.SortStableFunc(r.left, func(a, b *piece) int { return len(b.IDs) - len(a.IDs) })
	return r
}

// width is the length that a batch is padded to if this is its longest piece.
func (n *Network) width(p *piece) int { return layers.RoundUp(len(p.IDs)+n.Model.Overhead(), 16) }

// Done reports whether every window has been through the network.
func (r *Reading) Done() bool { return len(r.left) == 0 }

// Sets gives each document's candidates, once the reading is done.
func (r *Reading) Sets() []candidate.Set {
	sets := make([]candidate.Set, r.documents)
	for _, p := range r.pieces {
		sets[p.document].Add(p.found)
	}
	return sets
}

// Advance runs one batch, of the longest windows that the readings have left. One must have some.
func (n *Network) Advance(readings ...*Reading) error {
	var (
		pieces []*piece
		batch  []window.Window
		left   int
	)
	for _, r := range readings {
		left += len(r.left)
	}
	for r := longest(readings); r != nil && (pieces == nil || n.joins(pieces, r.left[0], left-len(pieces))); r = longest(readings) {
		pieces, batch, r.left = append(pieces, r.left[0]), append(batch, r.left[0].Window), r.left[1:]
	}
	return n.predict(pieces, batch)
}

// predict halves a batch that does not fit in memory.
func (n *Network) predict(pieces []*piece, batch []window.Window) error {
	err := tensor.Do(func() {
		for i, set := range n.Model.Predict(layers.NewPrediction(n.Backend), batch) {
			n.widen(batch[i], &set)
			pieces[i].found = set
		}
	})
	half := len(batch) / 2
	if half == 0 || !errors.Is(err, tensor.ErrOutOfMemory) {
		return err
	}
	if err := n.predict(pieces[:half], batch[:half]); err != nil {
		return err
	}
	return n.predict(pieces[half:], batch[half:])
}

// joins reports whether the next of those left goes into a batch. It does not if there is no room, or if
// padding it and the shorter ones after it would cost more than another batch.
func (n *Network) joins(batch []*piece, next *piece, left int) bool {
	size, width := batchTokens[n.Backend.Device], n.width(batch[0])
	room, overhead := size/width-len(batch), size/batchOverhead
	if n.Encoder.Transformer() {
		overhead = size / 2 // its encoder does not pad, and is nearly all of the work
	}
	return room > 0 && (width-n.width(next))*min(room, left) <= overhead
}

// longest gives the reading whose next window is longest, or nil if all are done.
func longest(readings []*Reading) (best *Reading) {
	for _, r := range readings {
		if !r.Done() && (best == nil || len(r.left[0].IDs) > len(best.left[0].IDs)) {
			best = r
		}
	}
	return best
}
