package fusion

import (
	"cmp"
	"slices"
)

// groups lists the rows that share a value. Their order is not fixed, so each must be treated alone.
func groups[K comparable](rows []row, by func(*row) K) map[K][]int {
	found := map[K][]int{}
	for i := range rows {
		k := by(&rows[i])
		found[k] = append(found[k], i)
	}
	return found
}

func sharing(same fields) func(*row) key { return func(r *row) key { return r.only(same) } }

type wording[K comparable] struct {
	group K
	words string
}

// worded narrows groups to the rows whose spans repeat the same words.
func worded[K comparable](text layout, by func(*row) K) func(*row) wording[K] {
	return func(r *row) wording[K] { return wording[K]{by(r), text.cut(r.span())} }
}

// lead gives each row's strength less that of its strongest rival, a row of its group that differs
// in the given fields.
func lead[K comparable](rows []row, by func(*row) K, different fields) []float32 {
	leads := make([]float32, len(rows))
	for _, group := range groups(rows, by) {
		first := rows[slices.MaxFunc(group, func(a, b int) int { return cmp.Compare(rows[a].strength, rows[b].strength) })]
		var second float32
		for _, i := range group {
			if rows[i].only(different) != first.only(different) {
				raise(&second, rows[i].strength)
			}
		}
		for _, i := range group {
			leads[i] = rows[i].strength - first.strength
			if rows[i].only(different) == first.only(different) {
				leads[i] = rows[i].strength - second
			}
		}
	}
	return leads
}

// leadOverOverlaps is lead where the rivals have another span that overlaps the row's.
func leadOverOverlaps(rows []row, same fields) []float32 {
	rival := make([]float32, len(rows))
	for _, group := range groups(rows, sharing(same)) {
		slices.SortFunc(group, func(a, b int) int { return rows[a].span().Compare(rows[b].span()) })
		for at, i := range group {
			for _, j := range group[at+1:] {
				if !rows[i].span().Overlaps(rows[j].span()) {
					break
				}
				if rows[i].span() != rows[j].span() {
					raise(&rival[i], rows[j].strength)
					raise(&rival[j], rows[i].strength)
				}
			}
		}
	}
	for i := range rival {
		rival[i] = rows[i].strength - rival[i]
	}
	return rival
}

// ahead gives each row a soft rank in its group: the weight of the rows that come strictly before it.
func ahead[K comparable](rows []row, by func(*row) K, order func(*row) int, weight func(*row) float32) []float32 {
	ranks := make([]float32, len(rows))
	for _, group := range groups(rows, by) {
		slices.SortStableFunc(group, func(a, b int) int { return order(&rows[a]) - order(&rows[b]) })
		var total float32
		for at, i := range group {
			ranks[i] = total
			if at > 0 && order(&rows[group[at-1]]) == order(&rows[i]) {
				ranks[i] = ranks[group[at-1]]
			}
			total += weight(&rows[i])
		}
	}
	return ranks
}

func strength(r *row) float32 { return r.strength }
