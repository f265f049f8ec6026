package operator

import (
	"context"
	"maps"
	"sync"
	"time"

	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"eventsmith.dev/eventsmith/experiment/bus"
)

// progressEvery is the least time between two writes of a status for progress alone.
const progressEvery = 3 * time.Second

// progress keeps the latest event of each step of the experiments that are at work. Reconciling only
// reads its memory, and so never waits for NATS.
type progress struct {
	url string

	mu      sync.Mutex
	byRun   map[string]*followed
	running map[reconcile.Request]string
}

type followed struct {
	request reconcile.Request
	// fresh events become shown at the next tick.
	fresh, shown map[string]bus.Event
}

func newProgress(url string) *progress {
	return &progress{url: url, byRun: map[string]*followed{}, running: map[reconcile.Request]string{}}
}

// of gives the events to show for a run, by step, and follows it from now on.
func (p *progress) of(request reconcile.Request, run string) map[string]bus.Event {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.running[request] != run {
		delete(p.byRun, p.running[request])
		p.running[request] = run
		p.byRun[run] = &followed{request: request, fresh: map[string]bus.Event{}, shown: map[string]bus.Event{}}
	}
	return maps.Clone(p.byRun[run].shown)
}

func (p *progress) forget(request reconcile.Request) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.byRun, p.running[request])
	delete(p.running, request)
}

// Start makes progress a source of a controller.
func (p *progress) Start(ctx context.Context, queue workqueue.TypedRateLimitingInterface[reconcile.Request]) error {
	events, err := bus.Subscribe(ctx, p.url, "")
	if err != nil {
		return err
	}
	go func() {
		for tick := time.Tick(progressEvery); ; {
			select {
			case <-tick:
				p.show(queue.Add)
			case e, open := <-events:
				if !open {
					return
				}
				p.note(e)
			}
		}
	}()
	return nil
}

// String is what the controller logs, in place of a URL that holds a password.
func (*progress) String() string { return "progress from NATS" }

func (p *progress) note(e bus.Event) {
	p.mu.Lock()
	defer p.mu.Unlock()
	run := p.byRun[e.Run]
	if run == nil {
		return
	}
	last := run.fresh[e.Step]
	if e.Progress == nil && e.Attempt == last.Attempt {
		e.Progress = last.Progress
	}
	if e.Attempt >= last.Attempt {
		run.fresh[e.Step] = e
	}
}

func (p *progress) show(wake func(reconcile.Request)) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, run := range p.byRun {
		if len(run.fresh) > 0 {
			maps.Copy(run.shown, run.fresh)
			clear(run.fresh)
			wake(run.request)
		}
	}
}
