package corpus

import "eventsmith.dev/eventsmith/trainer/event"

// held keeps the texts of annotation tools until all files are read. Only then is it known which
// labels are event types, and which annotations a text has.
type held struct {
	drafts []*draft
	// byText lists a text's drafts. Its nth record in one file is the same document as its nth in
	// another, since doccano exports a file for each annotator.
	byText map[string][]*draft
	file   string
	inFile map[string]int
}

func (h *held) add(d *draft) {
	if h.byText == nil {
		h.byText = map[string][]*draft{}
	}
	if h.inFile == nil || h.file != d.at.file {
		h.file, h.inFile = d.at.file, map[string]int{}
	}
	text := d.doc.Text
	if same, n := h.byText[text], h.inFile[text]; n < len(same) {
		same[n].markups = append(same[n].markups, d.markups...)
	} else {
		d.chars, d.wide = chars{}, nil
		h.byText[text], h.drafts = append(same, d), append(h.drafts, d)
	}
	h.inFile[text]++
}

// release turns the held annotations into events, and hands the documents on.
func (s *scanner) release() {
	types := eventTypes{}
	for _, d := range s.held.drafts {
		for _, m := range d.markups {
			types.learn(m)
		}
	}
	var spans, events int
	for _, d := range s.held.drafts {
		if s.stopped {
			return
		}
		if len(d.markups) == 0 {
			d.note("texts left out: not annotated")
			continue
		}
		annotations := make([][]event.Event, len(d.markups))
		for i, m := range d.markups {
			d.doc.Events = []event.Event{}
			m.addEvents(d, types)
			annotations[i] = d.doc.Events
			spans, events = spans+len(m.spans), events+len(d.doc.Events)
		}
		if d.at = d.markups[0].at; !d.faulty && (len(annotations) == 1 || d.merge(annotations)) {
			s.send(d.doc, nil)
		}
	}
	// A fault that has been reported may be why there are no events.
	if spans > 0 && events == 0 && !s.faulted {
		s.fault(place{file: s.held.drafts[0].at.file}, "has spans but no events; draw relations from each trigger to its arguments, "+
			"or give a text a choice that names its event")
	}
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
