package corpus

import (
	"bufio"
	"io"
	"maps"
	"slices"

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

// attributePairs gives name=value for each attribute, with the unfit characters of its name escaped.
func attributePairs(e event.Event, unfit func(rune) bool) []string {
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(e.Attributes)) {
		pairs = append(pairs, escaped(name, unfit)+"="+e.Attributes[name])
	}
	return pairs
}
