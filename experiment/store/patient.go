package store

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"time"

	"github.com/cenkalti/backoff/v7"
)

// Patience waits out ErrUnavailable. Any other error ends the wait at once.
type Patience struct {
	// Limit is how long an outage may last; 0 means an hour.
	Limit time.Duration
	// Waiting, if set, hears of each failure before the next try. The log does too.
	Waiting func(error)
}

// Do calls try until the store is available, ctx ends or the limit is reached.
func (p Patience) Do(ctx context.Context, try func() error) error {
	pauses := backoff.NewExponentialBackOff()
	pauses.InitialInterval, pauses.Multiplier, pauses.MaxInterval = 10*time.Millisecond, 4, 5*time.Second
	_, err := backoff.Retry(ctx, func() (struct{}, error) {
		err := try()
		if err != nil && !errors.Is(err, ErrUnavailable) {
			err = backoff.Permanent(err)
		}
		return struct{}{}, err
	}, backoff.WithBackOff(pauses), backoff.WithMaxElapsedTime(cmp.Or(p.Limit, time.Hour)), backoff.WithNotify(p.notify))
	if stopped := backoff.AsRetryError(err); stopped != nil {
		if errors.Is(stopped.Cause, context.Cause(ctx)) {
			return stopped.Cause
		}
		return stopped.LastErr
	}
	return nil
}

func (p Patience) notify(err error, _ time.Duration) {
	slog.Warn("waiting for the store", "error", err)
	if p.Waiting != nil {
		p.Waiting(err)
	}
}

// With gives a store whose every call waits so, and whose reads go on where they broke off. A Create
// whose answer was lost may find its own object in the way.
func (p Patience) With(s Store) Store {
	if already, ok := s.(patient); ok {
		s = already.Store
	}
	return patient{s, p}
}

// Patient gives a store that waits out an outage of up to an hour.
func Patient(s Store) Store { return Patience{}.With(s) }

type patient struct {
	Store
	wait Patience
}

func (p patient) Put(ctx context.Context, name, localFile string) error {
	return p.wait.Do(ctx, func() error { return p.Store.Put(ctx, name, localFile) })
}

func (p patient) Create(ctx context.Context, name string, data []byte) error {
	return p.wait.Do(ctx, func() error { return p.Store.Create(ctx, name, data) })
}

func (p patient) Write(ctx context.Context, name string, data []byte) error {
	return p.wait.Do(ctx, func() error { return p.Store.Write(ctx, name, data) })
}

func (p patient) Delete(ctx context.Context, name string) error {
	return p.wait.Do(ctx, func() error { return p.Store.Delete(ctx, name) })
}

func (p patient) List(ctx context.Context, folder string) (objects []Object, err error) {
	err = p.wait.Do(ctx, func() error {
		objects, err = p.Store.List(ctx, folder)
		return err
	})
	return objects, err
}

func (p patient) Get(ctx context.Context, name string) (io.ReadCloser, error) {
	body, err := p.open(ctx, func() (io.ReadCloser, error) { return p.Store.Get(ctx, name) })
	return p.resumable(ctx, name, 0, -1, body), err
}

func (p patient) GetRange(ctx context.Context, name string, offset, length int64) (io.ReadCloser, error) {
	body, err := p.open(ctx, func() (io.ReadCloser, error) { return p.Store.GetRange(ctx, name, offset, length) })
	return p.resumable(ctx, name, offset, length, body), err
}

func (p patient) open(ctx context.Context, get func() (io.ReadCloser, error)) (body io.ReadCloser, err error) {
	err = p.wait.Do(ctx, func() error {
		body, err = get()
		return err
	})
	return body, err
}

func (p patient) resumable(ctx context.Context, name string, offset, length int64, body io.ReadCloser) io.ReadCloser {
	first, fromS3 := body.(download)
	if !fromS3 {
		return body
	}
	return &resuming{ReadCloser: first, ctx: ctx, wait: p.wait, rest: func(done int64) (io.ReadCloser, error) {
		body, err := p.Store.GetRange(ctx, name, offset+done, length-done)
		if next, ok := body.(download); ok && next.etag != first.etag {
			return nil, errors.Join(fmt.Errorf("%s/%s was replaced while it was being read", p, name), body.Close())
		}
		return body, err
	}}
}

// resuming asks for the rest of an object whenever its transfer breaks.
type resuming struct {
	io.ReadCloser
	ctx    context.Context
	wait   Patience
	rest   func(done int64) (io.ReadCloser, error)
	done   int64
	broken bool
}

func (r *resuming) Read(p []byte) (n int, err error) {
	if n, err = r.try(p); errors.Is(err, ErrUnavailable) {
		err = r.wait.Do(r.ctx, func() error {
			n, err = r.try(p)
			return err
		})
	}
	return n, err
}

func (r *resuming) try(p []byte) (int, error) {
	if r.broken {
		body, err := r.rest(r.done)
		if err != nil {
			return 0, err
		}
		_ = r.Close() // it has failed already
		r.ReadCloser = body
	}
	n, err := r.ReadCloser.Read(p)
	r.done += int64(n)
	if r.broken = errors.Is(err, ErrUnavailable); r.broken && n > 0 {
		err = nil
	}
	return n, err
}
