package wordpiece

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
)

const (
	// minCount leaves out what occurs once, so that training meets pieces and [UNK] as new text will.
	minCount = 2
	// A suffix has at most maxSuffixLength characters and ends at least minSuffixWords different words.
	maxSuffixLength = 5
	minSuffixWords  = 5
	// When room is short, suffixes get one in suffixShare of the places that characters leave.
	suffixShare = 8
)

// UsualSize is the most entries that training learns for a model without a pretrained encoder.
const UsualSize = 20000

// Learn builds a lower-cased vocabulary of at most maxSize ids for a model trained from scratch:
// the special tokens (always, with [PAD] as id 0), then single characters, frequent words and
// frequent suffixes. No entry joins a digit to anything, so a number is one token per digit and a
// span may end inside it. The result does not depend on the order of texts.
func Learn(texts []string, maxSize int) *Tokenizer {
	n := normaliser{lowerCase: true, splitChinese: true}
	chars, runs := count(texts, n)

	tokens := []string{padToken, unkToken, clsToken, sepToken}
	taken := map[string]bool{}
	take := func(entries []string, limit int) {
		for _, entry := range entries {
			if len(tokens) < limit && !taken[entry] {
				tokens, taken[entry] = append(tokens, entry), true
			}
		}
	}
	take(characterEntries(chars), maxSize)
	suffixes := frequent(countSuffixes(runs), minSuffixWords)
	take(suffixes, len(tokens)+(maxSize-len(tokens))/suffixShare)
	take(frequent(runs, minCount), maxSize)
	take(suffixes, maxSize)
	return newTokenizer(tokens, n)
}

// count tallies characters, and the digit-free runs of words as vocabulary entries: "il2ra" has
// the runs "il" and "##ra".
func count(texts []string, n normaliser) (chars map[rune]int, runs map[string]int) {
	chars, runs = map[rune]int{}, map[string]int{}
	var run []rune
	visit := func(word []char) {
		if len(word) > maxWordLength {
			return
		}
		prefix := ""
		endRun := func() {
			if len(run) > 1 {
				runs[prefix+string(run)]++
			}
			run, prefix = run[:0], continuation
		}
		for _, c := range word {
			chars[c.r]++
			if unicode.IsDigit(c.r) {
				endRun()
			} else {
				run = append(run, c.r)
			}
		}
		endRun()
	}
	for _, text := range texts {
		n.words(text, visit)
	}
	return chars, runs
}

// characterEntries lists the ten digits and the frequent characters, each also as a later piece
// if it can be one: a single missing piece would turn its whole word into [UNK].
func characterEntries(chars map[rune]int) []string {
	var entries []string
	for _, r := range append([]rune("0123456789"), frequent(chars, minCount)...) {
		entries = append(entries, string(r))
		if !isChinese(r) && !isPunctuation(r) {
			entries = append(entries, continuation+string(r))
		}
	}
	return entries
}

// countSuffixes counts different words, not occurrences: suffixes serve the words that are rare.
func countSuffixes(runs map[string]int) map[string]int {
	suffixes := map[string]int{}
	for run := range runs {
		letters := []rune(strings.TrimPrefix(run, continuation))
		for length := 2; length <= maxSuffixLength && length < len(letters); length++ {
			suffixes[continuation+string(letters[len(letters)-length:])]++
		}
	}
	return suffixes
}

// frequent lists the keys counted at least least times, commonest first.
func frequent[K cmp.Ordered](counts map[K]int, least int) []K {
	keys := slices.DeleteFunc(slices.Collect(maps.Keys(counts)), func(k K) bool { return counts[k] < least })
	slices.SortFunc(keys, func(a, b K) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
	return keys
}
