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

// layout is a tokenised document. Its cores, and the extents of their windows, count tokens from the
// document's start.
type layout struct {
	ids            []int64
	offsets        []event.Span
	cores, extents []event.Span
}

// context is how many tokens a window reads before and after its core. Every one is encoded twice, and
// an argument in another sentence than its trigger mostly comes earlier.
type context struct{ before, after int }

func (c Cutter) layOut(text string) layout {
	var l layout
	l.ids, l.offsets = c.Tokenizer.Encode(text)
	width, length := max(1, c.MaxTokens), len(l.ids)
	if length <= width {
		if length > 0 {
			l.cores = []event.Span{{End: length}}
		}
		l.extents = l.cores
		return l
	}
	joints, around := c.joints(text, l), context{before: width / 4, after: (width + 8) / 16}
	l.cores = tile(joints, width, around)
	for _, core := range l.cores {
		extent := event.Span{Start: max(0, core.Start-around.before), End: min(length, core.End+around.after)}
		// Where a sentence is cut, its own arguments are at stake, so the window takes all that it may.
		if core.End < length && joints[core.End] != betweenSentences {
			extent.End = min(length, extent.Start+width)
		}
		if joints[core.Start] != betweenSentences {
			extent.Start = max(0, extent.End-width)
		}
		l.extents = append(l.extents, extent)
	}
	return l
}

func (l layout) window(i int) Window {
	e := l.extents[i]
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

// tile covers the tokens with cores that fit a window with their context.
func tile(joints []joint, width int, around context) []event.Span {
	var cores []event.Span
	for start := 0; ; {
		room := width - min(start, around.before)
		if len(joints)-start <= room {
			return append(cores, event.Span{Start: start, End: len(joints)})
		}
		end := lastBest(joints, start, room-around.after)
		if joints[end] != betweenSentences {
			// The rest of a sentence is as likely to hold arguments as what came before.
			end = lastBest(joints, start, room-max(around.before, around.after))
		}
		cores, start = append(cores, event.Span{Start: start, End: end}), end
	}
}

// lastBest gives the last of the best joints at which a core of at most limit tokens can end.
func lastBest(joints []joint, start, limit int) int {
	end := start + limit
	for at := end - 1; at > start; at-- {
		// Only a sentence's end is worth a core of less than half the limit.
		if joints[at] > joints[end] && (joints[at] == betweenSentences || at-start >= limit/2) {
			end = at
		}
	}
	return end
}
