package dashboard

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"fmt"
	"html/template"
	"net/http"
	"strings"
	"sync"
	"time"

	"eventsmith.dev/eventsmith/dashboard/drawing"
)

//go:embed web
var web embed.FS

func joined(names ...string) string {
	var all strings.Builder
	for _, name := range names {
		text, err := web.ReadFile("web/" + name)
		if err != nil {
			panic(err)
		}
		all.Write(text)
	}
	return all.String()
}

// These are made on first use, as every step of a run starts this program too.
var (
	script = sync.OnceValue(func() string {
		return "/*\n" + joined("uplot/LICENSE") + "*/\n" + joined("uplot/uPlot.iife.min.js") + drawing.Script +
			"(() => {\n'use strict';\n" + joined("controls.js", "charts.js", "graph.js", "live.js") + "})();\n"
	})
	style = sync.OnceValue(func() string {
		return joined("uplot/uPlot.min.css") + drawing.Style + joined("base.css", "pages.css")
	})
	templates = sync.OnceValue(func() *template.Template {
		return template.Must(template.New("").Funcs(helpers).ParseFS(web, "web/templates/*.html"))
	})
)

func serveAsset(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Cache-Control", "no-cache")
	switch r.PathValue("file") {
	case "app.js":
		send(w, r, "text/javascript; charset=utf-8", []byte(script()))
	case "app.css":
		send(w, r, "text/css; charset=utf-8", []byte(style()))
	case "icon.svg":
		send(w, r, "image/svg+xml", []byte(joined("icon.svg")))
	default:
		http.NotFound(w, r)
	}
}

// send answers with the body, or with 304 to a page that has it already.
func send(w http.ResponseWriter, r *http.Request, contentType string, body []byte) {
	sum := sha256.Sum256(body)
	w.Header().Set("Content-Type", contentType)
	w.Header().Set("ETag", fmt.Sprintf(`"%x"`, sum[:12]))
	http.ServeContent(w, r, "", time.Time{}, bytes.NewReader(body))
}

// page is what the layout needs, and the Body for a page's own template.
type page struct {
	Title string
	// Experiment and Tab are set on the pages of one experiment.
	Experiment *Experiment
	Tab        string
	// Live pages keep themselves up to date.
	Live bool
	Body any
}

func (p page) send(w http.ResponseWriter, r *http.Request, name string) error {
	var body bytes.Buffer
	if err := templates().ExecuteTemplate(&body, name, p); err != nil {
		return err
	}
	send(w, r, "text/html; charset=utf-8", body.Bytes())
	return nil
}

func (p page) refuse(w http.ResponseWriter, name string, status int) error {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	return templates().ExecuteTemplate(w, name, p)
}
