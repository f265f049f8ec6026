// Package extractor opens a model folder, single or fused, and finds events in text.
package extractor

import (
	"context"
	"errors"
	"sync"

	"eventsmith.dev/eventsmith/trainer/calibration"
	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/fusion"
	"eventsmith.dev/eventsmith/trainer/network"
)

var errClosed = errors.New("the model is closed")

// Extractor is a loaded model. It is safe for concurrent use, and calls that overlap share batches.
type Extractor struct {
	networks   []*network.Network
	fusion     *fusion.Model // nil for a single model
	decoder    calibration.Decoder
	calibrated bool
	scheduler  *scheduler

	mu     sync.Mutex
	closed bool
	calls  sync.WaitGroup
}

// Schema lists what the model can find.
func (e *Extractor) Schema() event.Schema { return e.decoder.Schema }

// Decoder gives the rules by which the model's candidates become events.
func (e *Extractor) Decoder() calibration.Decoder { return e.decoder }

// Calibrated reports whether the folder held curves for the confidences.
func (e *Extractor) Calibrated() bool { return e.calibrated }

// Backend gives the device and the precision in use, as package settings names them.
func (e *Extractor) Backend() (device, precision string) { return e.networks[0].Backend.Names() }

// Batches counts those that its networks have run.
func (e *Extractor) Batches() int64 { return e.scheduler.batches.Load() }

// Candidates gives what the model considers possible in each document.
func (e *Extractor) Candidates(ctx context.Context, docs []event.Document) ([]candidate.Set, error) {
	return e.candidates(ctx, docs, e.scheduler.run)
}

// Extract gives the documents with the events found in them. A minConfidence above 0 replaces the
// model's own thresholds.
func (e *Extractor) Extract(ctx context.Context, docs []event.Document, minConfidence float32) ([]event.Document, error) {
	return e.extract(ctx, docs, minConfidence, e.scheduler.run)
}

// runner takes a reading for each network to its end.
type runner func(context.Context, []*network.Reading) error

func (e *Extractor) extract(ctx context.Context, docs []event.Document, minConfidence float32, run runner) ([]event.Document, error) {
	whole := func(docs []event.Document) ([]event.Document, error) {
		sets, err := e.candidates(ctx, docs, run)
		if err != nil {
			return nil, err
		}
		return e.decoder.Documents(docs, sets, minConfidence), nil
	}
	if e.Schema().BySentence {
		return bySentence(docs, whole)
	}
	return whole(docs)
}

// candidates tokenises and fuses on the caller's goroutine, and so beside other calls' batches.
func (e *Extractor) candidates(ctx context.Context, docs []event.Document, run runner) ([]candidate.Set, error) {
	if err := e.enter(); err != nil {
		return nil, err
	}
	defer e.calls.Done()
	readings := make([]*network.Reading, len(e.networks))
	for i, n := range e.networks {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		readings[i] = n.Read(docs)
	}
	if err := run(ctx, readings); err != nil {
		return nil, err
	}
	sets := make([][]candidate.Set, len(readings))
	for i, r := range readings {
		sets[i] = r.Sets()
	}
	if e.fusion == nil {
		return sets[0], nil
	}
	return e.fusion.Fuse(docs, sets)
}

func (e *Extractor) enter() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.closed {
		return errClosed
	}
	e.calls.Add(1)
	return nil
}

// Close waits for the calls in progress, and releases the model. Closing again does nothing.
func (e *Extractor) Close() error {
	e.mu.Lock()
	again := e.closed
	e.closed = true
	e.mu.Unlock()
	if again {
		return nil
	}
	e.calls.Wait()
	e.scheduler.stop()
	return e.release()
}

func (e *Extractor) release() error {
	var errs []error
	for _, n := range e.networks {
		errs = append(errs, n.Close())
	}
	if e.fusion != nil {
		e.fusion.Close()
	}
	return errors.Join(errs...)
}
