package tag

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"eventsmith.dev/eventsmith/trainer/model"
	"eventsmith.dev/eventsmith/trainer/window"
)

// absentTypes picks types that a window lacks, for which a tagger must learn to find nothing. It
// favours those that the window's words hint at, since the rest are soon easy.
type absentTypes struct {
	types int
	// hints gives, for each token and type, the share of the token's uses that lie in such a trigger.
	hints map[int64][]float64
}

// leastHint is the weight of a type that no word hints at.
const leastHint = 0.05

func newAbsentTypes(train []window.Window, types int) absentTypes {
	a := absentTypes{types: types, hints: map[int64][]float64{}}
	uses := map[int64]float64{}
	for _, w := range train {
		for _, id := range w.IDs[w.Core.Start:w.Core.End] {
			uses[id]++
		}
	}
	for _, w := range train {
		for _, e := range w.Events {
			for _, id := range w.IDs[e.Trigger.Start:e.Trigger.End] {
				if a.hints[id] == nil {
					a.hints[id] = make([]float64, types)
				}
				a.hints[id][e.Type] += 1 / (uses[id] + 1)
			}
		}
	}
	return a
}

// sample draws up to n queries without replacement: each waits an exponential time at its weight's
// rate, and the earliest win.
func (a absentTypes) sample(rng *rand.Rand, batch []window.Window, n int) []query {
	type entrant struct {
		query
		time float64
	}
	var race []entrant
	for i, w := range batch {
		hints := make([]float64, a.types)
		for _, id := range w.IDs {
			for typ, hint := range a.hints[id] {
				hints[typ] = max(hints[typ], hint)
			}
		}
		present := model.TypesOf(w)
		for typ, hint := range hints {
			if !slices.Contains(present, typ) {
				race = append(race, entrant{query{i, typ}, rng.ExpFloat64() / (leastHint + hint)})
			}
		}
	}
	slices.SortFunc(race, func(x, y entrant) int { return cmp.Compare(x.time, y.time) })
	queries := make([]query, min(n, len(race)))
	for i := range queries {
		queries[i] = race[i].query
	}
	return queries
}
