package worker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"

	"eventsmith.dev/eventsmith/experiment/store"
)

// Two checkpoints are kept, so that there is one to fall back on if the newest is damaged.
const keptCheckpoints = 2

// checkpoints keeps one training's checkpoints in the store, as train.Checkpoints.
type checkpoints struct {
	Results
	// key is the training's.
	key string
}

func (c checkpoints) prefix() string { return "checkpoints/" + c.key }

// Latest fetches the newest whole checkpoint, or gives "" if there is none.
func (c checkpoints) Latest(ctx context.Context) (string, error) {
	keys, err := store.Keys(ctx, c.Store, c.prefix())
	if err != nil {
		return "", unavailable(err)
	}
	for _, key := range keys {
		dir, err := c.Fetch(ctx, key)
		if errors.Is(err, errLost) { // damaged, or pruned by another run that shares the store
			slog.Warn("passing over a checkpoint", "error", err)
			continue
		}
		if err == nil {
			slog.Info("resuming", "checkpoint", key)
		}
		return dir, err
	}
	return "", nil
}

// Save commits a checkpoint and drops old ones. It outlasts ctx, whose end is a reason to save.
func (c checkpoints) Save(ctx context.Context, step int, write func(dir string) error) error {
	ctx = context.WithoutCancel(ctx)
	dir, err := c.newDir()
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := write(dir); err != nil {
		return err
	}
	if err := c.commit(ctx, fmt.Sprintf("%s/%d", c.prefix(), step), dir); err != nil {
		return err
	}
	slog.Info("saved a checkpoint", "step", step)
	return unavailable(store.Prune(ctx, c.Store, c.prefix(), keptCheckpoints))
}

// fitted is the key of a model whose training has ended but whose predictions were interrupted.
func (c checkpoints) fitted() string { return c.prefix() + "-fitted" }

// removeAll also takes the files of saves that were killed before they committed.
func (c checkpoints) removeAll(ctx context.Context) error {
	if err := errors.Join(store.Prune(ctx, c.Store, c.prefix(), 0), store.Remove(ctx, c.Store, c.fitted())); err != nil {
		return err
	}
	leftovers, err := c.Store.List(ctx, c.prefix())
	for _, object := range leftovers {
		err = errors.Join(err, c.Store.Delete(ctx, object.Name))
	}
	return err
}
