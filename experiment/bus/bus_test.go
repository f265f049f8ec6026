package bus_test

import (
	"context"
	"fmt"
	"math"
	"net"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"

	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/internal/servertest"
	"eventsmith.dev/eventsmith/trainer/report"
)

func started(t *testing.T) *servertest.NATS {
	server := servertest.NewNATS(t)
	server.Start()
	return server
}

func subscribe(t *testing.T, url, run string) <-chan bus.Event {
	t.Helper()
	events, err := bus.Subscribe(t.Context(), url, run)
	if err != nil {
		t.Fatal(err)
	}
	return events
}

func receive(t *testing.T, events <-chan bus.Event) bus.Event {
	t.Helper()
	select {
	case e := <-events:
		return e
	case <-time.After(time.Minute):
		t.Fatal("no event came")
		return bus.Event{}
	}
}

func wantSteps(t *testing.T, events <-chan bus.Event, steps ...string) {
	t.Helper()
	for _, want := range steps {
		if got := receive(t, events).Step; got != want {
			t.Fatalf("got step %q, want %q", got, want)
		}
	}
}

func publisher(t *testing.T, url string) *bus.Publisher {
	p := bus.NewPublisher(url)
	t.Cleanup(func() { _ = p.Close() })
	return p
}

func TestLateSubscriberGetsItsRunReplayedAndThenLive(t *testing.T) {
	server := started(t)
	const run = "team a.*.> 实验"
	want := bus.Event{
		Run: run, Step: "train odee.1", Attempt: 2, State: bus.Running, Time: time.Unix(1e9, 0).UTC(), Message: "resumed",
		Progress: &report.Progress{Epoch: 1, Epochs: 3, Loss: 0.5, Dev: new(61.5)},
	}
	p := publisher(t, server.URL)
	p.Publish(bus.Event{Run: "other", Step: "elsewhere"})
	p.Publish(want)
	all := subscribe(t, server.URL, "")
	wantSteps(t, all, "elsewhere", want.Step)

	events := subscribe(t, server.URL, run)
	if got := receive(t, events); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	p.Publish(bus.Event{Run: run, Step: "live"})
	if got := receive(t, events); got.Step != "live" || got.Time.IsZero() {
		t.Errorf("got %+v", got)
	}
}

func TestCloseSendsWhatIsQueued(t *testing.T) {
	server := started(t)
	p, events := publisher(t, server.URL), subscribe(t, server.URL, "r")
	p.Publish(bus.Event{Run: "r", Step: "connected"})
	wantSteps(t, events, "connected")
	p.Publish(bus.Event{Run: "r", Step: "a"})
	p.Publish(bus.Event{Run: "r", Step: "b"})
	if err := p.Close(); err != nil {
		t.Error(err)
	}
	wantSteps(t, events, "a", "b")
}

func TestEventsOutlastARestartOnceEachAndInOrder(t *testing.T) {
	server := started(t)
	p, events := publisher(t, server.URL), subscribe(t, server.URL, "r")
	p.Publish(bus.Event{Run: "r", Step: "before"})
	wantSteps(t, events, "before")
	server.Stop()
	p.Publish(bus.Event{Run: "r", Step: "during"})
	server.Start()
	p.Publish(bus.Event{Run: "r", Step: "after"})
	wantSteps(t, events, "during", "after")
	wantSteps(t, subscribe(t, server.URL, "r"), "before", "during", "after")
}

func TestBothSidesGoOnAfterTheServerLosesItsData(t *testing.T) {
	server := started(t)
	p, events := bus.NewPublisher(server.URL), subscribe(t, server.URL, "r")
	p.Publish(bus.Event{Run: "r", Step: "a"})
	p.Publish(bus.Event{Run: "r", Step: "b"})
	wantSteps(t, events, "a", "b")
	_ = p.Close() // or it might repeat b, unacknowledged, to a server that has not seen it
	p = publisher(t, server.URL)
	server.Stop()
	server.Dir = t.TempDir()
	for _, step := range []string{"c", "d", "e"} {
		p.Publish(bus.Event{Run: "r", Step: step})
	}
	server.Start()
	wantSteps(t, events, "c", "d", "e")
}

func TestWithTheServerDownAtFirstOldProgressGivesWayToStates(t *testing.T) {
	server := servertest.NewNATS(t)
	p, events := bus.NewPublisher(server.URL), subscribe(t, server.URL, "r")
	const steps = 5000
	p.Publish(bus.Event{Run: "r", Step: "prepare", State: bus.Running})
	p.Publish(bus.Event{Run: "r", Step: "prepare", State: bus.Done})
	for step := range steps {
		p.Publish(bus.Event{Run: "r", Step: "train", State: bus.Running, Progress: &report.Progress{Step: step + 1}})
	}
	server.Start()
	wantSteps(t, events, "prepare", "prepare")
	kept := 1
	for receive(t, events).Progress.Step < steps {
		kept++
	}
	if kept > 1024 {
		t.Errorf("%d events were queued", kept)
	}
	if err := p.Close(); err == nil || !strings.Contains(err.Error(), fmt.Sprint(steps-kept, " progress events")) {
		t.Errorf("kept %d, and Close gives %v", kept, err)
	}
}

func TestEventsThatCannotBeSentDoNotHoldUpTheRest(t *testing.T) {
	server := started(t)
	p, events := publisher(t, server.URL), subscribe(t, server.URL, "r")
	p.Publish(bus.Event{Run: "r", Step: "diverged", Progress: &report.Progress{Loss: math.NaN()}})
	p.Publish(bus.Event{Run: "r", Step: "failed", Message: strings.Repeat("事", 1<<20)})
	if got := receive(t, events); got.Step != "failed" || !strings.HasSuffix(got.Message, "事…") {
		t.Errorf("got step %q, with a message of %d bytes", got.Step, len(got.Message))
	}
}

func TestCloseReportsAServerThatNeverCameWithoutItsToken(t *testing.T) {
	down := strings.Replace(servertest.NewNATS(t).URL, "//", "//planted@", 1)
	for _, url := range []string{down, down + "x"} {
		p := bus.NewPublisher(url)
		p.Publish(bus.Event{Run: "r"})
		if err := p.Close(); err == nil || strings.Contains(err.Error(), "planted") {
			t.Errorf("%s: got %v", url, err)
		}
	}
}

func TestWithoutAURLEventsAreDiscarded(t *testing.T) {
	p := bus.NewPublisher("")
	p.Publish(bus.Event{Run: "r"})
	if err := p.Close(); err != nil {
		t.Error(err)
	}
}

func TestSubscriptionEndsWithItsContext(t *testing.T) {
	for _, server := range []*servertest.NATS{started(t), servertest.NewNATS(t)} {
		ctx, cancel := context.WithCancel(t.Context())
		events, err := bus.Subscribe(ctx, server.URL, "r")
		if err != nil {
			t.Fatal(err)
		}
		cancel()
		if e, open := <-events; open {
			t.Errorf("got %+v", e)
		}
	}
}

func TestTheStreamIsBounded(t *testing.T) {
	server := started(t)
	publisher(t, server.URL).Publish(bus.Event{Run: "r", Step: "a"})
	wantSteps(t, subscribe(t, server.URL, "r"), "a")
	conn, err := nats.Connect(server.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	js, err := jetstream.New(conn)
	if err != nil {
		t.Fatal(err)
	}
	stream, err := js.Stream(t.Context(), "EVENTSMITH")
	if err != nil {
		t.Fatal(err)
	}
	if c := stream.CachedInfo().Config; c.MaxAge <= 0 || c.MaxBytes <= 0 || c.Discard != jetstream.DiscardOld {
		t.Errorf("the stream has %+v", c)
	}
}

func TestAServerThatHangsHoldsUpNeitherPublishingNorClosing(t *testing.T) {
	// The kernel accepts connections for a listener, which then never says a word.
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	busy, idle := bus.NewPublisher("nats://"+silent.Addr().String()), bus.NewPublisher("nats://"+silent.Addr().String())
	if err := idle.Close(); err != nil {
		t.Errorf("with nothing to send, Close waited for %v", err)
	}
	for start := time.Now(); time.Since(start) < 1100*time.Millisecond; time.Sleep(time.Millisecond) { // a short step
		busy.Publish(bus.Event{Run: "r"})
	}
	start := time.Now()
	if err := busy.Close(); err == nil || time.Since(start) > 800*time.Millisecond {
		t.Errorf("Close took %v, and gave %v", time.Since(start), err)
	}
}
