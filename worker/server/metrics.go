package server

import (
	"net/http"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"

	"eventsmith.dev/eventsmith"
)

type metrics struct {
	registry             *prometheus.Registry
	requests, events     *prometheus.CounterVec
	seconds              *prometheus.HistogramVec
	documents, textBytes prometheus.Counter
}

func newMetrics(q *queue) *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(registry)
	add.NewGaugeFunc(prometheus.GaugeOpts{Name: "eventsmith_queue_requests", Help: "Requests that wait or run."},
		func() float64 { return float64(q.length()) })
	return &metrics{
		registry: registry,
		requests: add.NewCounterVec(prometheus.CounterOpts{
			Name: "eventsmith_requests_total", Help: "Requests to extract, by status; 499 is a client that left.",
		}, []string{"code"}),
		seconds: add.NewHistogramVec(prometheus.HistogramOpts{
			Name: "eventsmith_request_duration_seconds", Help: "Time to answer a request to extract.",
			Buckets: prometheus.ExponentialBuckets(0.002, 2, 17),
		}, []string{"code"}),
		events:    add.NewCounterVec(prometheus.CounterOpts{Name: "eventsmith_events_total", Help: "Events found, by type."}, []string{"type"}),
		documents: add.NewCounter(prometheus.CounterOpts{Name: "eventsmith_documents_total", Help: "Documents answered."}),
		textBytes: add.NewCounter(prometheus.CounterOpts{Name: "eventsmith_text_bytes_total", Help: "Size of their texts."}),
	}
}

func (m *metrics) describe(model Model) {
	add, info := promauto.With(m.registry), model.Info()
	add.NewGauge(prometheus.GaugeOpts{
		Name: "eventsmith_model_info", Help: "Always 1, once the model is loaded.",
		ConstLabels: prometheus.Labels{"model": strings.ToValidUTF8(info.Location, "?"), "device": info.Device, "precision": info.Precision},
	}).Set(1)
	add.NewCounterFunc(prometheus.CounterOpts{Name: "eventsmith_batches_total", Help: "Batches that the model's networks have run."},
		func() float64 { return float64(model.Info().Batches) })
}

func (m *metrics) measure(next http.Handler) http.Handler {
	return promhttp.InstrumentHandlerCounter(m.requests, promhttp.InstrumentHandlerDuration(m.seconds, next))
}

func (m *metrics) count(docs []eventsmith.Document) {
	m.documents.Add(float64(len(docs)))
	for _, doc := range docs {
		m.textBytes.Add(float64(len(doc.Text)))
		for _, e := range doc.Events {
			m.events.WithLabelValues(e.Type).Inc()
		}
	}
}

func (m *metrics) handler() http.Handler {
	return promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{})
}
