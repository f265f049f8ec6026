package corpus

import (
	"bytes"
	"crypto/sha256"
	"math"
	"slices"

	"eventsmith.dev/eventsmith/trainer/event"
)

// Cut takes about share (0 to 1) of docs out as a split of their own. Documents with the same text
// or the same Group stay on one side, and both sides keep their order. The choice depends on the
// texts, not on their order. Unless all documents must stay together, a share above 0 leaves
// neither side empty.
func Cut(docs []event.Document, share float64) (rest, cut []event.Document) {
	taken := make([]bool, len(docs))
	for _, c := range choose(clusters(docs), share*float64(len(docs))) {
		for _, i := range c.docs {
			taken[i] = true
		}
	}
	for i, doc := range docs {
		if taken[i] {
			cut = append(cut, doc)
		} else {
			rest = append(rest, doc)
		}
	}
	return rest, cut
}

// cluster is a set of documents that must stay together.
type cluster struct {
	docs []int
	// rank is the hash of the least text: a shuffle that needs no seed.
	rank [sha256.Size]byte
}

// choose takes each cluster that brings the number of documents closer to target.
func choose(all []cluster, target float64) []cluster {
	if len(all) < 2 || target <= 0 {
		return nil
	}
	var chosen []cluster
	for _, c := range all {
		size := float64(len(c.docs))
		if math.Abs(target-size) < math.Abs(target) && len(chosen) < len(all)-1 {
			chosen = append(chosen, c)
			target -= size
		}
	}
	if len(chosen) == 0 {
		return []cluster{slices.MinFunc(all, func(a, b cluster) int { return len(a.docs) - len(b.docs) })}
	}
	return chosen
}

// clusters joins documents by text and by group, transitively, and sorts the result by rank.
func clusters(docs []event.Document) []cluster {
	parent := make([]int, len(docs))
	root := func(i int) int {
		for parent[i] != i {
			parent[i] = parent[parent[i]]
			i = parent[i]
		}
		return i
	}
	join := func(seen map[string]int, key string, i int) {
		if other, ok := seen[key]; ok {
			a, b := root(i), root(other)
			if docs[a].Text < docs[b].Text {
				a, b = b, a
			}
			parent[a] = b // the root holds the least text
		}
		seen[key] = i
	}
	byText, byGroup := map[string]int{}, map[string]int{}
	for i, doc := range docs {
		parent[i] = i
		join(byText, doc.Text, i)
		if doc.Group != "" {
			join(byGroup, doc.Group, i)
		}
	}
	members := map[int][]int{}
	for i := range docs {
		members[root(i)] = append(members[root(i)], i)
	}
	all := make([]cluster, 0, len(members))
	for least, indices := range members {
		all = append(all, cluster{docs: indices, rank: sha256.Sum256([]byte(docs[least].Text))})
	}
	slices.SortFunc(all, func(a, b cluster) int { return bytes.Compare(a.rank[:], b.rank[:]) })
	return all
}
