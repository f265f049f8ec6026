package corpus

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/encoding"

	"eventsmith.dev/eventsmith/trainer/event"
)

// The values of Options.Format that only Texts takes.
const (
	// CSV has a header, and a document in each row. Files named .csv or .tsv need not say so.
	CSV = "csv"
	// Lines is plain text with a document on each line that is not blank.
	Lines = "lines"
	// Plain is one document, whatever it looks like.
	Plain = "text"
)

// Texts streams the documents to extract from, without events: the records of a JSON file, whose
// labels it ignores, the rows of a CSV file, a plain text file as one document, or the same for each
// such file of a folder. A faulty record yields an error, and the sequence goes on.
func Texts(path string, opts Options) iter.Seq2[event.Document, error] {
	return func(yield func(event.Document, error) bool) {
		opts, layout := opts, ""
		opts.Series = cmp.Or(opts.Series, &Series{})
		if slices.Contains([]string{CSV, Lines, Plain}, opts.Format) {
			layout, opts.Format = opts.Format, ""
		}
		s, err := newScanner(path, opts)
		if err != nil {
			yield(event.Document{}, err)
			return
		}
		// Only whole files are noted in this reading, so a fault is never passed over.
		s.textsOnly, s.layout, s.opts.SkipFaulty = true, layout, false
		found := false
		s.yield = func(doc event.Document, err error) bool {
			found = true
			return yield(doc, err)
		}
		if many := s.readPath(path); many && !found {
			yield(event.Document{}, fmt.Errorf("%s: holds no texts; expected .txt, JSON Lines or CSV files, "+
				"or the format text, lines or csv for files with other names", cmp.Or(opts.Name, path)))
		}
	}
}

// ParseText reads one JSON object with a "text" as Texts would. The id stays empty if it has none.
func ParseText(object []byte) (doc event.Document, err error) {
	if object = bytes.TrimSpace(object); len(object) == 0 {
		return doc, errors.New("is empty")
	}
	r, err := new(splitter).split(object)
	if err != nil {
		return doc, err
	}
	if !strings.HasPrefix(r.get("text"), `"`) {
		return doc, fmt.Errorf(`needs a string in "text", as in {"text": "..."}; it has the fields %.200s`, quoteAll(r.fields()))
	}
	s := &scanner{textsOnly: true, opts: Options{Series: &Series{}}, yield: func(read event.Document, fault error) bool {
		doc, err = read, cmp.Or(err, errors.Unwrap(fault))
		return true
	}}
	(&draft{scanner: s, format: &format{records: &native}}).readRecord(r)
	return doc, err
}

// readLaidOut reads a file of texts as CSV, lines or plain text, and reports whether it is meant to be.
func (s *scanner) readLaidOut(f file, in *input) bool {
	// Standard input has no name to go by, but only a record or a row has fields.
	unnamedTable := func() bool { return f.path == Stdin && s.opts.TextField != "" && !in.startsWithRecord() }
	switch {
	case s.layout == Lines:
		s.readLines(f, in)
	case s.layout == Plain:
		if content, ok := s.readAll(f.path, in); ok {
			s.sendPlain(f, content)
		}
	case s.layout == CSV, s.textsOnly && s.format == nil && (f.isTable() || unnamedTable()):
		s.readTable(f, in)
	default:
		return false
	}
	return true
}

func (s *scanner) sendPlain(f file, content string) {
	if content != "" || f.path != Stdin {
		(&draft{scanner: s, at: s.placeOf(f.path), doc: event.Document{ID: unescaped(f.name), Text: content}}).finish(nil)
	}
}

// readLines numbers documents by their lines.
func (s *scanner) readLines(f file, in *input) {
	var line []byte
	var err error
	for at := s.lineOf(f.path, 1); err == nil && !s.stopped; at.line++ {
		if line, err = in.line(line[:0]); bytes.IndexByte(line, 0) >= 0 {
			err = encoding.ErrInvalidUTF8
		}
		if err != nil && !errors.Is(err, io.EOF) {
			s.readFault(at, err)
		} else if len(bytes.TrimSpace(line)) > 0 {
			doc := event.Document{ID: f.numbered(at.line), Text: string(bytes.TrimRight(line, "\r\n"))}
			(&draft{scanner: s, at: at, doc: doc}).finish(nil)
		}
	}
}

// numbered is the id of a document that has none of its own.
func (f file) numbered(number int) string {
	if f.inFolder || f.among {
		return f.name + "#" + strconv.Itoa(number)
	}
	return "#" + strconv.Itoa(number)
}
