package window

import (
	"slices"
	"strings"
	"unicode"

	"eventsmith.dev/eventsmith/trainer/event"
)

const (
	chineseStops = "。！？｡"
	stops        = chineseStops + ".!?"
	lineBreaks   = "\n\r\u0085\u2028\u2029"
	// longestWord bounds every look at a neighbouring word, which keeps the time linear.
	longestWord = 24
)

var (
	// leading abbreviations stand before the word that they belong to, so never end a sentence.
	leading = strings.Fields(`Mr Mrs Ms Dr Prof Rev Gen Gov Sen Rep Lt Col Capt Sgt Mt Fig Figs fig figs Eq eq
		Ref ref Refs refs Vol vol pp approx ca cf Cf vs viz e.g E.g i.e I.e`)
	// trailing abbreviations, like initials and "U.S.", end a sentence only before an opener.
	trailing = strings.Fields(`al etc Inc Ltd Co Corp Bros Jr Sr St Ave No no Nos sp spp Dept Univ
		Jan Feb Mar Apr Jun Jul Aug Sep Sept Oct Nov Dec`)
	openers = strings.Fields(`A An The This That These Those There Here It Its He His She Her We Our They Their I You
		In On At As By For From To With After Before During When While If Since Because Although But And Both
		However Thus Therefore Moreover Furthermore Finally Then Such`)
)

// Sentences gives the code points of each sentence of an English or Chinese text, without the
// white space around it. A line break ends a sentence unless the line looks wrapped.
func Sentences(text string) []event.Span { return sentences([]rune(text)) }

func sentences(text []rune) []event.Span {
	var spans []event.Span
	quoted := false // whether a straight double quote is open on this line
	start := skip(text, 0, isBlank)
	for at := start; at < len(text); {
		next, ends := at+1, false
		switch r := text[at]; {
		case r == '"':
			quoted = !quoted
		case isStop(r):
			next, quoted = skipClosers(text, skip(text, at, isStop), quoted)
			ends = stopEnds(text, start, at, next)
		case isBlank(r):
			next = skip(text, at, isBlank)
			ends = gapEnds(text, at, next)
			quoted = quoted && !ends
		}
		if ends {
			spans = appendTrimmed(spans, text, start, next)
			start = skip(text, next, isBlank)
		}
		at = next
	}
	return appendTrimmed(spans, text, start, len(text))
}

func appendTrimmed(spans []event.Span, text []rune, start, end int) []event.Span {
	for end > start && isBlank(text[end-1]) {
		end--
	}
	if end <= start {
		return spans
	}
	return append(spans, event.Span{Start: start, End: end})
}

// skipClosers passes the quotes and brackets that close after a stop.
func skipClosers(text []rune, at int, quoted bool) (next int, stillQuoted bool) {
	for ; at < len(text); at++ {
		switch r := text[at]; {
		case r == '"' && (quoted || at+1 == len(text) || isBlank(text[at+1])):
			quoted = false
		case r != '\'' && !unicode.In(r, unicode.Pe, unicode.Pf):
			return at, quoted
		}
	}
	return at, quoted
}

// stopEnds reports whether the stops and closers text[at:next] end the sentence begun at start.
func stopEnds(text []rune, start, at, next int) bool {
	following := skip(text, next, isBlank)
	switch {
	case following == len(text):
		return true
	case strings.ContainsRune(clauseMarks, text[following]), text[next-1] == '》': // a quotation or title within
		return false
	case strings.ContainsRune(chineseStops, text[at]):
		return true
	case following == next: // without a space, as in 8.50 or a URL, only Chinese text ends here
		return at > 0 && isHan(text[at-1]) && (text[at] != '.' || isHan(text[next]))
	case startsPlainWord(text, following):
		return false
	case text[at] != '.':
		return true
	}
	word := wordBefore(text, at)
	switch {
	case slices.Contains(leading, word):
		return false
	case at-start <= 2 && skip(text, start, unicode.IsDigit) == at: // the number of a list's item
		return false
	case slices.Contains(trailing, word), isInitials(word):
		end := skip(text[:min(len(text), following+longestWord)], following, unicode.IsLetter)
		return slices.Contains(openers, string(text[following:end])) && (end == len(text) || text[end] != '.')
	}
	return true
}

// gapEnds reports whether the white space text[at:next] ends a sentence: a blank line does, and so
// does a line break unless a comma comes before it or a lower-case word after it.
func gapEnds(text []rune, at, next int) bool {
	breaks := 0
	for i := at; i < next; i++ {
		if strings.ContainsRune(lineBreaks, text[i]) && (text[i] != '\n' || i == at || text[i-1] != '\r') {
			breaks++
		}
	}
	return breaks > 1 || breaks == 1 && !strings.ContainsRune(",，、", text[at-1]) && !startsPlainWord(text, next)
}

// startsPlainWord reports whether a lower-case word starts here. Names such as "p53", "mRNA" and
// "c-Jun" are not plain: they start sentences as they are.
func startsPlainWord(text []rune, at int) bool {
	text = text[:min(len(text), at+longestWord)]
	end := skip(text, at, unicode.IsLower)
	if end == at || end == len(text) {
		return end > at
	}
	after := text[end]
	return !unicode.IsUpper(after) && !unicode.IsDigit(after) && (after != '-' || end-at > 1)
}

// wordBefore gives the letters, digits, hyphens and stops that end at end.
func wordBefore(text []rune, end int) string {
	start := end
	for start > max(0, end-longestWord) {
		if r := text[start-1]; !hasCase(r) && !unicode.IsDigit(r) && r != '.' && r != '-' {
			break
		}
		start--
	}
	return string(text[start:end])
}

// isInitials reports whether word is like "J", "U.S" or "p.m".
func isInitials(word string) bool {
	letters := []rune(word)
	for i, r := range letters {
		if i%2 == 0 && !hasCase(r) || i%2 == 1 && r != '.' {
			return false
		}
	}
	return len(letters) > 2 || len(letters) == 1 && unicode.IsUpper(letters[0])
}

// betweenDigits reports whether the mark at text[at] is part of a number, as in "1,000" or "9:30".
func betweenDigits(text []rune, at int) bool {
	return at > 0 && at+1 < len(text) && unicode.IsDigit(text[at-1]) && unicode.IsDigit(text[at+1])
}

// skip gives the first position from at whose character does not match.
func skip(text []rune, at int, match func(rune) bool) int {
	for at < len(text) && match(text[at]) {
		at++
	}
	return at
}

func isBlank(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' }
func isStop(r rune) bool  { return strings.ContainsRune(stops, r) }
func isHan(r rune) bool   { return unicode.Is(unicode.Han, r) }
func hasCase(r rune) bool { return unicode.IsUpper(r) || unicode.IsLower(r) }
