package corpus

import (
	"bufio"
	"io"

	"eventsmith.dev/eventsmith/trainer/event"
)

// Writer writes documents in one format, one at a time.
type Writer interface {
	Write(event.Document) error
	// Close finishes the output. It does not close the io.Writer below.
	Close() error
	// Notes counts what the format could not hold.
	Notes() []Note
}

// Flush passes on what a Writer has buffered, if its format can be read before its end.
func Flush(w Writer) error {
	if streaming, ok := w.(interface{ Flush() error }); ok {
		return streaming.Flush()
	}
	return nil
}

// WriteAll writes docs and closes w.
func WriteAll(w Writer, docs []event.Document) error {
	for _, doc := range docs {
		if err := w.Write(doc); err != nil {
			return err
		}
	}
	return w.Close()
}

func newBuffer(w io.Writer) *bufio.Writer { return bufio.NewWriterSize(w, bufferSize) }

// tally collects notes.
type tally struct {
	notes []Note
	index map[string]int
}

// count adds a case, and asks where it is only if it is the first of its kind.
func (t *tally) count(what string, where func() string) {
	i, ok := t.index[what]
	if !ok {
		if t.index == nil {
			t.index = map[string]int{}
		}
		i = len(t.notes)
		t.index[what] = i
		t.notes = append(t.notes, Note{What: what, First: where()})
	}
	t.notes[i].Count++
}

func (t *tally) countIn(doc event.Document, what string) {
	t.count(what, func() string { return doc.ID })
}

// Notes gives the notes in the order of their first cases.
func (t *tally) Notes() []Note { return append([]Note{}, t.notes...) }

// eventsByID gives the position of each event that has an id.
func eventsByID(events []event.Event) map[string]int {
	positions := map[string]int{}
	for i, e := range events {
		if e.ID != "" {
			positions[e.ID] = i
		}
	}
	return positions
}
