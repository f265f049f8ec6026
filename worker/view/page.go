package view

import (
	"bufio"
	_ "embed"
	"fmt"
	"html/template"
	"io"

	"github.com/dustin/go-humanize/english"

	"eventsmith.dev/eventsmith/dashboard/drawing"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
)

//go:embed page.css
var pageStyle string

// Head gives the start of a page that can draw events, up to the opening of its body. It admits no
// script or style but its own, with the given additions, and connects to nothing but its own origin.
func Head(title, style, script string) string {
	style, script = pageStyle+drawing.Style+style, drawing.Script+script
	policy := "default-src 'none'; connect-src 'self'; img-src data:; base-uri 'none'; form-action 'none'; " +
		"style-src " + drawing.Hash(style) + "; script-src " + drawing.Hash(script)
	return `<!doctype html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="` + policy + `">
<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">
<title>` + template.HTMLEscapeString(title) + "</title>\n<style>" + style + "</style>\n<script>" + script + "</script>\n</head><body>\n"
}

var article = template.Must(template.New("").Funcs(template.FuncMap{"figure": drawing.Figure, "count": count}).Parse(
	`<article><h2>{{.ID}} <small>{{count (len .Events) "event"}}</small></h2>
{{- with .Extra}}<p class="fields">{{range .}}<span>{{.Name}}: {{printf "%.200s" .JSON}}</span> {{end}}</p>{{end}}
<div>{{figure .}}</div></article>
`))

func count(n int, thing string) string { return english.Plural(n, thing, "") }

type pageWriter struct {
	*bufio.Writer
	documents, events int
}

// NewPage writes one HTML file, which needs nothing else, with the events drawn on each text.
func NewPage(w io.Writer) corpus.Writer {
	// The buffer holds the head until there is something to show. An error comes again on flushing.
	head := Head("Events", "", "") + "<main><h1>Events</h1>\n"
	p := &pageWriter{Writer: bufio.NewWriterSize(w, 2*len(head))}
	_, _ = p.WriteString(head)
	return p
}

func (p *pageWriter) Write(doc event.Document) error {
	p.documents, p.events = p.documents+1, p.events+len(doc.Events)
	return article.Execute(p.Writer, doc)
}

func (p *pageWriter) Close() error {
	fmt.Fprintf(p.Writer, "</main><footer>%s in %s, found by Eventsmith.</footer></body></html>\n", count(p.events, "event"), count(p.documents, "document"))
	return p.Flush()
}

func (*pageWriter) Notes() []corpus.Note { return nil }
