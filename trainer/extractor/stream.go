package extractor

import (
	"context"
	"errors"
	"iter"
	"time"

	"golang.org/x/sync/errgroup"

	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/network"
)

const (
	// A chunk is large enough to batch texts of like length, and small enough to keep memory flat.
	chunkDocuments = 256
	chunkBytes     = 256 << 10
	// growth is the ratio of one chunk to the last. The first is one document, so that results start at once.
	growth = 4
	// pause is how long a source may be silent before its chunk goes as it is. A file never is, so it
	// is batched the same way each time.
	pause = 20 * time.Millisecond
)

type chunkResult struct {
	docs []event.Document
	err  error
}

// Stream extracts from texts and emits them in order, a chunk at a time, from one goroutine other than
// the caller's. While the networks work on a chunk, the next is read and tokenised and the last is
// decoded and emitted. What was read before a fault in texts is still emitted.
func (e *Extractor) Stream(ctx context.Context, texts iter.Seq2[event.Document, error], minConfidence float32, emit func([]event.Document) error) error {
	group, ctx := errgroup.WithContext(ctx)
	read, results := make(chan event.Document), make(chan chan chunkResult, 2)
	group.Go(func() error {
		defer close(results)
		c := newChunker(read)
		for first := range read {
			chunk, result := c.gather(first), make(chan chunkResult, 1)
			select {
			case results <- result:
			case <-ctx.Done():
				return ctx.Err()
			}
			run := c.inTurn(e.scheduler.run)
			group.Go(func() error {
				found, err := e.extract(ctx, chunk, minConfidence, run)
				result <- chunkResult{found, err}
				return nil
			})
		}
		return nil
	})
	group.Go(func() error { return emitInOrder(results, emit) })
	// Reading stays on this goroutine, so that the source has tidied up by the time that Stream returns.
	fault := feed(ctx, texts, read)
	err := group.Wait()
	if errors.Is(fault, context.Canceled) && err != nil {
		return err
	}
	return errors.Join(fault, err)
}

func feed(ctx context.Context, texts iter.Seq2[event.Document, error], to chan<- event.Document) error {
	defer close(to)
	for doc, err := range texts {
		if err != nil {
			return err
		}
		select {
		case to <- doc:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	return nil
}

func emitInOrder(results <-chan chan chunkResult, emit func([]event.Document) error) error {
	for result := range results {
		r := <-result
		if r.err != nil {
			return r.err
		}
		if err := emit(r.docs); err != nil {
			return err
		}
	}
	return nil
}

// chunker gathers a stream's documents into chunks, and lets those through the networks one by one.
type chunker struct {
	read <-chan event.Document
	// documents is the limit for the next chunk.
	documents int
	// idle is closed once the networks have finished the last chunk.
	idle chan struct{}
	// live says that the source has paused before, and so may be waiting for its answers.
	live bool
}

func newChunker(read <-chan event.Document) *chunker {
	c := &chunker{read: read, documents: 1, idle: make(chan struct{})}
	close(c.idle)
	return c
}

func (c *chunker) gather(first event.Document) []event.Document {
	chunk, size := []event.Document{first}, len(first.Text)
	for len(chunk) < c.documents && size < chunkBytes*c.documents/chunkDocuments {
		doc, ok := c.next()
		if !ok {
			break
		}
		chunk, size = append(chunk, doc), size+len(doc.Text)
		for _, f := range doc.Extra {
			size += len(f.JSON) / 16 // a text grows about this much in tokenising
		}
	}
	c.documents = min(chunkDocuments, growth*c.documents)
	return chunk
}

// next gives up when the source ends or pauses. For a live one, it never leaves the networks idle.
func (c *chunker) next() (doc event.Document, ok bool) {
	var idle chan struct{}
	if c.live {
		idle = c.idle
	}
	select {
	case doc, ok = <-c.read:
	case <-idle:
	case <-time.After(pause):
		c.live = true
	}
	return doc, ok
}

// inTurn gives a runner that waits for the one made before it, which keeps chunks from sharing batches.
func (c *chunker) inTurn(run runner) runner {
	before, done := c.idle, make(chan struct{})
	c.idle = done
	return func(ctx context.Context, readings []*network.Reading) error {
		defer close(done)
		select {
		case <-before:
			return run(ctx, readings)
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}
