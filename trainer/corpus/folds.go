package corpus

import (
	"slices"
	"strconv"

	"eventsmith.dev/eventsmith/trainer/event"
)

// FoldCount is the number of parts that Folds makes.
const FoldCount = 5

// Folds gives each document's fold. Like any cut, it keeps identical texts and groups together.
func Folds(docs []event.Document) []int {
	rest := slices.Clone(docs)
	index := make(map[string]int, len(docs))
	for i := range rest {
		rest[i].ID = strconv.Itoa(i)
		index[rest[i].ID] = i
	}
	fold := make([]int, len(docs))
	for left := FoldCount; left > 1; left-- {
		var cut []event.Document
		rest, cut = Cut(rest, 1/float64(left))
		for _, doc := range cut {
			fold[index[doc.ID]] = left - 1
		}
	}
	return fold
}
