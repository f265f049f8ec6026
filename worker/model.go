package worker

import (
	"context"
	"iter"

	"eventsmith.dev/eventsmith"
)

// Model is a model folder, single or fused.
type Model struct{ Dir string }

// Extract loads the model for one stream of texts.
func (m Model) Extract(ctx context.Context, texts iter.Seq2[eventsmith.Document, error], emit func([]eventsmith.Document) error) error {
	model, err := eventsmith.Load(ctx, m.Dir, eventsmith.Options{})
	if err != nil {
		return err
	}
	defer model.Close()
	return model.Stream(ctx, texts, emit)
}
