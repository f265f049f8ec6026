package corpus

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding"

	"eventsmith.dev/eventsmith/trainer/event"
)

// scanner is the state of one reading.
type scanner struct {
	// textsOnly ignores labels, and takes a plain text as a document.
	textsOnly bool
	// layout is CSV, Lines or Plain, if the user named one.
	layout string
	opts   Options
	// format and encoding are nil unless the user named one.
	format   *format
	encoding encoding.Encoding
	grouper  grouper
	yield    func(event.Document, error) bool
	// stopped is set once yield has returned false.
	stopped bool
	faulted bool
	source  Source
	notes   tally
	// unusedNotes holds the note for each field that is not used.
	unusedNotes map[string]string
	held        held
	aliases     []alias
	// spareArguments and spareStarts pass from one record to the next.
	spareArguments []event.Argument
	spareStarts    []int32
	// visited is set while reading a glob, whose matches may lie inside one another.
	visited map[string]bool
}

func newScanner(path string, opts Options) (s *scanner, err error) {
	s = &scanner{opts: opts, unusedNotes: map[string]string{}}
	if opts.Name != "" {
		s.aliases = []alias{{path, opts.Name}}
	}
	if s.encoding, err = encodingNamed(opts.Encoding); err != nil {
		return nil, err
	}
	if opts.Format != "" {
		if s.format, err = formatNamed(opts.Format); err != nil {
			return nil, err
		}
	}
	s.grouper, err = newGrouper(opts.GroupBy)
	return s, err
}

// place is where a fault or a note points.
type place struct {
	file string
	// line counts from 1, and is 0 for the file as a whole.
	line int
	// record counts from 1, and is set only where a line may hold many records.
	record int
}

func (p place) String() string {
	switch {
	case p.record > 0:
		return fmt.Sprintf("%s:%d: record %d", p.file, p.line, p.record)
	case p.line > 0:
		return fmt.Sprintf("%s:%d", p.file, p.line)
	}
	return p.file
}

// alias is what messages call a temporary file or folder.
type alias struct{ path, name string }

func (s *scanner) placeOf(path string) place {
	for _, a := range slices.Backward(s.aliases) {
		if path == a.path {
			return place{file: a.name}
		} else if below, ok := strings.CutPrefix(path, a.path+string(filepath.Separator)); ok {
			return place{file: strings.TrimPrefix(strings.TrimSuffix(cmp.Or(a.name, "."), "/")+"/"+filepath.ToSlash(below), "./")}
		}
	}
	return place{file: path}
}

func (s *scanner) lineOf(path string, line int) place {
	return place{file: s.placeOf(path).file, line: line}
}

func (s *scanner) send(doc event.Document, err error) {
	s.stopped = s.stopped || !s.yield(doc, err)
}

func (s *scanner) fault(at place, message string, args ...any) {
	s.faulted = true
	s.send(event.Document{}, fmt.Errorf("%s: %w", at, fmt.Errorf(message, args...)))
}

func (s *scanner) note(at place, what string) {
	switch {
	case !s.textsOnly:
		s.notes.count(what, at.String)
	case what == notOfAFormat:
		s.opts.Series.notes.count(notOfTexts, at.String)
	case what == notAPlainEntry:
		s.opts.Series.notes.count(what, at.String)
	}
}

func (s *scanner) using(f *format) {
	if !slices.Contains(s.source.Formats, f.name) {
		s.source.Formats = append(s.source.Formats, f.name)
	}
}
