package flat

import (
	"cmp"
	"slices"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/crf"
	"eventsmith.dev/eventsmith/trainer/window"
)

// disjoint keeps the spans of the best path, and fills its gaps with the likeliest others, so that a
// threshold can trade precision for recall as it can for every other model.
func disjoint(spans []crf.Span, length int) []crf.Span {
	rank := func(s crf.Span) float32 {
		if s.Best {
			return 1 + s.P
		}
		return s.P
	}
	slices.SortStableFunc(spans, func(a, b crf.Span) int { return cmp.Compare(rank(b), rank(a)) })
	taken := make([]bool, length)
	var kept []crf.Span
	for _, s := range spans {
		tokens := taken[s.Span.Start:s.Span.End]
		if s.P < candidate.Floor || slices.Contains(tokens, true) {
			continue
		}
		for i := range tokens {
			tokens[i] = true
		}
		kept = append(kept, s)
	}
	return kept
}

// candidates gives the spans that can belong to an event of the window's core.
func (l labels) candidates(w window.Window, spans []crf.Span) (set candidate.Set) {
	var triggers []crf.Span
	for _, s := range spans {
		if label := l.all[s.Label]; label.trigger && w.InCore(s.Span.Start) {
			triggers = append(triggers, s)
			set.Triggers = append(set.Triggers, candidate.Trigger{Type: label.typ, Span: w.Chars(s.Span), P: s.P})
		}
	}
	for _, s := range spans {
		label := l.all[s.Label]
		if label.typ == anyType {
			label.typ = l.nearestType(s, triggers)
		}
		if label.trigger || label.typ == anyType || !l.schema.Types[label.typ].Triggered && !w.InCore(s.Span.Start) {
			continue
		}
		filler := candidate.Filler{Role: slices.Index(l.schema.Types[label.typ].Roles, label.role), Span: w.Chars(s.Span)}
		set.Arguments = append(set.Arguments, candidate.Argument{Type: label.typ, Filler: filler, Core: w.Chars(w.Core), P: s.P})
	}
	return set
}

// nearestType is that of the nearest trigger on the best path whose type has the argument's role. With
// none, it is that of the likeliest such trigger off the path, or else anyType.
func (l labels) nearestType(argument crf.Span, triggers []crf.Span) int {
	typ, nearest := anyType, crf.Span{}
	for _, t := range triggers { // those of the best path come first
		own := l.all[t.Label].typ
		if !slices.Contains(l.schema.Types[own].Roles, l.all[argument.Label].role) {
			continue
		}
		if typ == anyType || t.Best && t.Span.Gap(argument.Span) < nearest.Span.Gap(argument.Span) {
			typ, nearest = own, t
		}
	}
	return typ
}
