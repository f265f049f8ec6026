package corpus

import (
	"fmt"
	"strings"

	"eventsmith.dev/eventsmith/trainer/event"
)

// draft is a document being read. Formats build its events through it, so that they all check the
// same things and report them in the same words.
type draft struct {
	scanner *scanner
	// at is the line being read.
	at     place
	doc    event.Document
	chars  []rune
	faulty bool
}

func (d *draft) fault(message string, args ...any) {
	d.faulty = true
	d.scanner.fault(d.at, message, args...)
}

func (d *draft) note(what string) { d.scanner.note(d.at, what) }

// label names a span in a message: argument "Theme".
type label struct{ kind, name string }

func (l label) String() string { return fmt.Sprintf("%s %q", l.kind, l.name) }

const offsetsRemedy = "offsets count characters from 0, and the end is exclusive"

func inside(span event.Span, chars []rune) bool {
	return !span.Empty() && event.Span{End: len(chars)}.Contains(span)
}

// mention checks a span against the text and against what the file says it holds, if it does.
func (d *draft) mention(of label, span event.Span, says *string) event.Mention {
	if !inside(span, d.chars) {
		d.fault("%s has offsets %d-%d, which mark no part of a text of %d characters; %s",
			of, span.Start, span.End, len(d.chars), offsetsRemedy)
		return event.Mention{Span: span}
	}
	holds := string(d.chars[span.Start:span.End])
	if says != nil && *says != holds {
		d.mismatch(of, span, *says, holds)
	}
	return event.Mention{Span: span, Text: holds}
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
	if !d.faulty {
		d.scanner.send(d.doc, nil)
	}
}
