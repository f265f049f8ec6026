package dashboard_test

import (
	"encoding/json"
	"testing"
	"time"

	"eventsmith.dev/eventsmith/dashboard/pagetest"
	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/bus/embedded"
	"eventsmith.dev/eventsmith/experiment/curve"
	"eventsmith.dev/eventsmith/trainer/report"
)

func startBus(t testing.TB) (url string, publisher *bus.Publisher) {
	t.Helper()
	server, err := embedded.Start(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(server.Close)
	publisher = bus.NewPublisher(server.URL)
	t.Cleanup(func() { _ = publisher.Close() })
	return server.URL, publisher
}

func progressAt(step int) bus.Event {
	p := report.Progress{Epoch: step, Epochs: 100_000, Step: step, Steps: 100_000, Loss: 1 / float64(step)}
	return bus.Event{Run: "e", Step: "train-odee", Attempt: 1, State: bus.Running, Progress: &p}
}

func (s *site) awaitLosses(want int) {
	s.Helper()
	var got []curve.Curve
	for start := time.Now(); time.Since(start) < time.Minute; time.Sleep(10 * time.Millisecond) {
		_, body := pagetest.Get(s, s.url+"/experiments/e/curves", "")
		if s.must(json.Unmarshal(body, &got)); len(got[0].Loss) == want {
			return
		}
	}
	s.Fatalf("the curve has %d losses, not %d", len(got[0].Loss), want)
}

func TestCurvesComeLiveFromNATSAndAreWholeAfterItHasLostItsData(t *testing.T) {
	dir := t.TempDir()
	busURL, publisher := startBus(t)
	before := newSite(t, dir, busURL)
	before.set("e", training("odee"))
	var stored curve.Curve
	for step := 1; step <= 20; step++ {
		publisher.Publish(progressAt(step))
		stored.Add(*progressAt(step).Progress)
	}
	before.awaitLosses(20)
	data, err := json.Marshal(stored)
	before.must(err)
	before.must(before.store.Write(t.Context(), curve.Prefix("train/odee")+"/a.json", data))

	// A new server and a new dashboard, neither of which remembers anything.
	busURL, publisher = startBus(t)
	after := newSite(t, dir, busURL)
	after.set("e", training("odee"))
	for step := 19; step <= 25; step++ {
		publisher.Publish(progressAt(step))
	}
	after.awaitLosses(25)
}
