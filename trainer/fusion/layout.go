package fusion

import (
	"strings"
	"unicode"

	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/window"
)

// layout is what the columns need to know of a text.
type layout struct {
	runes                    []rune
	sentenceEnds, clauseEnds marks
}

func newLayout(text string) layout {
	l := layout{runes: []rune(text)}
	for _, sentence := range window.Sentences(text) {
		l.sentenceEnds.add(sentence.End-1, 1)
	}
	for i, r := range l.runes {
		if endsClause(r) {
			l.clauseEnds.add(i, 1)
		}
	}
	return l
}

// sentence numbers the sentence that holds a position, from 0.
func (l layout) sentence(at int) int { return int(l.sentenceEnds.before(at)) }

// intoSentence is how far a position lies past the end of the sentence before.
func (l layout) intoSentence(at int) int {
	if n := l.sentence(at); n > 0 {
		return at - l.sentenceEnds.at[n-1] - 1
	}
	return at
}

func endsClause(r rune) bool { return strings.ContainsRune(",;:，；：。！？", r) }

// class sorts the character at a position into a few kinds, which say whether a span ends where words do.
func (l layout) class(at int) float32 {
	if at < 0 || at >= len(l.runes) {
		return 0
	}
	switch r := l.runes[at]; {
	case unicode.IsSpace(r):
		return 1
	case endsClause(r):
		return 2
	case unicode.IsDigit(r):
		return 3
	case unicode.IsUpper(r):
		return 4
	case unicode.IsLower(r):
		return 5
	case unicode.IsLetter(r): // scripts without case
		return 6
	}
	return 7
}

func (l layout) cut(span event.Span) string { return string(l.runes[span.Start:span.End]) }

// joined reports whether a position lies inside a word or number. Scripts without case have no spaces to
// go by, so each of their characters is a word.
func (l layout) joined(at int) bool {
	inWord := func(r rune) bool { return unicode.IsUpper(r) || unicode.IsLower(r) || unicode.IsDigit(r) }
	return 0 < at && at < len(l.runes) && inWord(l.runes[at-1]) && inWord(l.runes[at])
}

func (l layout) wholeWords(span event.Span) bool { return !l.joined(span.Start) && !l.joined(span.End) }

// word hashes the next word from a position, going by a step of 1 or -1, and gives the position after it.
func (l layout) word(at, step int) (hash, after int) {
	ahead := min(step, 0) // from a position to the character that a step passes
	low, high := max(0, at-longestEntry), min(len(l.runes), at+longestEntry)
	inReach := func() bool { return low <= at+ahead && at+ahead < high }
	for inReach() && unicode.IsSpace(l.runes[at+ahead]) {
		at += step
	}
	from := at
	for inReach() && (at == from || l.joined(at)) {
		at += step
	}
	return l.hash(event.Span{Start: min(from, at), End: max(from, at)}), at
}

// hash is the same for spans that differ only in case and in their digits.
func (l layout) hash(span event.Span) (hash int) {
	for _, r := range l.runes[span.Start:span.End] {
		if unicode.IsDigit(r) {
			r = '0'
		}
		hash = hash*1_000_003 + int(unicode.ToLower(r))
	}
	return hash
}
