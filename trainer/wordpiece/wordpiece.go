// Package wordpiece is BERT's tokenizer, with each token's exact place in the user's text. Ids and
// offsets equal those of Hugging Face's tokenizers library, except that the name of a special
// token, such as "[SEP]", stays plain text, and that a few hundred rare marks and punctuation signs
// which are newer than that library's Unicode tables are treated as what they are.
package wordpiece

import (
	"strings"

	"eventsmith.dev/eventsmith/trainer/event"
)

const (
	// continuation starts the vocabulary entries that go on from an earlier piece of a word.
	continuation = "##"
	// maxWordLength is the most characters that BERT splits into pieces; a longer word is [UNK].
	maxWordLength = 100

	padToken = "[PAD]"
	unkToken = "[UNK]"
	clsToken = "[CLS]"
	sepToken = "[SEP]"
)

// Tokenizer turns text into vocabulary ids. It is safe for concurrent use.
type Tokenizer struct {
	// CLS, SEP and UNK are the ids of the special tokens.
	CLS, SEP, UNK int64

	tokens     []string
	pieces     trie
	normaliser normaliser
}

// newTokenizer indexes tokens, which must hold the special ones.
func newTokenizer(tokens []string, n normaliser) *Tokenizer {
	t := &Tokenizer{tokens: tokens, pieces: newTrie(len(tokens)), normaliser: n}
	for i, token := range tokens {
		id := int64(i)
		switch token {
		case clsToken:
			t.CLS = id
		case sepToken:
			t.SEP = id
		case unkToken:
			t.UNK = id
		}
		if rest, found := strings.CutPrefix(token, continuation); found {
			t.pieces.add(laterPieces, rest, id)
		} else {
			t.pieces.add(firstPieces, token, id)
		}
	}
	return t
}

// Size is the number of ids.
func (t *Tokenizer) Size() int { return len(t.tokens) }

// Continues reports whether id is a piece from the middle or end of a word.
func (t *Tokenizer) Continues(id int64) bool { return strings.HasPrefix(t.tokens[id], continuation) }

// Encode gives the ids of text, without [CLS] and [SEP], and the code points that each covers.
// Offsets never go backwards, but neighbours share a code point that normalising took apart, such
// as a Hangul syllable.
func (t *Tokenizer) Encode(text string) (ids []int64, offsets []event.Span) {
	usual := len(text)/3 + 1 // a Chinese character is three bytes, an English token a little more
	ids, offsets = make([]int64, 0, usual), make([]event.Span, 0, usual)
	t.normaliser.words(text, func(word []char) {
		before := len(ids)
		rest, root := word, firstPieces
		for len(rest) > 0 && len(word) <= maxWordLength {
			id, length := t.pieces.longest(root, rest)
			if length == 0 {
				break
			}
			ids, offsets = append(ids, id), append(offsets, origin(rest[:length]))
			rest, root = rest[length:], laterPieces
		}
		if len(rest) > 0 {
			ids, offsets = append(ids[:before], t.UNK), append(offsets[:before], origin(word))
		}
	})
	return ids, offsets
}

// origin is the stretch of the user's text that chars came from.
func origin(chars []char) event.Span {
	return event.Span{Start: chars[0].at, End: chars[len(chars)-1].at + 1}
}
