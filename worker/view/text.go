// Package view writes documents with their events for people to read: on a terminal, or as a page.
package view

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"unicode"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/window"
)

// Terminal styles.
const (
	plain     = "\x1b[0m"
	bold      = "\x1b[1m"
	faint     = "\x1b[2m"
	underline = "\x1b[4m"
	inverse   = "\x1b[7m"
)

// wholeText is the longest text that is shown whole. Of a longer one, only the sentences with events are.
const wholeText = 400

type textWriter struct {
	out    io.Writer
	styled bool
}

// NewText writes each text with its events below it. Styled, it also marks triggers and arguments in the text.
func NewText(w io.Writer, styled bool) corpus.Writer { return textWriter{w, styled} }

func (textWriter) Close() error         { return nil }
func (textWriter) Notes() []corpus.Note { return nil }

func (w textWriter) Write(doc event.Document) error {
	var page strings.Builder
	if doc.ID != "" {
		page.WriteString(w.in(bold, report.Plain(doc.ID)) + "\n")
	}
	text := []rune(doc.Text)
	styles, passages := stylesOf(doc.Events, len(text)), []event.Span{{End: len(text)}}
	if len(text) > wholeText {
		passages = window.Sentences(doc.Text)
	}
	events := doc.Events // in text order
	for i, passage := range passages {
		here := 0
		for here < len(events) && (place(events[here]) < passage.End || i == len(passages)-1) {
			here++
		}
		if here > 0 || len(text) <= wholeText {
			page.WriteString(w.marked(text[passage.Start:passage.End], styles[passage.Start:]) + "\n")
		}
		for _, e := range events[:here] {
			w.list(&page, e)
		}
		events = events[here:]
	}
	if len(doc.Events) == 0 {
		page.WriteString(w.in(faint, "  no events") + "\n")
	}
	_, err := io.WriteString(w.out, page.String()+"\n")
	return err
}

func place(e event.Event) int {
	if e.Trigger == nil && len(e.Arguments) > 0 {
		return e.Arguments[0].Start
	}
	return e.TriggerSpan().Start
}

func (w textWriter) list(page *strings.Builder, e event.Event) {
	trigger := "no trigger"
	if e.Trigger != nil {
		trigger = `"` + report.Plain(e.Trigger.Text) + `"`
	}
	fmt.Fprintf(page, "  %s %s: %s %s\n", e.ID, w.in(bold, report.Plain(e.Type)+attributes(e)), trigger, w.confidence(e.Confidence))
	for _, a := range e.Arguments {
		var nested string
		if a.Event != "" {
			nested = " (event " + a.Event + ")"
		}
		fmt.Fprintf(page, "       %s: %s%s %s\n", report.Plain(a.Role), report.Plain(a.Text), nested, w.confidence(a.Confidence))
	}
}

// attributes gives such as " [Negation, Certainty=low]".
func attributes(e event.Event) string {
	var said []string
	for _, name := range slices.Sorted(maps.Keys(e.Attributes)) {
		if value := e.Attributes[name]; value != "true" {
			name += "=" + value
		}
		said = append(said, report.Plain(name))
	}
	if said == nil {
		return ""
	}
	return " [" + strings.Join(said, ", ") + "]"
}

func (w textWriter) confidence(p float32) string { return w.in(faint, fmt.Sprintf("(%.2f)", p)) }

func (w textWriter) in(style, text string) string {
	if !w.styled || style == "" {
		return text
	}
	return style + text + plain
}

// stylesOf gives each character's style. A trigger's wins over an argument's.
func stylesOf(events []event.Event, length int) []string {
	styles := make([]string, length)
	mark := func(s event.Span, style string) {
		for i := s.Start; i < s.End; i++ {
			styles[i] = style
		}
	}
	for _, e := range events {
		for _, a := range e.Arguments {
			mark(a.Span, underline)
		}
	}
	for _, e := range events {
		mark(e.TriggerSpan(), inverse)
	}
	return styles
}

// marked gives a passage on one line, without the control characters that would steer a terminal.
func (w textWriter) marked(text []rune, styles []string) string {
	var line strings.Builder
	for start, end := 0, 0; start < len(text); start = end {
		for end < len(text) && styles[end] == styles[start] {
			end++
		}
		line.WriteString(w.in(styles[start], strings.Map(func(r rune) rune {
			if unicode.IsControl(r) {
				return ' '
			}
			return r
		}, string(text[start:end]))))
	}
	return strings.TrimSpace(line.String())
}
