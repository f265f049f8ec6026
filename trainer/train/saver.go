package train

import (
	"fmt"
	"sync"
	"time"
)

// saver runs one save at a time beside training, and says when the next is due.
type saver struct {
	// risk is the most work that a kill may cost; 0 asks for no saves by the clock.
	risk time.Duration
	// began is when the latest save began, and pause how long after that the next one should.
	began time.Time
	pause time.Duration
	// ended is nil while no save is under way.
	ended chan outcome
}

type outcome struct {
	took time.Duration
	err  error
}

// Nothing is known of the store until the first save has ended.
func newSaver(risk time.Duration) saver { return saver{risk: risk, began: time.Now(), pause: risk / 2} }

// start runs save in the background, and returns once that has called release or has ended.
func (s *saver) start(save func(release func()) error) {
	began, ended, released := time.Now(), make(chan outcome, 1), make(chan struct{})
	s.began, s.ended = began, ended
	release := sync.OnceFunc(func() { close(released) })
	go func() {
		defer release()
		err := save(release)
		ended <- outcome{time.Since(began), err}
	}()
	<-released
}

// due reports whether to save now, or that the latest save has failed.
func (s *saver) due() (bool, error) {
	if s.ended != nil && len(s.ended) == 0 {
		return false, nil
	}
	err := s.wait()
	return err == nil && s.risk > 0 && time.Since(s.began) >= s.pause, err
}

// wait lets the save under way, if there is one, end.
func (s *saver) wait() error {
	if s.ended == nil {
		return nil
	}
	last := <-s.ended
	s.ended = nil
	if last.err != nil {
		return fmt.Errorf("save checkpoint: %w", last.err)
	}
	// Work is at risk from the start of one save to the end of the next. So that one starts early enough
	// to take twice as long as this, and with a tenth to spare for the step in which it falls due.
	s.pause = max(s.risk/2, s.risk-s.risk/10-2*last.took)
	return nil
}
