package fusion

import (
	"slices"
	"strings"

	"eventsmith.dev/eventsmith/trainer/event"
)

// lexicon says how train uses each of its triggers' words, in lower case.
type lexicon map[string]usage

type usage struct {
	// Seen counts the places where the words stand, as a trigger or not.
	Seen int `json:"seen"`
	// Triggers counts those where they are one, and ByType where they are one of each type.
	Triggers int         `json:"triggers"`
	ByType   map[int]int `json:"byType"`
}

// longestEntry is in characters. Longer triggers hardly ever repeat.
const longestEntry = 32

func learnLexicon(train []event.Document, schema event.Schema) lexicon {
	l := lexicon{}
	texts := make([]layout, len(train))
	var lengths []int
	for i, doc := range train {
		texts[i] = layout{runes: []rune(doc.Text)}
		counted := map[event.Span]bool{}
		for _, k := range slices.Compact(newTruth(doc.Events, schema).triggers) {
			if k.trigger.Len() > longestEntry {
				continue
			}
			words := texts[i].lower(k.trigger)
			u := l[words]
			if u.ByType == nil {
				u.ByType, lengths = map[int]int{}, append(lengths, k.trigger.Len())
			}
			if u.ByType[k.typ]++; !counted[k.trigger] {
				u.Triggers, counted[k.trigger] = u.Triggers+1, true
			}
			l[words] = u
		}
	}
	lengths = slices.Compact(slices.Sorted(slices.Values(lengths)))
	for _, text := range texts {
		for start := range text.runes {
			for _, length := range lengths {
				if span := (event.Span{Start: start, End: start + length}); span.End <= len(text.runes) && text.wholeWords(span) {
					if words := text.lower(span); l[words].ByType != nil {
						u := l[words]
						u.Seen++
						l[words] = u
					}
				}
			}
		}
	}
	return l
}

// share is the part of the words' places that a count covers, shrunk towards 0 for rare words.
func (u usage) share(count int) float32 { return float32(count) / float32(max(u.Seen, u.Triggers)+1) }

func (l layout) lower(span event.Span) string { return strings.ToLower(l.cut(span)) }

// addLexicon adds what train says of the words of each row's trigger.
func (d *document) addLexicon(t *table) {
	of := func(r *row) usage { return d.precedent.Lexicon[d.text.lower(r.trigger)] }
	t.add("train: words trigger the type", support, func(r *row) float32 { return of(r).share(of(r).ByType[r.typ]) })
	t.add("train: words trigger any type", number, func(r *row) float32 { return of(r).share(of(r).Triggers) })
	t.add("train: type's share of the words", number, func(r *row) float32 {
		return (float32(of(r).ByType[r.typ]) + 0.5) / float32(of(r).Triggers+1)
	})
	t.add("train: uses of the words", number, func(r *row) float32 { return float32(of(r).Seen) })
}
