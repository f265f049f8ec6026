package window

import (
	"strings"

	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/wordpiece"
)

// Cutter cuts documents into windows. It is safe for concurrent use.
type Cutter struct {
	Tokenizer *wordpiece.Tokenizer
	Schema    event.Schema
	// MaxTokens is the length of the longest window, without special tokens. It must be positive.
	MaxTokens int
}

// Cut gives the windows of doc in order, with its gold events. A text that fits MaxTokens is one
// window, and a text without tokens is none. The windows share their IDs and Offsets, which callers
// must not overwrite.
func (c Cutter) Cut(doc event.Document) []Window {
	l := c.layOut(doc.Text)
	var windows []Window
	for i := range l.cores {
		windows = append(windows, l.window(i))
	}
	for _, p := range l.place(doc.Events, c.Schema) {
		windows[p.core].Events = append(windows[p.core].Events, p.Event)
	}
	return windows
}

// layout is a tokenised document. Its cores count tokens from the document's start.
type layout struct {
	ids     []int64
	offsets []event.Span
	cores   []event.Span
	width   int // of every window
}

func (c Cutter) layOut(text string) layout {
	var l layout
	l.ids, l.offsets = c.Tokenizer.Encode(text)
	l.width = min(len(l.ids), max(1, c.MaxTokens))
	switch {
	case len(l.ids) > l.width:
		l.cores = tile(c.joints(text, l), max(1, 2*l.width/3))
	case len(l.ids) > 0:
		l.cores = []event.Span{{End: len(l.ids)}}
	}
	return l
}

// extent gives the tokens of window i. The core is in the middle, except near an end of the
// document, where the other side gets the spare context.
func (l layout) extent(i int) event.Span {
	start := l.cores[i].Start - (l.width-l.cores[i].Len())/2
	start = max(0, min(start, len(l.ids)-l.width))
	return event.Span{Start: start, End: start + l.width}
}

func (l layout) window(i int) Window {
	e := l.extent(i)
	return Window{
		IDs:     l.ids[e.Start:e.End:e.End],
		Offsets: l.offsets[e.Start:e.End:e.End],
		Core:    within(e, l.cores[i]),
	}
}

// within counts span from the start of outer.
func within(outer, span event.Span) event.Span {
	return event.Span{Start: span.Start - outer.Start, End: span.End - outer.Start}
}

// joint says what separates a token from the one before it. A higher one is a better place to cut.
type joint uint8

const (
	insideWord joint = iota
	betweenWords
	betweenClauses
	betweenSentences
)

const clauseMarks = ",;:，；：、"

func (c Cutter) joints(text string, l layout) []joint {
	runes := []rune(text)
	joints := make([]joint, len(l.ids))
	for i := 1; i < len(joints); i++ {
		end := l.offsets[i-1].End
		switch {
		case c.Tokenizer.Continues(l.ids[i]):
		case strings.ContainsRune(clauseMarks, runes[end-1]) && !betweenDigits(runes, end-1):
			joints[i] = betweenClauses
		default:
			joints[i] = betweenWords
		}
	}
	for _, sentence := range sentences(runes) {
		if first := firstEndingAfter(l.offsets, sentence.Start); first < len(joints) {
			joints[first] = betweenSentences
		}
	}
	return joints
}

// tile covers the tokens with cores of at most limit, each ending at the last of its best joints.
func tile(joints []joint, limit int) []event.Span {
	var cores []event.Span
	start := 0
	for len(joints)-start > limit {
		end := start + limit
		for at := end - 1; at > start; at-- {
			// Only a sentence's end is worth a core of less than half the limit.
			if joints[at] > joints[end] && (joints[at] == betweenSentences || at-start >= limit/2) {
				end = at
			}
		}
		cores = append(cores, event.Span{Start: start, End: end})
		start = end
	}
	return append(cores, event.Span{Start: start, End: len(joints)})
}
