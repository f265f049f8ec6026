package wordpiece

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// char is a normalised character and the index of the user's code point that it came from.
type char struct {
	r  rune
	at int
}

// normaliser is BERT's normaliser and pre-tokeniser, run as one pass.
type normaliser struct {
	lowerCase    bool
	stripAccents bool
	splitChinese bool
}

// words calls visit with each word of text. The slice is reused for the next word.
func (n normaliser) words(text string, visit func(word []char)) {
	s := splitter{normaliser: n, visit: visit, word: make([]char, 0, 32)}
	at := 0
	for i, r := range text {
		switch {
		case isChinese(r) && n.splitChinese:
			s.flush()
			s.decompose(char{r, at}, text[i:])
			s.flush()
		case isDropped(r):
		case unicode.IsSpace(r):
			s.flush()
		default:
			s.decompose(char{r, at}, text[i:])
		}
		at++
	}
	s.flush()
}

// splitter holds the word being read. A character goes through decompose, lower and add.
type splitter struct {
	normaliser
	visit   func(word []char)
	word    []char
	scratch []byte
}

// decompose strips the accents of c, which is the first character of rest.
func (s *splitter) decompose(c char, rest string) {
	if !s.stripAccents || c.r < utf8.RuneSelf {
		s.lower(c)
		return
	}
	s.scratch = norm.NFD.AppendString(s.scratch[:0], rest[:utf8.RuneLen(c.r)])
	for _, r := range string(s.scratch) {
		if !unicode.Is(unicode.Mn, r) {
			s.lower(char{r, c.at})
		}
	}
}

func (s *splitter) lower(c char) {
	switch {
	case !s.lowerCase:
		s.add(c)
	case c.r == 'İ': // the one letter whose lower case is two characters, which ToLower cannot give
		s.add(char{'i', c.at})
		s.add(char{'\u0307', c.at})
	default:
		s.add(char{unicode.ToLower(c.r), c.at})
	}
}

func (s *splitter) add(c char) {
	alone := isPunctuation(c.r)
	if alone {
		s.flush()
	}
	s.word = append(s.word, c)
	if alone {
		s.flush()
	}
}

func (s *splitter) flush() {
	if len(s.word) > 0 {
		s.visit(s.word)
		s.word = s.word[:0]
	}
}

// isDropped reports whether BERT deletes r, which joins its neighbours into one word.
func isDropped(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\t' && r != '\n' && r != '\r'
	}
	return r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co)
}

// isPunctuation counts ASCII symbols such as "$" and "+" too, but no other symbols.
func isPunctuation(r rune) bool {
	return unicode.IsPunct(r) || r < utf8.RuneSelf && unicode.IsSymbol(r)
}

func isChinese(r rune) bool { return r >= 0x3400 && unicode.Is(chinese, r) }

// chinese has the ranges that Hugging Face's tokenizers splits, which are fewer than unicode.Han.
var chinese = &unicode.RangeTable{
	R16: []unicode.Range16{
		{Lo: 0x3400, Hi: 0x4DBF, Stride: 1},
		{Lo: 0x4E00, Hi: 0x9FFF, Stride: 1},
		{Lo: 0xF900, Hi: 0xFAFF, Stride: 1},
	},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2A6DF, Stride: 1},
		{Lo: 0x2A700, Hi: 0x2B81F, Stride: 1},
		{Lo: 0x2B920, Hi: 0x2CEAF, Stride: 1},
		{Lo: 0x2F800, Hi: 0x2FA1F, Stride: 1},
	},
}
