// Package dashboard is the read-only web UI over experiments: their steps, results and errors. Pages are
// made on the server, and an open one asks again a few times a second for as long as it may change.
package dashboard

import (
	"context"
	"errors"
	"io/fs"
	"net/http"
	"time"

	"k8s.io/utils/lru"

	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/redact"
)

const (
	// readers bounds the pages that read the store at once, and with that the memory of browsing.
	readers     = 4
	pageTimeout = 30 * time.Second
)

type dashboard struct {
	source       Source
	live         *live
	cachedCurves *lru.Cache
	reading      chan struct{}
}

// New gives the dashboard, which admits everyone: put Guard before it. With the URL of NATS it follows
// progress there until ctx ends.
func New(ctx context.Context, source Source, busURL string) (http.Handler, error) {
	d := &dashboard{
		source: source, live: &live{steps: map[attempt]*heard{}}, cachedCurves: lru.New(cachedCurves), reading: make(chan struct{}, readers),
	}
	if busURL != "" {
		events, err := bus.Subscribe(ctx, busURL, "")
		if err != nil {
			return nil, err
		}
		go d.live.follow(events)
	}
	const one = "GET /experiments/{name}"
	mux := http.NewServeMux()
	mux.HandleFunc("GET /assets/{file}", serveAsset)
	for pattern, handle := range map[string]handler{
		"GET /{$}":                d.list,
		"GET /compare":            d.inTurn(d.compare),
		one:                       d.about(d.overview),
		one + "/curves":           d.inTurn(d.about(d.curves)),
		one + "/steps/{step}":     d.inTurn(d.about(d.step)),
		one + "/results":          d.inTurn(d.about(d.resultsPage)),
		one + "/data":             d.inTurn(d.about(d.dataPage)),
		one + "/errors":           d.inTurn(d.about(d.errorsPage)),
		one + "/report.html":      d.inTurn(d.about(d.downloadReport)),
		one + "/steps/{step}/log": d.about(d.downloadLog),
		one + "/models/{model}":   d.about(d.downloadModel),
		"GET /":                   func(http.ResponseWriter, *http.Request) error { return missing("There is no such page.") },
	} {
		mux.Handle(pattern, handle)
	}
	return secured(mux), nil
}

// handler answers a request, or gives the error to show in its place.
type handler func(http.ResponseWriter, *http.Request) error

// problem is an error that is shown under an experiment's tabs.
type problem struct {
	error
	about Experiment
}

func (p problem) Unwrap() error { return p.error }

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	err := h(w, r)
	if err == nil {
		return
	}
	p, status := page{Title: "That did not work", Live: true, Body: redact.Credentials(err.Error())}, http.StatusInternalServerError
	if errors.Is(err, fs.ErrNotExist) {
		p.Title, status = "Nothing here", http.StatusNotFound
	}
	if known, ok := errors.AsType[problem](err); ok {
		p.Experiment = &known.about
	}
	_ = p.refuse(w, "problem", status) // nothing is left to tell of a failure with
}

func (d *dashboard) inTurn(h handler) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		ctx, cancel := context.WithTimeout(r.Context(), pageTimeout)
		defer cancel()
		select {
		case d.reading <- struct{}{}:
			defer func() { <-d.reading }()
		case <-ctx.Done():
			return errors.New("the store is not answering; this page tries again by itself")
		}
		// A reader that stalls must not keep its turn.
		_ = http.NewResponseController(w).SetWriteDeadline(time.Now().Add(2 * pageTimeout))
		return h(w, r.WithContext(ctx))
	}
}

// about finds the experiment that the path names.
func (d *dashboard) about(h func(http.ResponseWriter, *http.Request, Experiment) error) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		all, err := d.source.experiments(r.Context())
		if err != nil {
			return err
		}
		e, err := find(all, r.PathValue("name"))
		if err != nil {
			return err
		}
		if err := h(w, r, d.live.freshen(e)); err != nil {
			return problem{err, e}
		}
		return nil
	}
}

func find(all []Experiment, name string) (Experiment, error) {
	for _, e := range all {
		if e.Name == name {
			return e, nil
		}
	}
	return Experiment{}, missing("There is no experiment named " + name + ".")
}

// Server gives a server for a handler of this package, with the timeouts that suit it.
func Server(h http.Handler) *http.Server {
	return &http.Server{Handler: h, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: time.Minute, MaxHeaderBytes: 64 << 10}
}
