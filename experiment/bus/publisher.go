package bus

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/nats-io/nats.go/jetstream"

	"eventsmith.dev/eventsmith/experiment/redact"
)

const (
	queueLimit = 1024
	// messageLimit keeps an event far below the server's limit on payloads.
	messageLimit = 8 << 10
	// closeTimeout is the longest that Close waits for a slow server.
	closeTimeout = 2 * time.Second
	// A server that has owed an answer for this long is taken to be down.
	silenceLimit = time.Second
)

// Publisher sends events in order, in the background. While NATS is away it keeps the latest thousand
// or so, giving up progress before changes of state. A nil Publisher discards events.
type Publisher struct {
	mu    sync.Mutex
	queue []queued
	lost  int
	// sending is whether an event has left the queue and is not yet acknowledged.
	sending bool
	// silentSince is when the server was first asked what it has not answered; zero if it owes nothing.
	silentSince time.Time

	wake    chan struct{}
	closing context.Context
	close   context.CancelFunc
	abort   context.CancelFunc
	done    chan struct{}
	err     error // why sending ended early; read after done
}

type queued struct {
	subject    string
	data       []byte
	isProgress bool
}

// NewPublisher starts connecting to a NATS URL and returns at once. With an empty URL it gives nil.
func NewPublisher(serverURL string) *Publisher {
	if serverURL == "" {
		return nil
	}
	ctx, abort := context.WithCancel(context.Background())
	p := &Publisher{wake: make(chan struct{}, 1), abort: abort, done: make(chan struct{}), silentSince: time.Now()}
	p.closing, p.close = context.WithCancel(ctx)
	go func() {
		defer close(p.done)
		p.err = p.run(ctx, serverURL)
	}()
	return p
}

// Publish queues an event. It never waits for the network, and is safe to call from several goroutines.
func (p *Publisher) Publish(e Event) {
	if p == nil {
		return
	}
	if e.Time.IsZero() {
		e.Time = time.Now()
	}
	e.Message = redact.Clip(e.Message, messageLimit)
	data, err := json.Marshal(e)
	p.mu.Lock()
	defer p.mu.Unlock()
	if err != nil { // a loss that is not finite
		p.lost++
		return
	}
	p.queue = append(p.queue, queued{subject(token(e.Run), token(e.Step)), data, e.Progress != nil && e.State == Running})
	if len(p.queue) > queueLimit {
		oldest := max(0, slices.IndexFunc(p.queue, func(q queued) bool { return q.isProgress }))
		p.queue = slices.Delete(p.queue, oldest, oldest+1)
		p.lost++
	}
	select {
	case p.wake <- struct{}{}:
	default:
	}
}

// Close sends what is queued, unless NATS is down, and takes two seconds at most. Its error says that
// events were lost: worth a line in a log, but no reason to fail a step.
func (p *Publisher) Close() error {
	if p == nil {
		return nil
	}
	defer p.abort()
	p.close()
	cause := p.drain()
	p.mu.Lock()
	defer p.mu.Unlock()
	if cause != nil {
		return fmt.Errorf("progress events were not delivered to NATS: %w", cause)
	}
	if p.lost > 0 {
		return fmt.Errorf("%d progress events were not delivered to NATS", p.lost)
	}
	return nil
}

// drain waits for the last event to be sent, unless the server has fallen silent.
func (p *Publisher) drain() error {
	for deadline := time.Now().Add(closeTimeout); ; {
		p.mu.Lock()
		idle := len(p.queue) == 0 && !p.sending
		silent := !p.silentSince.IsZero() && time.Since(p.silentSince) > silenceLimit
		p.mu.Unlock()
		if idle {
			return nil
		}
		select {
		case <-p.done:
			return p.err
		case <-time.After(10 * time.Millisecond):
		}
		if silent || time.Now().After(deadline) {
			return errDown
		}
	}
}

// answered notes that the server owes nothing.
func (p *Publisher) answered() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.sending, p.silentSince = false, time.Time{}
}

func (p *Publisher) run(ctx context.Context, serverURL string) error {
	js, err := connect(serverURL)
	if err != nil {
		return err
	}
	defer js.Conn().Close()
	if js.Conn().IsConnected() {
		p.answered()
	}
	for {
		next, ok := p.next()
		if !ok {
			return nil
		}
		id := rand.Text() // lets the server drop a repeat whose first answer was lost
		for {
			lastTry := p.closing.Err() != nil
			if err = send(ctx, js, next, id); err == nil {
				p.answered()
				break
			}
			if lastTry {
				return cmp.Or(js.Conn().LastError(), err)
			}
			pause(p.closing)
		}
	}
}

// next waits for an event, until the publisher is closed and its queue is empty.
func (p *Publisher) next() (queued, bool) {
	for {
		closed := p.closing.Err() != nil
		p.mu.Lock()
		if len(p.queue) > 0 {
			head := p.queue[0]
			p.queue, p.sending, p.silentSince = p.queue[1:], true, cmp.Or(p.silentSince, time.Now())
			p.mu.Unlock()
			return head, true
		}
		p.mu.Unlock()
		if closed {
			return queued{}, false
		}
		select {
		case <-p.wake:
		case <-p.closing.Done():
		}
	}
}

func send(ctx context.Context, js jetstream.JetStream, q queued, id string) error {
	if !js.Conn().IsConnected() {
		return errDown
	}
	publish := func() error {
		_, err := js.Publish(ctx, q.subject, q.data, jetstream.WithMsgID(id), jetstream.WithRetryAttempts(0))
		return err
	}
	if publish() == nil {
		return nil
	}
	// The server may be new, or have lost its data.
	if _, err := openStream(ctx, js); err != nil {
		return err
	}
	return publish()
}
