package fusion

import (
	"cmp"
	"slices"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
)

// key names a candidate at any level. The fields of the levels below it are zero.
type key struct {
	typ     int
	trigger event.Span
	filler  candidate.Filler
}

func (k key) compare(other key) int {
	return cmp.Or(k.typ-other.typ, k.trigger.Compare(other.trigger), k.filler.Compare(other.filler))
}

// span is the candidate's own: an argument's filler, or else the trigger.
func (k key) span() event.Span { return cmp.Or(k.filler.Span, k.trigger) }

// side is -1 for a filler before its trigger, 1 for one after it, and 0 if they overlap.
func (k key) side() int {
	if k.trigger.Overlaps(k.filler.Span) {
		return 0
	}
	return k.filler.Span.Compare(k.trigger)
}

// fields is a choice among a key's fields.
type fields uint8

const (
	byType fields = 1 << iota
	byTrigger
	byRole
	bySpan // the filler's
)

// only zeroes the other fields.
func (k key) only(f fields) key {
	var part key
	if f&byType != 0 {
		part.typ = k.typ
	}
	if f&byTrigger != 0 {
		part.trigger = k.trigger
	}
	if f&byRole != 0 {
		part.filler.Role = k.filler.Role
	}
	if f&bySpan != 0 {
		part.filler.Span = k.filler.Span
	}
	return part
}

// row is one candidate with what the members say of it.
type row struct {
	key
	// votes holds each member's probability, and hints a second opinion that each level defines.
	votes, hints []float32
	// strength is the mean by which rows compete with each other.
	strength float32
	fused    float32
}

// ballot gathers the members' candidates into rows.
type ballot struct {
	members int
	index   map[key]int
	rows    []row
}

func (d *document) newBallot() *ballot { return &ballot{members: len(d.Members), index: map[key]int{}} }

// row finds the candidate's row or adds it. The pointer holds until the next call.
func (b *ballot) row(k key) *row {
	at, found := b.index[k]
	if !found {
		at, b.index[k] = len(b.rows), len(b.rows)
		both := make([]float32, 2*b.members)
		b.rows = append(b.rows, row{key: k, votes: both[:b.members], hints: both[b.members:]})
	}
	return &b.rows[at]
}

// sorted closes the ballot.
func (b *ballot) sorted() []row {
	slices.SortFunc(b.rows, func(x, y row) int { return x.compare(y.key) })
	return b.rows
}

// tiny keeps a ratio of probabilities finite.
const tiny = 1e-6

func raise(p *float32, to float32) { *p = max(*p, to) }

// meanOfExtractors averages what the members that find spans say.
func (m *Model) meanOfExtractors(p func(member int) float32) float32 {
	var sum, n float32
	for i := range m.extractors() {
		sum, n = sum+p(i), n+1
	}
	return sum / max(n, 1)
}
