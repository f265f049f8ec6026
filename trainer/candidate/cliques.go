package candidate

import (
	"cmp"
	"math/bits"
	"slices"
)

const (
	// maxEvents bounds the events of one type and trigger. An untrained model's links are noise, and
	// n arguments can form 3^(n/3) maximal cliques.
	maxEvents = 32
	// maxSteps bounds the search for cliques, which can also be long between two finds.
	maxSteps = 4096
)

// split divides the sorted arguments of one type and trigger into events: the maximal cliques of the
// graph in which two arguments are joined unless their link is below the threshold.
func split(arguments []Argument, links []Link, threshold float32) [][]Argument {
	find := func(f Filler) (int, bool) {
		return slices.BinarySearchFunc(arguments, f, func(a Argument, f Filler) int { return a.Compare(f) })
	}
	var apart [][]int // apart[i] lists the arguments that share no event with argument i
	for _, l := range links {
		if l.P >= threshold {
			continue
		}
		a, foundA := find(l.A)
		b, foundB := find(l.B)
		if !foundA || !foundB {
			continue
		}
		if apart == nil {
			apart = make([][]int, len(arguments))
		}
		apart[a], apart[b] = append(apart[a], b), append(apart[b], a)
	}
	if apart == nil {
		return [][]Argument{arguments}
	}
	cliques, complete := maximalCliques(apart)
	if !complete {
		cliques = greedyCover(arguments, apart)
	}
	slices.SortFunc(cliques, slices.Compare)
	groups := make([][]Argument, len(cliques))
	for i, clique := range cliques {
		for _, member := range clique {
			groups[i] = append(groups[i], arguments[member])
		}
	}
	return groups
}

// maximalCliques is Bron-Kerbosch with a pivot, on sets held as bits. It gives up at the bounds.
func maximalCliques(apart [][]int) (cliques [][]int, complete bool) {
	if len(apart) > 64 {
		return nil, false
	}
	all := ^uint64(0) >> (64 - len(apart))
	joined := make([]uint64, len(apart))
	for i, others := range apart {
		joined[i] = all &^ (1 << i)
		for _, j := range others {
			joined[i] &^= 1 << j
		}
	}
	steps := 0
	var grow func(clique, open, done uint64) bool
	grow = func(clique, open, done uint64) bool {
		if open|done == 0 {
			cliques = append(cliques, ones(clique))
			return len(cliques) <= maxEvents
		}
		pivot := slices.MaxFunc(ones(open|done), func(a, b int) int {
			return bits.OnesCount64(open&joined[a]) - bits.OnesCount64(open&joined[b])
		})
		for _, v := range ones(open &^ joined[pivot]) {
			if steps++; steps > maxSteps || !grow(clique|1<<v, open&joined[v], done&joined[v]) {
				return false
			}
			open, done = open&^(1<<v), done|1<<v
		}
		return true
	}
	complete = grow(0, all, 0)
	return cliques, complete
}

// ones lists the positions of the set bits, rising.
func ones(set uint64) []int {
	positions := make([]int, 0, bits.OnesCount64(set))
	for ; set != 0; set &= set - 1 {
		positions = append(positions, bits.TrailingZeros64(set))
	}
	return positions
}

// greedyCover builds maximal cliques until each argument is in one, trying first those that are in
// none yet and then the more probable. The last clique allowed takes all that are left, so none is lost.
func greedyCover(arguments []Argument, apart [][]int) [][]int {
	left := make([]int, len(arguments))
	for i := range left {
		left[i] = i
	}
	slices.SortStableFunc(left, func(a, b int) int { return cmp.Compare(arguments[b].P, arguments[a].P) })
	var cliques [][]int
	var covered []int
	for len(left) > 0 && len(cliques) < maxEvents-1 {
		var clique, still []int
		barred := make([]bool, len(arguments))
		for at, v := range slices.Concat(left, covered) {
			fresh := at < len(left)
			if barred[v] {
				if fresh {
					still = append(still, v)
				}
				continue
			}
			clique = append(clique, v)
			for _, other := range apart[v] {
				barred[other] = true
			}
			if fresh {
				covered = append(covered, v)
			}
		}
		cliques, left = append(cliques, clique), still
	}
	if len(left) > 0 {
		cliques = append(cliques, left)
	}
	for _, clique := range cliques {
		slices.Sort(clique)
	}
	return cliques
}
