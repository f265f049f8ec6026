package curve

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"log/slog"
	"sync"
	"time"

	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/trainer/report"
)

const (
	writeEvery = 5 * time.Second
	// writeTimeout bounds what a curve may take from the grace period that a checkpoint needs.
	writeTimeout = 2 * time.Second
	// closeTimeout is longer, as nothing would make up for the loss of a finished training's last write.
	closeTimeout = 10 * time.Minute
)

// Recorder writes one attempt's curve to the store, in the background. A curve is never a reason for a
// step to fail, so failures are logged and the next write makes up for them.
type Recorder struct {
	store  store.Store
	object string
	// attempt ends when the attempt is interrupted.
	attempt context.Context
	stop    context.CancelFunc
	ticking sync.WaitGroup

	mu    sync.Mutex
	curve Curve
	added int

	// writing keeps an older curve from landing on a newer one, and guards written.
	writing chan struct{}
	written int
}

// Record starts to record an attempt at the training with that key. Close it afterwards.
func Record(ctx context.Context, s store.Store, key string) *Recorder {
	r := &Recorder{store: s, object: Prefix(key) + "/" + rand.Text() + ".json", attempt: ctx, writing: make(chan struct{}, 1)}
	ctx, r.stop = context.WithCancel(ctx)
	r.ticking.Go(func() {
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(writeEvery):
				_ = r.write(ctx) // tried again in a moment, and logged by Flush if it lasts
			}
		}
	})
	return r
}

// Add enters where the training stands. It never waits for the store.
func (r *Recorder) Add(p report.Progress) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.curve.Add(p)
	r.added++
}

// Flush writes the curve now, even if ctx has ended. Call it before a checkpoint is committed: no later
// attempt will draw the points before that again.
func (r *Recorder) Flush(ctx context.Context) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), writeTimeout)
	defer cancel()
	if err := r.write(ctx); err != nil {
		slog.Warn("the learning curve was not stored", "error", err)
	}
}

// Close writes what is left. Unless the attempt is interrupted, it waits for a store that is down.
func (r *Recorder) Close() {
	r.stop()
	r.ticking.Wait()
	ctx, cancel := context.WithTimeout(r.attempt, closeTimeout)
	defer cancel()
	if r.write(ctx) != nil {
		r.Flush(ctx)
	}
}

func (r *Recorder) write(ctx context.Context) error {
	select {
	case r.writing <- struct{}{}:
		defer func() { <-r.writing }()
	case <-ctx.Done():
		return ctx.Err()
	}
	r.mu.Lock()
	added, curve := r.added, Merge(r.curve, Curve{})
	r.mu.Unlock()
	if added == r.written {
		return nil
	}
	data, err := json.Marshal(curve)
	if err == nil {
		err = r.store.Write(ctx, r.object, data)
	}
	if err == nil {
		r.written = added
	}
	return err
}
