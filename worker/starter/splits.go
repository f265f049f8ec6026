package starter

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"eventsmith.dev/eventsmith/trainer/corpus"
)

// Split is one part of a corpus.
type Split struct {
	// Name is train, dev or test.
	Name      string   `json:"name"`
	Location  string   `json:"location"`
	Documents int      `json:"documents"`
	Events    int      `json:"events"`
	Formats   []string `json:"formats"`
}

// splitWords holds each split's name, and then the other words for it.
var splitWords = [][]string{
	{"train", "training"},
	{"dev", "devel", "development", "val", "valid", "validation"},
	{"test", "testing"},
}

// Splits takes up to three locations as train, dev and test. One folder that holds splits gives those,
// since reading it whole would train on its test data.
func Splits(locations []string) (splits []Split, err error) {
	if len(locations) == 1 {
		if splits, err = splitsIn(locations[0]); splits != nil || err != nil {
			return splits, err
		}
	}
	for i, location := range locations {
		splits = append(splits, Split{Name: splitWords[i][0], Location: location})
	}
	return splits, nil
}

// splitsIn gives nil unless dir has an entry named as train and one named as another split.
func splitsIn(dir string) (splits []Split, err error) {
	entries, _ := os.ReadDir(dir) // what is no folder is for the reader to explain
	for _, words := range splitWords {
		var names []string
		for _, entry := range entries {
			if !strings.HasPrefix(entry.Name(), ".") && hasWord(entry.Name(), words) && !standoff(dir, entry.Name()) {
				names = append(names, entry.Name())
			}
		}
		if len(names) > 1 {
			err = fmt.Errorf("%s holds both %q and %q, so it is not clear which is %s; name the splits: eventsmith init TRAIN DEV TEST", dir, names[0], names[1], words[0])
		}
		if names != nil {
			splits = append(splits, Split{Name: words[0], Location: filepath.Join(dir, names[0])})
		}
	}
	if len(splits) < 2 || splits[0].Name != splitWords[0][0] {
		return nil, nil
	}
	return splits, err
}

// Unused names the entries of a folder that were passed over when splits were found in it.
func Unused(dir string, splits []Split) (names []string) {
	entries, _ := os.ReadDir(dir) // a file has none
	for _, entry := range entries {
		used := slices.ContainsFunc(splits, func(s Split) bool { return s.Location == dir || s.Location == filepath.Join(dir, entry.Name()) })
		if !used && !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, entry.Name())
		}
	}
	return names
}

func hasWord(name string, words []string) bool {
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(words, part) })
}

// standoff reports whether a file is half of one document, which may well be about a train or a test.
func standoff(dir, name string) bool {
	return slices.ContainsFunc(corpus.Companions(name), func(other string) bool {
		_, err := os.Stat(filepath.Join(dir, other))
		return other != name && err == nil
	})
}
