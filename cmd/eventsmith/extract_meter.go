package main

import (
	"fmt"
	"io"
	"sync"
	"time"

	"eventsmith.dev/eventsmith/trainer/event"
)

// meter shows how far an extraction has come: on a terminal in one line that it rewrites, and in a log
// as a line now and then. Input is streamed, so there is no total to count towards.
type meter struct {
	out     io.Writer
	started time.Time
	// erase clears the line, on a terminal.
	erase   string
	stopped chan struct{}

	mu                sync.Mutex
	documents, events int
	shown, ended      bool
}

func newMeter(out io.Writer, quiet bool) *meter {
	m, every := &meter{out: out, started: time.Now(), stopped: make(chan struct{})}, 10*time.Second
	if quiet {
		return m
	}
	if isTerminal(out) {
		m.erase, every = "\r\x1b[K", 500*time.Millisecond
	}
	go func() {
		for {
			select {
			case <-m.stopped:
				return
			case <-time.After(every):
				m.show(false)
			}
		}
	}()
	return m
}

func (m *meter) add(docs []event.Document) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.documents += len(docs)
	for _, doc := range docs {
		m.events += len(doc.Events)
	}
}

// say writes a line above the progress.
func (m *meter) say(line string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	fmt.Fprintln(m.out, m.erase+line)
}

func (m *meter) show(last bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	skip := m.ended || last && !m.shown
	if m.shown, m.ended = true, m.ended || last; skip {
		return
	}
	elapsed := time.Since(m.started)
	fmt.Fprintf(m.out, "%s%d documents, %d events, %s, %.1f documents a second",
		m.erase, m.documents, m.events, elapsed.Round(time.Second), float64(m.documents)/elapsed.Seconds())
	if last || m.erase == "" {
		fmt.Fprintln(m.out)
	}
}

// stop leaves the totals, unless it was all over before any progress was shown.
func (m *meter) stop() {
	close(m.stopped)
	m.show(true)
}
