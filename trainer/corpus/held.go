package corpus

import (
	"crypto/sha256"
	"errors"
	"slices"

	"eventsmith.dev/eventsmith/trainer/event"
)

// held keeps the records of annotation tools on disk until all files are read. Only then is it known
// which labels are event types, and which annotations a text has.
type held struct {
	records *spool[heldRecord]
	types   eventTypes
	// first is the first record's file, and severalFiles says that another record has another.
	first        string
	severalFiles bool
}

// heldRecord is a record without faults, with the fields that hold its labels still in JSON.
type heldRecord struct {
	File            string
	Line, Record    int
	Format          string
	ID, Text, Group string
	Names, Values   []string
}

func (h *held) add(d *draft, r record) (err error) {
	if h.records == nil {
		if h.records, err = newSpool[heldRecord](); err != nil {
			return err
		}
		h.types, h.first = eventTypes{}, d.at.file
	}
	h.severalFiles = h.severalFiles || d.at.file != h.first
	for _, m := range d.markups {
		h.types.learn(m)
	}
	kept := heldRecord{
		File: d.at.file, Line: d.at.line, Record: d.at.record, Format: d.format.name, ID: d.doc.ID, Text: d.doc.Text, Group: d.doc.Group,
	}
	for _, f := range r {
		if layout := d.format.records; slices.Contains(layout.labels, f.name) || slices.Contains(layout.optional, f.name) {
			kept.Names, kept.Values = append(kept.Names, f.name), append(kept.Values, f.value)
		}
	}
	return h.records.add(&kept)
}

// reread gives the record's draft as it was when the record was put aside.
func (s *scanner) reread(kept *heldRecord) *draft {
	d := &draft{
		scanner: s, at: place{kept.File, kept.Line, kept.Record},
		doc: event.Document{ID: kept.ID, Text: kept.Text, Group: kept.Group}, chars: charsIn(&s.spareStarts, kept.Text),
	}
	r := make(record, len(kept.Names))
	for i, name := range kept.Names {
		r[i] = field{name, kept.Values[i]}
	}
	d.format, _ = formatNamed(kept.Format) // a name that exists
	d.noted = true
	d.format.records.read(d, r)
	d.noted = false
	return d
}

// repeats finds the records that annotate a text of an earlier file, since doccano exports a file for
// each annotator. A text's nth record in one file is the same document as its nth in another. By
// position, it gives the markups that each first record gains, and the records that they came from.
func (s *scanner) repeats() (gained map[int][]*markup, merged map[int]bool, err error) {
	if !s.held.severalFiles {
		return nil, nil, nil
	}
	type digest = [sha256.Size]byte
	gained, merged = map[int][]*markup{}, map[int]bool{}
	firsts, inFile := map[digest][]int{}, map[digest]int{}
	file, position := "", 0
	err = s.held.records.each(func(kept *heldRecord) error {
		if position++; kept.File != file {
			file, inFile = kept.File, map[digest]int{}
		}
		text := sha256.Sum256([]byte(kept.Text))
		if same, n := firsts[text], inFile[text]; n < len(same) {
			gained[same[n]], merged[position] = append(gained[same[n]], s.reread(kept).markups...), true
		} else {
			firsts[text] = append(same, position)
		}
		inFile[text]++
		return nil
	})
	return gained, merged, err
}

var errStopped = errors.New("stopped")

// release turns the held annotations into events, and hands the documents on.
func (s *scanner) release() {
	if s.held.records == nil {
		return
	}
	defer s.held.records.close()
	var position, spans, events int
	gained, merged, err := s.repeats()
	if err == nil {
		err = s.held.records.each(func(kept *heldRecord) error {
			if position++; s.stopped {
				return errStopped
			} else if merged[position] {
				return nil
			}
			d := s.reread(kept)
			d.markups = append(d.markups, gained[position]...)
			annotations := make([][]event.Event, len(d.markups))
			for i, m := range d.markups {
				d.doc.Events = []event.Event{}
				m.addEvents(d, s.held.types)
				annotations[i] = d.doc.Events
				spans, events = spans+len(m.spans), events+len(d.doc.Events)
			}
			if len(annotations) == 0 {
				d.note("texts left out: not annotated")
			} else if d.at = d.markups[0].at; !d.faulty && (len(annotations) == 1 || d.merge(annotations)) {
				s.send(d.doc, nil)
			}
			return nil
		})
	}
	switch at := (place{file: s.held.first}); {
	case s.stopped:
	case err != nil:
		s.spoolFault(at, err)
	case spans > 0 && events == 0 && !s.faulted: // a fault that has been reported may be why there are no events
		s.fault(at, "has spans but no events; draw relations from each trigger to its arguments, "+
			"or give a text a choice that names its event")
	}
}

// spoolFault ends the reading, since every further record would fail alike.
func (s *scanner) spoolFault(at place, err error) {
	s.fault(at, "cannot be put aside for a second pass: %w; set TMPDIR to a folder with room for a copy", err)
	s.stopped = true
}

// merge sets the draft's events to the majority's, or lists the text as disputed.
func (d *draft) merge(annotations [][]event.Event) bool {
	events, outvoted, disputed := vote(annotations)
	if disputed != "" {
		d.note("texts left out: their annotations have no majority")
		d.scanner.source.Disputes = append(d.scanner.source.Disputes, Dispute{ID: d.doc.ID, At: d.at.String(), About: disputed})
		return false
	}
	d.note("texts whose annotations were merged by majority")
	for range outvoted {
		d.note("events, arguments and attributes left out: outvoted")
	}
	d.doc.Events = events
	return true
}
