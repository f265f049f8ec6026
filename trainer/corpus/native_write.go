package corpus

import (
	"bufio"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"encoding/json/jsontext"

	"eventsmith.dev/eventsmith/trainer/event"
)

// Write writes docs in the native format, one a line.
func Write(w io.Writer, docs []event.Document) error { return WriteAll(NewNativeWriter(w), docs) }

type nativeWriter struct {
	tally
	out  *bufio.Writer
	line []byte
}

// nativeLine spells out the JSON that the tags of package event describe, as reflection would take
// longer than all the reading.
type nativeLine struct {
	line []byte
	// unfit is set by a confidence that JSON has no number for.
	unfit bool
}

// NewNativeWriter writes the native format, one document a line.
func NewNativeWriter(w io.Writer) Writer { return &nativeWriter{out: newBuffer(w)} }

func (w *nativeWriter) Close() error { return w.out.Flush() }

func (w *nativeWriter) Flush() error { return w.out.Flush() }

func (w *nativeWriter) Write(doc event.Document) (err error) {
	if w.line, err = AppendDocument(w.line[:0], doc); err == nil {
		w.line = append(w.line, '\n')
		_, err = w.out.Write(w.line)
	}
	return err
}

// AppendDocument appends doc in the native format, without a line break.
func AppendDocument(to []byte, doc event.Document) ([]byte, error) {
	w := nativeLine{line: to}
	w.text(`{"id":`, doc.ID)
	w.text(`,"text":`, doc.Text)
	w.put(`,"events":[`)
	for i := range doc.Events {
		w.comma(i)
		w.event(&doc.Events[i])
	}
	w.put("]")
	if doc.Group != "" {
		w.text(`,"group":`, doc.Group)
	}
	for _, f := range doc.Extra {
		w.text(",", f.Name)
		w.put(":")
		w.put(lineSeparators.Replace(f.JSON))
	}
	w.put("}")
	if w.unfit {
		return to, fmt.Errorf("write document %q: a confidence is not a finite number", doc.ID)
	}
	return w.line, nil
}

func (w *nativeLine) event(e *event.Event) {
	w.put("{")
	if e.ID != "" {
		w.text(`"id":`, e.ID)
		w.put(",")
	}
	w.text(`"type":`, e.Type)
	if e.Trigger != nil {
		w.mention(`,"trigger":{"start":`, *e.Trigger)
		w.put("}")
	}
	w.put(`,"arguments":[`)
	for i, a := range e.Arguments {
		w.comma(i)
		w.text(`{"role":`, a.Role)
		w.mention(`,"start":`, a.Mention)
		if a.Event != "" {
			w.text(`,"event":`, a.Event)
		}
		w.confidence(a.Confidence)
		w.put("}")
	}
	w.put("]")
	if len(e.Attributes) > 0 {
		w.put(`,"attributes":{`)
		for i, name := range slices.Sorted(maps.Keys(e.Attributes)) {
			w.comma(i)
			w.text("", name)
			w.text(":", e.Attributes[name])
		}
		w.put("}")
	}
	w.confidence(e.Confidence)
	w.put("}")
}

func (w *nativeLine) mention(before string, m event.Mention) {
	w.line = strconv.AppendInt(append(w.line, before...), int64(m.Start), 10)
	w.line = strconv.AppendInt(append(w.line, `,"end":`...), int64(m.End), 10)
	w.text(`,"text":`, m.Text)
}

func (w *nativeLine) confidence(value float32) {
	if number := float64(value); number != 0 {
		w.unfit = w.unfit || math.IsNaN(number) || math.IsInf(number, 0)
		w.line = strconv.AppendFloat(append(w.line, `,"confidence":`...), number, 'g', -1, 32)
	}
}

// lineSeparators are legal in JSON, but some line readers break at them.
var lineSeparators = strings.NewReplacer("\u2028", `\u2028`, "\u2029", `\u2029`)

func (w *nativeLine) text(before, value string) {
	w.put(before)
	start := len(w.line)
	// The only error is invalid UTF-8, which it replaces. An id may come from any file name.
	w.line, _ = jsontext.AppendQuote(w.line, value)
	if strings.Contains(value, "\xe2\x80") {
		w.line = append(w.line[:start], lineSeparators.Replace(string(w.line[start:]))...)
	}
}

func (w *nativeLine) comma(position int) {
	if position > 0 {
		w.put(",")
	}
}

func (w *nativeLine) put(json string) { w.line = append(w.line, json...) }
