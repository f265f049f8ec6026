package operator

import (
	"context"
	"errors"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
)

// censusDeadline keeps a scrape from waiting on a cache that is still filling.
const censusDeadline = 2 * time.Second

var (
	experimentCount = prometheus.NewDesc("eventsmith_experiments", "Experiments, by phase.", []string{"phase"}, nil)
	extractionCount = prometheus.NewDesc("eventsmith_extractions", "Extractions, by phase.", []string{"phase"}, nil)
	blockedCount    = prometheus.NewDesc("eventsmith_blocked_steps", "Steps that cannot start, by reason.", []string{"reason"}, nil)
)

type metrics struct {
	attempts      *prometheus.CounterVec
	stepSeconds   *prometheus.HistogramVec
	storeFailures prometheus.Counter
}

func newMetrics(registry prometheus.Registerer, cache client.Reader) (*metrics, error) {
	m := &metrics{
		attempts: prometheus.NewCounterVec(prometheus.CounterOpts{
			Name: "eventsmith_attempts_total", Help: "Attempts that have ended, by kind of step and outcome.",
		}, []string{"step", "outcome"}),
		stepSeconds: prometheus.NewHistogramVec(prometheus.HistogramOpts{
			Name: "eventsmith_step_duration_seconds", Help: "Time from a step's first start to its result.",
			Buckets: prometheus.ExponentialBuckets(1, 4, 10),
		}, []string{"step"}),
		storeFailures: prometheus.NewCounter(prometheus.CounterOpts{
			Name: "eventsmith_store_failures_total", Help: "Uses of the store by the operator that have failed.",
		}),
	}
	return m, errors.Join(registry.Register(m.attempts), registry.Register(m.stepSeconds), registry.Register(m.storeFailures), registry.Register(census{cache}))
}

// census counts what the cache holds when it is scraped, and so cannot drift.
type census struct{ cache client.Reader }

func (census) Describe(out chan<- *prometheus.Desc) {
	out <- experimentCount
	out <- extractionCount
	out <- blockedCount
}

func (c census) Collect(out chan<- prometheus.Metric) {
	ctx, cancel := context.WithTimeout(context.Background(), censusDeadline)
	defer cancel()
	var (
		experiments v1alpha1.ExperimentList
		extractions v1alpha1.ExtractionList
	)
	if errors.Join(c.cache.List(ctx, &experiments, client.UnsafeDisableDeepCopy), c.cache.List(ctx, &extractions, client.UnsafeDisableDeepCopy)) != nil {
		return // no figure is better than a wrong one
	}
	counts := map[*prometheus.Desc]map[string]float64{experimentCount: {}, extractionCount: {}, blockedCount: {}}
	count := func(kind *prometheus.Desc, v view) {
		if v.summary.Phase != "" {
			counts[kind][string(v.summary.Phase)]++
		}
		for _, step := range v.steps {
			if step.Blocked() {
				counts[blockedCount][step.Reason]++
			}
		}
	}
	for i := range experiments.Items {
		count(experimentCount, viewOf(&experiments.Items[i]))
	}
	for i := range extractions.Items {
		count(extractionCount, viewOf(&extractions.Items[i]))
	}
	for kind, byLabel := range counts {
		for label, n := range byLabel {
			out <- prometheus.MustNewConstMetric(kind, prometheus.GaugeValue, n, label)
		}
	}
}
