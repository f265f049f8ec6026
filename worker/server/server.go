// Package server answers requests for events over HTTP.
package server

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"time"

	"eventsmith.dev/eventsmith"
)

// Model is what the server needs of an eventsmith.Model.
type Model interface {
	ExtractAll(context.Context, []eventsmith.Document, ...eventsmith.Option) ([]eventsmith.Document, error)
	Schema() eventsmith.Schema
	Info() eventsmith.Info
}

// Config holds a server's limits, all of which must be positive.
type Config struct {
	// Token, if set, is asked of every request that runs or describes the model.
	Token string
	// MaxBody is in bytes. MaxQueue counts the requests that wait or run.
	MaxBody  int64
	MaxQueue int
	// MinConfidence is for requests that name none.
	MinConfidence float32
	// DrainTimeout is how long a shutdown waits for the requests in progress.
	DrainTimeout time.Duration
}

// Defaults admit a text of 1 MB however its JSON is escaped, and drain within a pod's usual grace.
var Defaults = Config{MaxBody: 8 << 20, MaxQueue: 256, DrainTimeout: 20 * time.Second}

const (
	// transferTimeout bounds the sending of a request and of an answer, but not the work between.
	transferTimeout = time.Minute
	// loadPatience is how long a request waits for the model to be loaded.
	loadPatience = 30 * time.Second
)

//go:embed openapi.json
var openAPI []byte

// Server serves one model.
type Server struct {
	config  Config
	queue   *queue
	metrics *metrics
	// model is set before loaded is closed.
	model  Model
	loaded chan struct{}
}

// New gives a server that is alive but not ready, until Ready gives it a model.
func New(c Config) *Server {
	s := &Server{config: c, queue: newQueue(c), loaded: make(chan struct{})}
	s.metrics = newMetrics(s.queue)
	return s
}

// Ready gives the server its model. Call it once.
func (s *Server) Ready(m Model) {
	s.model = m
	s.metrics.describe(m)
	close(s.loaded)
}

// Serve answers until ctx ends. Then it takes no new requests, and waits for those in progress.
func (s *Server) Serve(ctx context.Context, listener net.Listener) error {
	web := &http.Server{
		Handler: s.routes(), ReadHeaderTimeout: 10 * time.Second, ReadTimeout: transferTimeout,
		IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	select {
	case err := <-failed:
		return errors.Join(err, web.Close())
	case <-ctx.Done():
	}
	slog.Info("draining", "requests", s.queue.length())
	drain, cancel := context.WithTimeout(context.WithoutCancel(ctx), s.config.DrainTimeout)
	defer cancel()
	if web.Shutdown(drain) == nil {
		return nil
	}
	cut := fmt.Errorf("cut off %d requests that were unfinished after %s; --drain-timeout gives them longer", s.queue.length(), s.config.DrainTimeout)
	return errors.Join(cut, web.Close())
}

func (s *Server) routes() http.Handler {
	mux := http.NewServeMux()
	mux.Handle("POST /v1/extract", s.metrics.measure(s.guarded(answering(s.extract))))
	mux.Handle("GET /v1/schema", s.guarded(answering(s.schema)))
	mux.Handle("GET /metrics", s.guarded(s.metrics.handler()))
	mux.Handle("GET /healthz", fixed("text/plain; charset=utf-8", []byte("ok\n")))
	mux.HandleFunc("GET /readyz", s.readiness)
	mux.Handle("GET /openapi.json", fixed(jsonType, openAPI))
	mux.Handle("GET /{$}", fixed("text/html; charset=utf-8", tryPage()))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("X-Frame-Options", "DENY")
		w.Header().Set("Cache-Control", "no-store")
		mux.ServeHTTP(w, r)
	})
}

func fixed(contentType string, body []byte) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) { send(w, http.StatusOK, contentType, body) }
}

func (s *Server) readiness(w http.ResponseWriter, _ *http.Request) {
	select {
	case <-s.loaded:
		send(w, http.StatusOK, "text/plain; charset=utf-8", []byte("ok\n"))
	default:
		errLoading.send(w)
	}
}

// await gives the model once it is loaded.
func (s *Server) await(ctx context.Context) (Model, error) {
	select {
	case <-s.loaded:
		return s.model, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(loadPatience):
		return nil, errLoading
	}
}
