package extractor

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"eventsmith.dev/eventsmith/trainer/network"
)

const (
	// roundBatches bounds the small calls that are worked on together. Several batches' worth lets their
	// windows be sorted by length.
	roundBatches = 4
	// The callers of a round are waited for while they come back within returnGap of each other, and
	// for returnLimit at most.
	returnGap   = 2 * time.Millisecond
	returnLimit = 10 * time.Millisecond
)

// call is what one caller waits for: a reading for each network.
type call struct {
	ctx      context.Context
	readings []*network.Reading
	batches  float64
	done     chan error
}

// scheduler decides what the networks do next. A round takes the small calls that came while the
// last one ran, and a lone call starts at once. Between rounds, one of the large calls gets one batch,
// so that neither kind can starve the other.
type scheduler struct {
	networks []*network.Network
	arrivals chan *call
	stopped  chan struct{}
	batches  atomic.Int64
	// small holds the calls that fit one batch, oldest first, and large the others, next in turn first.
	small, large []*call
}

func startScheduler(networks []*network.Network) *scheduler {
	s := &scheduler{networks: networks, arrivals: make(chan *call), stopped: make(chan struct{})}
	go func() {
		defer close(s.stopped)
		for c := range s.arrivals {
			for s.add(c); s.gather(); {
				s.awaitReturns(s.runSmall())
				s.runLarge()
			}
		}
	}()
	return s
}

// stop must follow the last run.
func (s *scheduler) stop() {
	close(s.arrivals)
	<-s.stopped
}

// run returns as soon as ctx ends, and the rest of the readings is then dropped.
func (s *scheduler) run(ctx context.Context, readings []*network.Reading) error {
	c := &call{ctx: ctx, readings: readings, done: make(chan error, 1)}
	for _, r := range readings {
		c.batches = max(c.batches, r.Batches)
	}
	for arrivals := s.arrivals; ; arrivals = nil {
		select {
		case arrivals <- c:
		case err := <-c.done:
			return err
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

func (s *scheduler) add(c *call) {
	if c.batches <= 1 {
		s.small = append(s.small, c)
	} else {
		s.large = append(s.large, c)
	}
}

// gather takes in the calls that are waiting, and reports whether there is work.
func (s *scheduler) gather() bool {
	for {
		select {
		case c, open := <-s.arrivals:
			if !open {
				return false // the calls that are left have been abandoned
			}
			s.add(c)
		default:
			s.small, s.large = slices.DeleteFunc(s.small, abandoned), slices.DeleteFunc(s.large, abandoned)
			return len(s.small)+len(s.large) > 0
		}
	}
}

func abandoned(c *call) bool { return c.ctx.Err() != nil }

func load(calls []*call) (batches float64) {
	for _, c := range calls {
		batches += c.batches
	}
	return batches
}

// runSmall gives the number of small calls that there were as the round ended, its own included.
func (s *scheduler) runSmall() int {
	var round []*call
	for batches := 0.0; len(round) < len(s.small) && batches < roundBatches; {
		c := s.small[len(round)]
		round, batches = append(round, c), batches+c.batches
	}
	s.small = slices.Delete(s.small, 0, len(round))
	var err error
	for more := true; more && err == nil; {
		round = slices.DeleteFunc(round, abandoned)
		more, err = s.advance(round...)
	}
	s.gather()
	for _, c := range round {
		c.done <- err
	}
	return len(round) + len(s.small)
}

// awaitReturns gives busy callers a moment to make their next calls. They would otherwise split into
// two groups that take turns, with batches half as full.
func (s *scheduler) awaitReturns(expected int) {
	limit := time.Now().Add(returnLimit)
	for expected > 1 && len(s.small) < expected && len(s.large) == 0 && load(s.small) < roundBatches && time.Now().Before(limit) {
		select {
		case c, open := <-s.arrivals:
			if !open {
				return
			}
			s.add(c)
		case <-time.After(returnGap):
			return
		}
	}
}

func (s *scheduler) runLarge() {
	if len(s.large) == 0 {
		return
	}
	c := s.large[0]
	s.large = slices.Delete(s.large, 0, 1)
	if more, err := s.advance(c); more && err == nil {
		s.large = append(s.large, c)
	} else {
		c.done <- err
	}
}

// advance runs one batch of the first network that the calls still need, and reports whether there was one.
func (s *scheduler) advance(calls ...*call) (bool, error) {
	for i, n := range s.networks {
		var readings []*network.Reading
		for _, c := range calls {
			if !c.readings[i].Done() {
				readings = append(readings, c.readings[i])
			}
		}
		if readings != nil {
			s.batches.Add(1)
			return true, n.Advance(readings...)
		}
	}
	return false, nil
}
