package wordpiece

// node is a prefix of one or more vocabulary entries.
type node uint32

// The trie has two roots, so that "##" is never matched character by character.
const (
	firstPieces node = iota
	laterPieces
)

const noID = -1

type edge struct {
	from node
	r    rune
}

// trie finds the longest vocabulary entry at the start of a word in one pass over it.
type trie struct {
	edges map[edge]node
	ids   []int64 // by node; noID where no entry ends
}

func newTrie(entries int) trie {
	return trie{edges: make(map[edge]node, 2*entries), ids: []int64{firstPieces: noID, laterPieces: noID}}
}

// add enters a piece. Of two equal pieces the later wins, as in Hugging Face's readers.
func (t *trie) add(at node, piece string, id int64) {
	for _, r := range piece {
		next, found := t.edges[edge{at, r}]
		if !found {
			next = node(len(t.ids))
			t.edges[edge{at, r}] = next
			t.ids = append(t.ids, noID)
		}
		at = next
	}
	t.ids[at] = id
}

// longest gives the longest entry that chars start with; length is 0 if there is none.
func (t *trie) longest(at node, chars []char) (id int64, length int) {
	for i, c := range chars {
		next, found := t.edges[edge{at, c.r}]
		if !found {
			break
		}
		if at = next; t.ids[at] != noID {
			id, length = t.ids[at], i+1
		}
	}
	return id, length
}
