// Package corpus reads annotated corpora and raw texts as documents, writes the native format, and
// summarises and cuts corpora.
package corpus

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"eventsmith.dev/eventsmith/trainer/event"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// maxFaults is how many faults an error spells out. The rest are counted.
const maxFaults = 20

// Options say how to read a corpus. The zero value suits most.
type Options struct {
	// Format is one of Formats. By default each file's format is recognised from its content.
	Format string
	// GroupBy sets each document's Group. It names a field of JSON records or, if it holds
	// parentheses, is a regular expression on the id whose first group is the key.
	GroupBy string
	// TextField names the field of JSON records that holds the text, if it is not the format's own.
	// For Label Studio it is a field of each task's "data".
	TextField string
	// Encoding is the files' character encoding, by a name that browsers know, such as "gbk" or
	// "windows-1252". The default is UTF-8. A byte-order mark overrules it.
	Encoding string
	// SkipFaulty leaves out documents with faults, and counts them in the notes, instead of refusing
	// the corpus.
	SkipFaulty bool
	// Name is what messages call the path, such as the URL that it was downloaded from.
	Name string
}

// Source tells how a corpus was read.
type Source struct {
	Formats []string `json:"formats"`
	Notes   []Note   `json:"notes"`
	// Disputes lists the texts left out because their annotations have no majority.
	Disputes []Dispute `json:"disputes,omitempty"`
}

// Dispute is a text that needs another look.
type Dispute struct {
	ID string `json:"id"`
	// At is the file and line of its first annotation.
	At string `json:"at"`
	// About is the first thing that its annotations disagree on.
	About string `json:"about"`
}

func (d Dispute) String() string {
	return fmt.Sprintf("%s: text %q has no majority on %s", d.At, d.ID, d.About)
}

// Note counts one kind of thing that reading left out or changed.
type Note struct {
	What  string `json:"what"`
	Count int    `json:"count"`
	// First is the file, and the line if there is one, of the first case.
	First string `json:"first"`
}

// Read reads the annotated corpus in a file or folder. The error lists the faults found, one a line.
func Read(path string, opts Options) ([]event.Document, error) {
	docs, _, err := Load(path, opts)
	return docs, err
}

// Load is Read that also tells how the corpus was read.
func Load(path string, opts Options) ([]event.Document, Source, error) {
	var docs []event.Document
	source, err := Scan(path, opts, func(doc event.Document) error {
		docs = append(docs, doc)
		return nil
	})
	if err != nil {
		return nil, source, err
	}
	return docs, source, nil
}

// Scan is Load for one document at a time. After a fault it stops calling each, but reads on to
// report the other faults. An error from each ends it at once.
func Scan(path string, opts Options, each func(event.Document) error) (Source, error) {
	s, err := newScanner(opts)
	if err != nil {
		return Source{}, err
	}
	var (
		faults       []error
		docs, faulty int
	)
	s.yield = func(doc event.Document, fault error) bool {
		if fault != nil {
			if faulty++; faulty <= maxFaults {
				faults = append(faults, fault)
			}
		} else if docs++; faulty == 0 {
			err = each(doc)
		}
		return err == nil
	}
	s.readPath(path)
	switch {
	case err != nil:
	case faulty > maxFaults:
		err = errors.Join(append(faults, fmt.Errorf("%s: and %d more faults", path, faulty-maxFaults))...)
	case faulty > 0:
		err = errors.Join(faults...)
	case docs == 0:
		err = fmt.Errorf("%s: holds no annotated documents; expected JSON Lines, or .txt files beside .ann or .a2 files", path)
	case opts.GroupBy != "" && s.grouper.hits == 0:
		err = fmt.Errorf("%s: groupBy %q gives no document a key; name a field of the records, "+
			"or give a regular expression on the id such as ^(.+)-", path, opts.GroupBy)
	}
	return s.source, err
}

// Texts streams the documents to extract from, without events: the records of a JSON file, whose
// labels it ignores, a plain text file as one document, or the same for each .txt and JSON file of a
// folder. A faulty record yields an error, and the sequence goes on.
func Texts(path string) iter.Seq2[event.Document, error] {
	return func(yield func(event.Document, error) bool) {
		found := false
		s := &scanner{textsOnly: true, yield: func(doc event.Document, err error) bool {
			found = true
			return yield(doc, err)
		}}
		if folder := s.readPath(path); folder && !found {
			yield(event.Document{}, fmt.Errorf("%s: holds no texts; expected .txt or JSON Lines files", path))
		}
	}
}

// scanner is the state of one reading.
type scanner struct {
	// textsOnly ignores labels, and takes a plain text as a document.
	textsOnly bool
	// format is nil unless the user named one.
	format  *format
	grouper grouper
	yield   func(event.Document, error) bool
	// stopped is set once yield has returned false.
	stopped bool
	source  Source
	noteAt  map[string]int
}

func newScanner(opts Options) (s *scanner, err error) {
	s = &scanner{source: Source{Notes: []Note{}}}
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

func (s *scanner) send(doc event.Document, err error) {
	s.stopped = s.stopped || !s.yield(doc, err)
}

func (s *scanner) fault(at place, message string, args ...any) {
	s.send(event.Document{}, fmt.Errorf("%s: %w", at, fmt.Errorf(message, args...)))
}

func (s *scanner) note(at place, what string) {
	if s.textsOnly {
		return
	}
	i, ok := s.noteAt[what]
	if !ok {
		if s.noteAt == nil {
			s.noteAt = map[string]int{}
		}
		i = len(s.source.Notes)
		s.noteAt[what] = i
		s.source.Notes = append(s.source.Notes, Note{What: what, First: at.String()})
	}
	s.source.Notes[i].Count++
}

func (s *scanner) using(f *format) {
	if !slices.Contains(s.source.Formats, f.name) {
		s.source.Formats = append(s.source.Formats, f.name)
	}
}
