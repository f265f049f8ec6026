package corpus

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"eventsmith.dev/eventsmith/trainer/event"
)

// writtenSpan is "start", "end" and "text" as a file has them.
type writtenSpan struct {
	event.Span
	text                      string
	hasStart, hasEnd, hasText bool
}

// read takes the member if it is one of the span's.
func (s *writtenSpan) read(c *cursor, name string) bool {
	switch name {
	case "start":
		s.Start, s.hasStart = c.offset(), true
	case "end":
		s.End, s.hasEnd = c.offset(), true
	case "text":
		s.readText(c)
	default:
		return false
	}
	return true
}

func (s *writtenSpan) readText(c *cursor) {
	if !c.null() {
		s.text, s.hasText = c.text(), true
	}
}

func (s writtenSpan) complete(d *draft, of label) bool {
	if !s.hasStart || !s.hasEnd {
		d.fault(`%s needs both "start" and "end"; %s`, of, offsetsRemedy)
	}
	return s.hasStart && s.hasEnd
}

func (s writtenSpan) mention(d *draft, of label) event.Mention {
	if !s.complete(d, of) {
		return event.Mention{}
	}
	mention := d.mention(of, s.Span)
	if s.hasText && mention.Text != "" && mention.Text != s.text {
		d.mismatch(of, s.Span, s.text, mention.Text)
	}
	return mention
}

// labelledSpan reads [start, end, "Label"].
func (c *cursor) labelledSpan() (name string, span event.Span) {
	length := 0
	c.list(func(i int) {
		switch length++; i {
		case 0:
			span.Start = c.offset()
		case 1:
			span.End = c.offset()
		case 2:
			name = c.scalar()
		}
	})
	if length != 3 {
		c.malformed(`is not a span; write [start, end, "Label"]`)
	}
	return name, span
}

// sameLetters compares texts without their white space.
func sameLetters(a, b string) bool {
	if a == b {
		return true
	}
	for {
		a, b = strings.TrimLeftFunc(a, unicode.IsSpace), strings.TrimLeftFunc(b, unicode.IsSpace)
		_, size := utf8.DecodeRuneInString(a)
		if size == 0 || !strings.HasPrefix(b, a[:size]) {
			return a == b
		}
		a, b = a[size:], b[size:]
	}
}
