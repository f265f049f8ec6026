//go:build cgo

package worker

import (
	"context"
	"errors"
	"iter"

	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/extractor"
	"eventsmith.dev/eventsmith/trainer/tensor"
)

// A chunk is large enough to batch texts of like length, and small enough to keep memory flat.
const (
	chunkDocuments = 256
	chunkBytes     = 4 << 20
)

// GPUs counts those that libtorch can use. Its error says that this build has no libtorch.
func GPUs() (int, error) { return tensor.GPUs(), nil }

// Extract finds the events in a stream of texts, and emits them in order, a chunk at a time. What
// was read before a fault in the stream is still emitted.
func (m Model) Extract(ctx context.Context, texts iter.Seq2[event.Document, error], emit func([]event.Document) error) error {
	model, err := extractor.Open(m.Dir, extractor.Options{Device: m.Device, Precision: m.Precision, Threads: m.Threads})
	if err != nil {
		return err
	}
	defer model.Close()

	var chunk []event.Document
	size := 0
	flush := func() error {
		if len(chunk) == 0 {
			return nil
		}
		found, err := model.Extract(ctx, chunk)
		if err != nil {
			return err
		}
		chunk, size = nil, 0
		return emit(found)
	}
	for doc, err := range texts {
		if err != nil {
			return errors.Join(err, flush())
		}
		chunk, size = append(chunk, doc), size+len(doc.Text)
		if len(chunk) == chunkDocuments || size >= chunkBytes {
			if err := flush(); err != nil {
				return err
			}
		}
	}
	return flush()
}
