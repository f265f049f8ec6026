package progress

import (
	"io"
	"sync/atomic"
	"time"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/trainer/report"
)

const barWidth = 24

// bars has a bar for each running step only, so that a run of any size fits on the screen.
type bars struct {
	container *mpb.Progress
	running   map[string]*bar
}

type bar struct {
	*mpb.Bar
	text atomic.Pointer[string] // read by mpb's own goroutine
}

func newBars(terminal io.Writer) *bars {
	return &bars{
		container: mpb.New(mpb.WithOutput(terminal), mpb.WithAutoRefresh(), mpb.WithRefreshRate(250*time.Millisecond)),
		running:   map[string]*bar{},
	}
}

func (b *bars) show(e bus.Event) {
	current := b.running[e.Step]
	if e.State != bus.Running {
		if current != nil {
			current.Abort(true)
			delete(b.running, e.Step)
		}
		return
	}
	text := describe(e, time.Time{})
	if current == nil {
		current = &bar{}
		current.text.Store(&text)
		var err error
		// With a total of 0 the bar never completes by itself: a step goes on after its last batch.
		current.Bar, err = b.container.Add(0, mpb.BarStyle().Build(), mpb.BarWidth(barWidth),
			mpb.PrependDecorators(decor.Name(report.Plain(e.Step), decor.WCSyncWidthR)),
			mpb.AppendDecorators(decor.Any(func(decor.Statistics) string { return *current.text.Load() })))
		if err != nil { // mpb has stopped, because the terminal is gone
			return
		}
		b.running[e.Step] = current
	}
	current.text.Store(&text)
	if p := e.Progress; p != nil {
		current.SetTotal(int64(p.Steps), false)
		current.SetCurrent(int64(p.Step))
	}
}

func (b *bars) close() {
	for _, current := range b.running {
		current.Abort(true)
	}
	b.container.Wait()
}
