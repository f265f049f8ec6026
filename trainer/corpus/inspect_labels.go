package corpus

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// LookAlikes gives the sets of labels that differ only in case, width or punctuation, and are
// probably one label typed in two ways.
func LookAlikes(labels []string) [][]string {
	spellings := map[string][]string{}
	for _, label := range labels {
		words := strings.FieldsFunc(norm.NFKC.String(label), func(r rune) bool { return unicode.IsPunct(r) || unicode.IsSpace(r) })
		key := strings.ToLower(strings.Join(words, ""))
		spellings[key] = append(spellings[key], label)
	}
	var alike [][]string
	for _, key := range slices.Sorted(maps.Keys(spellings)) {
		if len(spellings[key]) > 1 {
			alike = append(alike, spellings[key])
		}
	}
	return alike
}
