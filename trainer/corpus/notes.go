package corpus

import "eventsmith.dev/eventsmith/trainer/event"

// tally collects notes.
type tally struct {
	notes []Note
	index map[string]int
}

// count adds a case, and asks where it is only if it is the first of its kind.
func (t *tally) count(what string, where func() string) {
	i, ok := t.index[what]
	if !ok {
		if t.index == nil {
			t.index = map[string]int{}
		}
		i = len(t.notes)
		t.index[what] = i
		t.notes = append(t.notes, Note{What: what, First: where()})
	}
	t.notes[i].Count++
}

func (t *tally) countIn(doc event.Document, what string) {
	t.count(what, func() string { return doc.ID })
}

// Notes gives the notes in the order of their first cases.
func (t *tally) Notes() []Note { return append([]Note{}, t.notes...) }
