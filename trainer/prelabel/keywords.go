package prelabel

import (
	"strings"
	"unicode"

	"eventsmith.dev/eventsmith/trainer/event"
)

// keywords is a trie, so the time to search a text does not grow with the size of a gazetteer.
// Node 0 is the root.
type keywords struct {
	matchCase bool
	next      map[edge]int32
	final     []bool
}

type edge struct {
	from int32
	char rune
}

func newKeywords(matchCase bool) *keywords {
	return &keywords{matchCase: matchCase, next: map[edge]int32{}, final: []bool{false}}
}

// fold hides the differences that typing and word processors bring.
func (k *keywords) fold(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case r == '’':
		return '\''
	case k.matchCase:
		return r
	}
	return unicode.ToLower(unicode.ToUpper(r)) // by way of upper case, so that ς is σ
}

func (k *keywords) add(keyword string) {
	var node int32
	for _, r := range strings.Join(strings.Fields(keyword), " ") {
		e := edge{node, k.fold(r)}
		if node = k.next[e]; node == 0 {
			node = int32(len(k.final))
			k.next[e], k.final = node, append(k.final, false)
		}
	}
	k.final[node] = true
}

// find gives the longest keyword that starts at each position.
func (k *keywords) find(chars []rune) []event.Span {
	var spans []event.Span
	for start := range chars {
		if insideWord(chars, start) {
			continue
		}
		if end := k.longestAt(chars, start); end > start {
			spans = append(spans, event.Span{Start: start, End: end})
		}
	}
	return spans
}

func (k *keywords) longestAt(chars []rune, start int) (end int) {
	var node int32
	for i := start; i < len(chars); i++ {
		if i > start && unicode.IsSpace(chars[i]) && unicode.IsSpace(chars[i-1]) {
			continue
		}
		if node = k.next[edge{node, k.fold(chars[i])}]; node == 0 {
			break
		}
		if k.final[node] && !insideWord(chars, i+1) {
			end = i + 1
		}
	}
	return end
}

// insideWord reports whether the position lies between two characters of one word.
func insideWord(chars []rune, at int) bool {
	return 0 < at && at < len(chars) && joins(chars[at-1]) && joins(chars[at])
}

// unspaced are the scripts in which a word may end anywhere: they have no spaces, or, as Korean does,
// attach particles.
var unspaced = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
}

func joins(r rune) bool {
	return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) && !unicode.In(r, unspaced...)
}
