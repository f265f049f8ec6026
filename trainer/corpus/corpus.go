// Package corpus reads annotated corpora and raw texts as documents, writes them in several formats,
// and summarises and cuts corpora.
package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"eventsmith.dev/eventsmith/trainer/event"
)

// Stdin is the path that stands for standard input.
const Stdin = "-"

// maxFaults is how many faults an error spells out. The rest are counted.
const maxFaults = 100

const skippedNote = "faulty documents left out"

// Options say how to read a corpus. The zero value suits most.
type Options struct {
	// Format is one of Formats or, for Texts, CSV, Lines or Plain. By default each file's format is
	// recognised from its content.
	Format string
	// GroupBy sets each document's Group. It names a field of JSON records or, if it holds
	// parentheses, is a regular expression on the id whose first group is the key.
	GroupBy string
	// TextField names the field of JSON records that holds the text, if it is not the format's own.
	// For Label Studio it is a field of each task's "data".
	TextField string
	// FixedTextField says that the user has no way to set TextField, as for predictions, so faults do not suggest it.
	FixedTextField bool
	// Encoding is the files' character encoding, by a name that browsers know, such as "gbk" or
	// "windows-1252". The default is UTF-8. A byte-order mark overrules it.
	Encoding string
	// SkipFaulty leaves out documents with faults, and counts them in the notes, instead of refusing
	// the corpus.
	SkipFaulty bool
	// Name is what messages call the path, such as the URL that it was downloaded from.
	Name string
	// Series joins several calls of Texts, and tells what they left out. It may be nil.
	Series *Series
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

// Read reads the annotated corpus in a file, folder, glob or archive. The error lists the faults found, one a line.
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
	s, err := newScanner(path, opts)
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
	s.release()
	s.source.Notes = s.notes.Notes()
	path = cmp.Or(opts.Name, path)
	switch {
	case err != nil:
	case faulty > maxFaults:
		err = errors.Join(append(faults, fmt.Errorf("%s: and %d more faults", path, faulty-maxFaults))...)
	case faulty > 0:
		err = errors.Join(faults...)
	case docs == 0:
		err = nothingRead(path, s.source)
	case opts.GroupBy != "" && s.grouper.hits == 0:
		err = fmt.Errorf("%s: groupBy %q gives no document a key; name a field of the records, "+
			"or give a regular expression on the id such as ^(.+)-", path, opts.GroupBy)
	}
	return s.source, err
}

// nothingRead says why a corpus without faults gave no document.
func nothingRead(name string, source Source) error {
	lines := []string{name + ": holds no annotated documents; expected JSON or CEC's XML, or .txt files beside .ann or .a2 files"}
	if len(source.Formats) > 0 {
		lines[0] = name + ": holds no annotated documents but those left out"
	}
	for _, note := range source.Notes {
		lines = append(lines, fmt.Sprintf("  %s: %d (first: %s)", note.What, note.Count, note.First))
	}
	for _, dispute := range source.Disputes[:min(len(source.Disputes), maxFaults)] {
		lines = append(lines, dispute.String())
	}
	return errors.New(strings.Join(lines, "\n"))
}
