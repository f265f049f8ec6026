// Package drawing draws events on their text, in a browser. Each event has a lane of its own beside the
// line that it lies on, so events that overlap or nest stay apart in any script and at any width.
//
// A page includes Script and Style, neither of which needs an exception from a content security policy.
// Figures are then drawn as they come into view, and eventsmith.draw(element, document) draws a document
// of the native format that arrives later.
package drawing

import (
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"encoding/json"
	"html/template"

	"eventsmith.dev/eventsmith/trainer/event"
)

var (
	//go:embed lines.js
	lines string
	//go:embed lanes.js
	lanes string
	//go:embed draw.js
	draw string

	// Script may be inlined or served, in the head or after the figures.
	Script = "(() => {\n'use strict';\n" + lines + lanes + draw + "})();\n"

	// Style follows the reader's choice of light or dark.
	//
	//go:embed drawing.css
	Style string
)

// Hash gives the source expression with which a content security policy admits an inline script or style.
func Hash(source string) string {
	sum := sha256.Sum256([]byte(source))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// Figure gives a document with its events. Without Script it is the plain text.
func Figure(doc event.Document) template.HTML {
	return figure(doc.Text, struct {
		Text   string        `json:"text"`
		Events []event.Event `json:"events"`
	}{doc.Text, doc.Events})
}

func figure(text string, content any) template.HTML {
	data, _ := json.Marshal(content) // only a confidence that is not a number fails, and leaves the plain text
	return template.HTML(`<figure class="drawing" data-document="` + template.HTMLEscapeString(string(data)) +
		`"><p class="plain" dir="auto">` + template.HTMLEscapeString(text) + `</p></figure>`)
}
