package dashboard_test

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"eventsmith.dev/eventsmith/dashboard/pagetest"
	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/curve"
	"eventsmith.dev/eventsmith/internal/servertest"
)

// measure reports the mean and the longest time of act, in a browser that has started.
func measure(b *testing.B, act func(i int)) {
	b.Helper()
	var longest time.Duration
	i := 0
	for b.Loop() {
		start := time.Now()
		i++
		act(i)
		longest = max(longest, time.Since(start))
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(b.Elapsed().Milliseconds())/float64(i), "mean-ms")
	b.ReportMetric(float64(longest.Milliseconds()), "worst-ms")
}

// BenchmarkPages times Chromium from asking for a page until it is drawn, with the store in MinIO.
func BenchmarkPages(b *testing.B) {
	busURL, publisher := startBus(b)
	s := newSite(b, servertest.MinIO(b), busURL)
	var steps []v1alpha1.StepStatus
	for i := range 10 {
		steps = append(steps, training(fmt.Sprint("model", i)))
	}
	for i := range 500 {
		s.set(fmt.Sprint("many-", i), steps...)
	}
	gold, predicted := corpus(50_000)
	s.finish("large", gold, seeded{"odee", predicted})
	run := func(name string, body func(*testing.B, pagetest.Browser)) {
		b.Run(name, func(b *testing.B) {
			browser := pagetest.Open(b)
			browser.Go(s.url + "/compare")
			body(b, browser)
		})
	}
	for _, page := range [][3]string{
		{"500 experiments", "/", `all('tbody tr').length > 500`},
		{"50000 documents, errors", "/experiments/large/errors?kind=missed&from=49000", `one('.lines')`},
		{"50000 documents, results", "/experiments/large/results", `one('.heat')`},
	} {
		run(page[0], func(b *testing.B, browser pagetest.Browser) {
			measure(b, func(int) { browser.Go(s.url + page[1]); browser.Await(page[2]) })
		})
	}
	run("100000 curve points", func(b *testing.B, browser pagetest.Browser) { benchmarkCurves(b, s, browser) })
	run("a change of progress", func(b *testing.B, browser pagetest.Browser) {
		s.set("e", training("odee"))
		browser.Go(s.url + "/experiments/e")
		measure(b, func(i int) {
			publisher.Publish(progressAt(i))
			browser.Await(fmt.Sprintf(`one('.graph').innerText.includes('epoch %d/') && one('#charts').dataset.points >= %[1]d`, i))
		})
	})
	run("a change among 500", func(b *testing.B, browser pagetest.Browser) {
		browser.Go(s.url)
		measure(b, func(i int) {
			s.set("many-1", v1alpha1.StepStatus{Name: "report", State: bus.Failed, Message: fmt.Sprint("fault ", i)})
			browser.Await(fmt.Sprintf(`one('[data-key=many-1]').textContent.includes('fault %d')`, i))
		})
	})
}

// benchmarkCurves changes the step's state for each load, so that none finds the curve cached.
func benchmarkCurves(b *testing.B, s *site, browser pagetest.Browser) {
	var c curve.Curve
	for step := 1; step <= 100_000; step++ {
		c.Add(*progressAt(step).Progress)
	}
	data, err := json.Marshal(c)
	s.must(err)
	s.must(s.store.Write(b.Context(), curve.Prefix("train/long")+"/a.json", data))
	measure(b, func(i int) {
		step := training("long")
		step.State = []bus.State{bus.Running, bus.Retrying}[i%2]
		s.set("long", step)
		browser.Go(s.url + "/experiments/long")
		browser.Await(`one('#charts').dataset.points > 900`)
	})
}
