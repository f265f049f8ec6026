package corpus

import (
	"slices"
	"unicode/utf16"
	"unicode/utf8"

	"eventsmith.dev/eventsmith/trainer/event"
)

// chars is a text indexed by code point.
type chars struct {
	text string
	// starts holds the byte offset of each code point, and the text's length. It is nil for ASCII.
	starts []int32
}

func charsOf(text string) chars { return charsIn(new([]int32), text) }

// charsIn is charsOf with the index in a buffer that may be used again.
func charsIn(buffer *[]int32, text string) chars {
	ascii := 0
	for ascii < len(text) && text[ascii] < utf8.RuneSelf {
		ascii++
	}
	if ascii == len(text) {
		return chars{text: text}
	}
	starts := slices.Grow((*buffer)[:0], len(text)+1)
	for i := range len(text) {
		if utf8.RuneStart(text[i]) {
			starts = append(starts, int32(i))
		}
	}
	starts = append(starts, int32(len(text)))
	*buffer = starts
	return chars{text, starts}
}

func (c chars) len() int {
	if c.starts == nil {
		return len(c.text)
	}
	return len(c.starts) - 1
}

// has reports whether the span marks a part of the text.
func (c chars) has(span event.Span) bool {
	return !span.Empty() && event.Span{End: c.len()}.Contains(span)
}

func (c chars) at(span event.Span) string {
	if c.starts == nil {
		return c.text[span.Start:span.End]
	}
	return c.text[c.starts[span.Start]:c.starts[span.End]]
}

// wideChars holds the UTF-16 offset of each character of a text that takes two units.
type wideChars []int

func wideCharsOf(text string) wideChars {
	var wide wideChars
	units := 0
	for _, r := range text {
		if utf16.RuneLen(r) == 2 {
			wide = append(wide, units)
			units++
		}
		units++
	}
	return wide
}

func (d *draft) wideChars() wideChars {
	if d.wide == nil {
		d.wide = new(wideCharsOf(d.doc.Text))
	}
	return *d.wide
}

// codePoints converts a span of UTF-16 units, and reports false if it cuts a character in two.
func (w wideChars) codePoints(span event.Span) (event.Span, bool) {
	beforeStart, cutsStart := slices.BinarySearch(w, span.Start-1)
	beforeEnd, cutsEnd := slices.BinarySearch(w, span.End-1)
	return event.Span{Start: span.Start - beforeStart, End: span.End - beforeEnd}, !cutsStart && !cutsEnd
}

const utf16Note = "annotations whose offsets were converted from UTF-16 units"
