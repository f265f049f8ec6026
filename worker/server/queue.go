package server

import (
	"io"
	"net/http"

	"golang.org/x/sync/semaphore"
)

const (
	// freeBytes is how much of a body its place in the queue covers. So large requests that use up the
	// rest cannot shut small ones out.
	freeBytes = 64 << 10
	// largeBodies is how many bodies of the largest size the queue holds, which bounds memory.
	largeBodies = 2
)

var errFull = refusal{http.StatusTooManyRequests, "the server's queue is full; try again shortly"}

// queue admits requests, by their number and their size. The model decides their order.
type queue struct {
	places chan struct{}
	bytes  *semaphore.Weighted
}

func newQueue(c Config) *queue {
	return &queue{places: make(chan struct{}, c.MaxQueue), bytes: semaphore.NewWeighted(largeBodies * c.MaxBody)}
}

func (q *queue) length() int { return len(q.places) }

func (q *queue) enter() (*place, error) {
	select {
	case q.places <- struct{}{}:
		return &place{queue: q}, nil
	default:
		return nil, errFull
	}
}

// place is one request's.
type place struct {
	queue      *queue
	body       io.Reader
	read, held int64
}

// holding gives a body that takes up room as it arrives, so a length that is only claimed takes none.
func (p *place) holding(body io.Reader) io.Reader {
	p.body = body
	return p
}

func (p *place) Read(buffer []byte) (int, error) {
	n, err := p.body.Read(buffer)
	p.read += int64(n)
	if more := p.read - freeBytes - p.held; more > 0 {
		if !p.queue.bytes.TryAcquire(more) {
			return n, errFull
		}
		p.held += more
	}
	return n, err
}

func (p *place) leave() {
	p.queue.bytes.Release(p.held)
	<-p.queue.places
}
