package extractor

import (
	"context"
	"slices"
	"sync/atomic"

	"eventsmith.dev/eventsmith/trainer/network"
)

// roundBatches bounds the small calls that are worked on together. Several batches' worth lets their
// windows be sorted by length.
const roundBatches = 4

// call is what one caller waits for: a reading for each network.
type call struct {
	ctx      context.Context
	readings []*network.Reading
	batches  float64
	done     chan error
}

// scheduler decides what the networks do next. It never waits for company: a round takes the small
// calls that came while the last one ran. Between rounds, one of the large calls gets one batch, so
// that neither kind can starve the other.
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
				s.runSmall()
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

func (s *scheduler) runSmall() {
	var round []*call
	for load := 0.0; len(round) < len(s.small) && load < roundBatches; {
		c := s.small[len(round)]
		round, load = append(round, c), load+c.batches
	}
	s.small = slices.Delete(s.small, 0, len(round))
	var err error
	for more := true; more && err == nil; {
		round = slices.DeleteFunc(round, abandoned)
		more, err = s.advance(round...)
	}
	for _, c := range round {
		c.done <- err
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
