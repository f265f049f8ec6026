package corpus

import (
	"cmp"
	"fmt"
	"strings"
	"unicode/utf8"

	"eventsmith.dev/eventsmith/trainer/event"
)

// draft is a document being read. Formats build its events through it, so that they all check the
// same things and report them in the same words.
type draft struct {
	scanner *scanner
	// at is the line being read.
	at place
	// format is that of a JSON record.
	format *format
	doc    event.Document
	chars  chars
	wide   *wideChars
	faulty bool
	// silenced is set by a fault after which others would only repeat it.
	silenced bool
	// noted is set while a record is read again, whose notes have been counted.
	noted bool
	// marked counts towards maxMarkedBytes.
	marked int
	// arguments collects those of the event being read.
	arguments []event.Argument
	// fromTool says that the events are still to be made from the markups.
	fromTool bool
	markups  []*markup
}

func (d *draft) fault(message string, args ...any) {
	switch s := d.scanner; {
	case d.silenced:
	case !s.opts.SkipFaulty:
		s.fault(d.at, message, args...)
	case !d.faulty:
		s.notes.count(skippedNote, func() string { return d.at.String() + ": " + fmt.Sprintf(message, args...) })
	}
	d.faulty = true
}

func (d *draft) note(what string) {
	if !d.faulty && !d.noted {
		d.scanner.note(d.at, what)
	}
}

// label names a span in a message: argument "Theme".
type label struct{ kind, name string }

func (l label) String() string { return fmt.Sprintf("%s %q", l.kind, l.name) }

const offsetsRemedy = "offsets count characters from 0, and the end is exclusive"

// mention gives what a span holds. Its Text is empty after a fault.
func (d *draft) mention(of label, span event.Span) event.Mention {
	if !d.chars.has(span) {
		d.fault("%s has offsets %d-%d, which mark no part of a text of %d characters; %s",
			of, span.Start, span.End, d.chars.len(), offsetsRemedy)
	} else if holds := d.chars.at(span); d.mark(holds) {
		return event.Mention{Span: span, Text: holds}
	}
	return event.Mention{Span: span}
}

// mark counts a span's text, and reports whether the document is still within the limit.
func (d *draft) mark(text string) bool {
	if d.marked += len(text) + markBytes; d.marked > maxMarkedBytes {
		d.fault("its spans add up to over %d MiB, the limit for one document; split it into several", maxMarkedBytes>>20)
		d.silenced = true
	}
	return d.marked <= maxMarkedBytes
}

// takeArguments gives the arguments collected since it was last called. Many events share one
// array, which saves most allocations.
func (d *draft) takeArguments() []event.Argument {
	n := len(d.arguments)
	if n == 0 {
		return []event.Argument{}
	}
	taken := d.arguments[:n:n]
	if d.arguments = d.arguments[n:]; cap(d.arguments) < 8 {
		d.arguments = make([]event.Argument, 0, 64)
	}
	d.scanner.spareArguments = d.arguments
	return taken
}

func (d *draft) mismatch(of label, span event.Span, says, holds string) {
	d.fault("%s says %.60q but offsets %d-%d hold %.60q; %s", of, says, span.Start, span.End, holds, offsetsRemedy)
}

func (d *draft) add(e event.Event) {
	number := len(d.doc.Events) + 1
	if e.Type = d.trimmed(e.Type); e.Type == "" {
		d.fault("event %d has no type; give it one", number)
	}
	for i, a := range e.Arguments {
		if e.Arguments[i].Role = d.trimmed(a.Role); e.Arguments[i].Role == "" {
			d.fault("argument %d of event %d has no role; give it one", i+1, number)
		}
	}
	if e.Arguments == nil {
		e.Arguments = []event.Argument{}
	}
	d.doc.Events = append(d.doc.Events, e)
}

func (d *draft) trimmed(name string) string {
	trimmed := strings.TrimSpace(name)
	if trimmed != name {
		d.note("types and roles read without the spaces around them")
	}
	return trimmed
}

// finish hands the document on, unless it has faults. Standoff documents have no record.
func (d *draft) finish(r record) {
	if !d.scanner.textsOnly {
		d.scanner.grouper.assign(d, r)
		if d.doc.Events == nil {
			d.doc.Events = []event.Event{}
		}
	}
	// Decoders put this character for bytes that their encoding lacks.
	if d.scanner.encoding != nil && strings.ContainsRune(d.doc.Text, utf8.RuneError) {
		d.fault("is not %s text; name its encoding with the encoding setting or --encoding", d.scanner.opts.Encoding)
	}
	switch {
	case d.faulty:
	case d.fromTool:
		if err := d.scanner.held.add(d, r); err != nil {
			d.scanner.spoolFault(d.at, err)
		}
	default:
		d.scanner.send(d.doc, nil)
	}
}

func inTextOrder(a, b event.Argument) int {
	return cmp.Or(a.Compare(b.Span), cmp.Compare(a.Role, b.Role))
}

func setAttribute(e *event.Event, name, value string) {
	if e.Attributes == nil {
		e.Attributes = map[string]string{}
	}
	e.Attributes[name] = value
}
