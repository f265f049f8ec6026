package record

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"eventsmith.dev/eventsmith/experiment/store"
)

const (
	// S3 cannot append, so a part is written again whenever it has grown. Its size bounds that work.
	logPartSize = 256 << 10
	// keptParts bounds the memory for a log that the store does not take. The oldest go first.
	keptParts   = 64
	uploadEvery = time.Second
	// uploadTimeout also bounds Close, which may have only what is left of a pod's grace.
	uploadTimeout = 5 * time.Second
)

// LogWriter stores an attempt's log as it is written, so that a pod that is killed leaves all but the
// last second of it. It never waits for the store, and catches up after an outage.
type LogWriter struct {
	store  store.Store
	prefix string

	mu sync.Mutex
	// parts holds those that the store lacks some of, and last the one that grows.
	parts []*pendingPart

	stop context.CancelFunc
	done chan struct{}
}

type pendingPart struct {
	number int
	text   []byte
	stored int
}

// NewLogWriter starts the log of an attempt at a step of the named run.
func NewLogWriter(s store.Store, name, step string, attempt int) *LogWriter {
	started := time.Now().UTC().Format("20060102T150405.000Z")
	ctx, stop := context.WithCancel(context.Background())
	w := &LogWriter{
		store: s, prefix: fmt.Sprintf("%s/logs/%s/%s-%d", Folder(name), step, started, attempt),
		parts: []*pendingPart{{}}, stop: stop, done: make(chan struct{}),
	}
	go func() {
		defer close(w.done)
		for {
			select {
			case <-ctx.Done():
				return
			case <-time.After(uploadEvery):
				_ = w.upload(ctx) // the next turn tries again
			}
		}
	}()
	return w
}

// Write adds to the log.
func (w *LogWriter) Write(text []byte) (int, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	last := w.parts[len(w.parts)-1]
	// A part ends with a line, unless one line would fill several.
	if size := len(last.text); size >= 4*logPartSize || size >= logPartSize && bytes.HasSuffix(last.text, []byte("\n")) {
		last = &pendingPart{number: last.number + 1}
		w.parts = append(w.parts[max(0, len(w.parts)+1-keptParts):], last)
	}
	last.text = append(last.text, text...)
	return len(text), nil
}

func (w *LogWriter) upload(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, uploadTimeout)
	defer cancel()
	for {
		part, text := w.next()
		if part == nil {
			return nil
		}
		if err := w.store.Write(ctx, fmt.Sprintf("%s-%06d.log", w.prefix, part.number), text); err != nil {
			return err
		}
		part.stored = len(text)
		if len(text) < logPartSize { // the last, which can wait for the next turn if it has grown
			return nil
		}
	}
}

// next gives the oldest part that the store lacks some of, or nil.
func (w *LogWriter) next() (*pendingPart, []byte) {
	w.mu.Lock()
	defer w.mu.Unlock()
	at := slices.IndexFunc(w.parts, func(p *pendingPart) bool { return p.stored < len(p.text) })
	if at < 0 {
		return nil, nil
	}
	w.parts = w.parts[at:]
	return w.parts[0], w.parts[0].text
}

// Close stores the rest of the log.
func (w *LogWriter) Close() error {
	w.stop()
	<-w.done
	return w.upload(context.Background())
}
