package worker

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"time"

	"eventsmith.dev/eventsmith/experiment/store"
)

// Two checkpoints are kept, so that there is one to fall back on if the newest is damaged.
const keptCheckpoints = 2

// checkpoints keeps one training's checkpoints in the store, as train.Checkpoints.
type checkpoints struct {
	Results
	// key is the training's.
	key string
	// beforeCommit, if set, stores what a resumed training would not make again.
	beforeCommit func(context.Context)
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
func (c checkpoints) Save(ctx context.Context, position int, write func(dir string) error) error {
	ctx, cancel := outlast(ctx)
	defer cancel()
	dir, err := c.newDir()
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if err := write(dir); err != nil {
		return err
	}
	if c.beforeCommit != nil {
		c.beforeCommit(ctx)
	}
	key := fmt.Sprintf("%s/%d", c.prefix(), position)
	if err := c.commit(ctx, key, dir); err != nil {
		return err
	}
	slog.Info("saved a checkpoint", "checkpoint", key)
	return unavailable(store.Prune(ctx, c.Store, c.prefix(), keptCheckpoints))
}

// savingTime is how long an interrupted step goes on trying to store its work.
const savingTime = 5 * time.Minute

// outlast gives a context that ends savingTime after ctx does.
func outlast(ctx context.Context) (context.Context, context.CancelFunc) {
	longer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(savingTime, cancel) })
	return longer, func() { stop(); cancel() }
}

// fitted is the key of a model whose training has ended but whose predictions were interrupted.
func (c checkpoints) fitted() string { return c.prefix() + "-fitted" }

func (c checkpoints) removeAll(ctx context.Context) error {
	return errors.Join(store.Prune(ctx, c.Store, c.prefix(), 0), store.Remove(ctx, c.Store, c.fitted()))
}
