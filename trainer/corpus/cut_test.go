package corpus_test

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
)

func numbered(n int) []event.Document {
	docs := make([]event.Document, n)
	for i := range docs {
		docs[i] = event.Document{ID: strconv.Itoa(i), Text: "text " + strconv.Itoa(i)}
	}
	return docs
}

func TestCutTakesItsShareWhateverTheOrder(t *testing.T) {
	docs := numbered(200)
	rest, cut := corpus.Cut(docs, 0.1)
	equal(t, []int{len(rest), len(cut)}, []int{180, 20})
	slices.Reverse(docs)
	_, reversed := corpus.Cut(docs, 0.1)
	slices.Reverse(reversed)
	equal(t, reversed, cut)
}

func TestCutKeepsChainsOfTextsAndGroupsTogether(t *testing.T) {
	// In each four, the first two and the last two share a group, and the middle two a text.
	docs := numbered(200)
	for i := range docs {
		docs[i].Group = strconv.Itoa(i / 2)
		if i%4 == 2 {
			docs[i].Text = docs[i-1].Text
		}
	}
	_, cut := corpus.Cut(docs, 0.2)
	equal(t, len(cut), 40)
	for four := range slices.Chunk(cut, 4) {
		first, _ := strconv.Atoi(four[0].ID)
		equal(t, four, docs[first/4*4:][:4])
	}
}

func TestCutLeavesNeitherSideEmptyUnlessItMust(t *testing.T) {
	for _, c := range []struct {
		docs  int
		share float64
		want  int
	}{{3, 0.01, 1}, {3, 1, 2}, {3, 0, 0}, {1, 0.5, 0}, {0, 0.5, 0}} {
		_, cut := corpus.Cut(numbered(c.docs), c.share)
		equal(t, len(cut), c.want)
	}
}

func TestFoldsAreEvenAndKeepTextsAndGroupsTogether(t *testing.T) {
	var docs []event.Document
	for i := range 50 {
		group := fmt.Sprint("g", i)
		docs = append(docs, event.Document{Text: fmt.Sprint(i)}, event.Document{Text: fmt.Sprint(i), Group: group},
			event.Document{Text: fmt.Sprint("other", i), Group: group})
	}
	var sizes [corpus.FoldCount]int
	for trio := range slices.Chunk(corpus.Folds(docs), 3) {
		if slices.Min(trio) != slices.Max(trio) {
			t.Fatalf("documents that belong together are in folds %v", trio)
		}
		sizes[trio[0]]++
	}
	if sizes != [corpus.FoldCount]int{10, 10, 10, 10, 10} {
		t.Errorf("fold sizes %v", sizes)
	}
}
