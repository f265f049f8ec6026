// Package progress shows the steps of a run as they go: live bars on a terminal, and plain lines elsewhere.
package progress

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"

	"golang.org/x/term"

	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/trainer/report"
)

// quietFor is the least time between plain lines that tell of neither a new state nor a new epoch.
const quietFor = 30 * time.Second

// Display shows events. Its methods are safe to call from several goroutines.
type Display struct {
	mu     sync.Mutex
	out    io.Writer
	bars   *bars // nil unless out is a terminal
	steps  map[string]*step
	closed bool
}

type step struct {
	last             bus.Event
	started, printed time.Time
}

// New starts a display. Until it is closed, other text for the same terminal must go through its Write.
func New(out io.Writer) *Display {
	d := &Display{out: out, steps: map[string]*step{}}
	if file, ok := out.(*os.File); ok && canDraw(file) {
		d.bars = newBars(file)
	}
	return d
}

// canDraw reports whether a file is a terminal with room for bars. One that no window stands behind
// has a size of 0, and would show nothing until a step ends.
func canDraw(file *os.File) bool {
	width, height, err := term.GetSize(int(file.Fd()))
	return err == nil && width > 0 && height > 0 && os.Getenv("TERM") != "dumb"
}

// Show takes in one event. Events may come twice, and a worker's progress may come after the news that
// its attempt has ended.
func (d *Display) Show(e bus.Event) {
	d.mu.Lock()
	defer d.mu.Unlock()
	s := cmp.Or(d.steps[e.Step], &step{})
	if d.closed || late(e, s.last) {
		return
	}
	d.steps[e.Step] = s
	if e.Time.IsZero() {
		e.Time = time.Now()
	}
	changed := e.State != s.last.State || e.Attempt != s.last.Attempt
	if changed && e.State == bus.Running {
		s.started = e.Time
	}
	var worthALine bool
	switch {
	case e.State != bus.Running: // every step starts by waiting, which is news only with a reason
		worthALine = (changed || e.Message != s.last.Message) && (e.State != bus.Waiting || e.Message != "")
	case d.bars == nil:
		newEpoch := e.Progress != nil && (s.last.Progress == nil || e.Progress.Epoch != s.last.Progress.Epoch)
		worthALine = changed || newEpoch || e.Time.Sub(s.printed) >= quietFor
	}
	if d.bars != nil {
		d.bars.show(e)
	}
	if worthALine {
		_, _ = fmt.Fprintf(d.writer(), "%s  %s: %s\n", e.Time.Local().Format(time.TimeOnly), report.Plain(e.Step), describe(e, s.started))
		s.printed = e.Time
	}
	if !changed && e.Progress == nil {
		e.Progress = s.last.Progress
	}
	s.last = e
}

// late reports whether e is progress from an attempt that has ended.
func late(e, last bus.Event) bool {
	ended := last.State.Final() || last.State == bus.Retrying
	return e.State == bus.Running && (e.Attempt < last.Attempt || e.Attempt == last.Attempt && ended)
}

// Write prints whole lines, above the bars if there are any.
func (d *Display) Write(lines []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.writer().Write(lines)
}

func (d *Display) writer() io.Writer {
	if d.bars != nil {
		return d.bars.container
	}
	return d.out
}

// Close takes the bars away and leaves the lines. Later events are ignored.
func (d *Display) Close() {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.bars != nil {
		d.bars.close()
	}
	d.bars, d.closed = nil, true
}

// describe says where a step stands, given when its latest attempt started.
func describe(e bus.Event, started time.Time) string {
	parts := []string{string(e.State)}
	switch p := e.Progress; {
	case e.State == bus.Running && p != nil:
		parts = []string{fmt.Sprintf("epoch %d/%d", p.Epoch, p.Epochs), fmt.Sprintf("loss %.3g", p.Loss)}
		if p.Dev != nil {
			parts = append(parts, fmt.Sprintf("dev %.1f", *p.Dev))
		}
		if p.SecondsLeft >= 1 {
			parts = append(parts, rounded(time.Duration(p.SecondsLeft)*time.Second)+" left")
		}
	case e.State == bus.Running && e.Attempt > 1:
		parts = append(parts, fmt.Sprintf("attempt %d", e.Attempt))
	case e.State == bus.Done && !started.IsZero():
		parts[0] += " in " + rounded(e.Time.Sub(started))
	}
	if e.Message != "" {
		parts = append(parts, report.Plain(e.Message))
	}
	return strings.Join(parts, ", ")
}

// rounded gives seconds, or past an hour minutes.
func rounded(d time.Duration) string {
	if d >= time.Hour {
		return strings.TrimSuffix(d.Round(time.Minute).String(), "0s")
	}
	return max(d, 0).Round(time.Second).String()
}
