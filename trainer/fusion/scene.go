package fusion

import (
	"math/bits"
	"slices"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
)

// wordsBetween is how many are read from each end of the gap between trigger and argument.
const wordsBetween = 6

// scene is a text with the triggers and arguments that are taken to be in it: the gold in train, and
// the likely ones elsewhere.
type scene struct {
	text  layout
	roles [][]int
	// Both are sorted by span, and the fillers' roles count among those of all types.
	triggers []key
	fillers  []candidate.Filler

	anyTrigger     marks
	ofType, ofRole map[int]marks
}

func newScene(text layout, roles [][]int, keys []key) scene {
	s := scene{text: text, roles: roles, ofType: map[int]marks{}, ofRole: map[int]marks{}}
	for _, k := range keys {
		if k.filler.Span.Empty() {
			s.triggers = append(s.triggers, k)
		} else {
			s.fillers = append(s.fillers, candidate.Filler{Role: roles[k.typ][k.filler.Role], Span: k.filler.Span})
		}
	}
	slices.SortStableFunc(s.triggers, func(a, b key) int { return a.trigger.Compare(b.trigger) })
	slices.SortFunc(s.fillers, candidate.Filler.Compare)
	s.fillers = slices.Compact(s.fillers)
	mark := func(by map[int]marks, label, at int) {
		m := by[label]
		m.add(at, 1)
		by[label] = m
	}
	for _, k := range s.triggers {
		s.anyTrigger.add(k.trigger.Start, 1)
		mark(s.ofType, k.typ, k.trigger.Start)
	}
	for _, f := range s.fillers {
		mark(s.ofRole, f.Role, f.Span.Start)
	}
	return s
}

// features appends those of an argument under a trigger.
func (s scene) features(to []uint32, k key) []uint32 {
	trigger, span, role := k.trigger, k.filler.Span, s.roles[k.typ][k.filler.Role]
	side, gap := k.side(), trigger.Gap(span)
	between := func(m marks, most int) int { return min(most, int(m.between(trigger, span))) }
	// beyond says whether there is a mark on the far side of one span that is nearer to it than the other span.
	beyond := func(m marks, from event.Span, direction int) int {
		far := event.Span{Start: from.End + gap + 1, End: from.End + gap + 1}
		if direction < 0 {
			far = event.Span{Start: from.Start - gap - from.Len(), End: from.Start - gap - from.Len()}
		}
		return min(1, int(m.between(from, far)))
	}
	sentences, clauses := between(s.text.sentenceEnds, 2), between(s.text.clauseEnds, 4)
	own, others, fillers := between(s.ofType[k.typ], 2), between(s.anyTrigger, 3), between(s.ofRole[role], 2)
	rivalTrigger, rivalFiller := beyond(s.ofType[k.typ], span, side), beyond(s.ofRole[role], trigger, -side)
	word := func(at, direction int) int {
		hash, _ := s.text.word(at, direction)
		return hash
	}
	words := s.text.hash(trigger)
	for name, value := range [...][4]int{
		{}, {bits.Len(uint(gap))}, {sentences}, {clauses}, {own}, {others}, {fillers}, {rivalTrigger, own}, {rivalFiller, fillers},
		{sentences, min(clauses, 2), min(others, 2), fillers}, {beyond(s.anyTrigger, span, side), min(clauses, 1), min(others, 1)},
		{words}, {words, min(clauses, 1), min(others, 1)},
		{word(span.Start, -1)}, {word(span.End, 1)}, {word(trigger.Start, -1)}, {word(trigger.End, 1)},
	} {
		to = append(to,
			feature(name, side, role, value[0], value[1], value[2], value[3]),
			feature(name, side, role, value[0], value[1], value[2], value[3], k.typ))
	}
	const inGap = -1
	left, right := min(trigger.End, span.End), max(trigger.Start, span.Start)
	for i := 0; i < 2*wordsBetween && left < right; i++ {
		var hash int
		if i%2 == 0 {
			hash, left = s.text.word(left, 1)
		} else {
			hash, right = s.text.word(right, -1)
		}
		to = append(to, feature(inGap, side, hash), feature(inGap, side, hash, role))
	}
	return to
}
