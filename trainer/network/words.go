package network

import (
	"cmp"
	"maps"
	"slices"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/window"
)

// Label is a type's trigger or one of its roles, by their positions in the schema.
type Label struct {
	Type int `json:"type"`
	// Role is -1 for the trigger.
	Role int `json:"role"`
}

const triggerRole = -1

// slips is the share of a label's gold spans that may cut a word by accident, as where a text lacks a space.
const slips = 0.02

// Prime shows the network its training data, before its parameters are drawn.
func (n *Network) Prime(train []window.Window) {
	n.Model.Prime(train)
	all, cutting := map[Label]float64{}, map[Label]float64{}
	for _, w := range train {
		count := func(l Label, tokens event.Span) {
			if tokens.Empty() {
				return
			}
			if all[l]++; n.words(w, tokens) != tokens {
				cutting[l]++
			}
		}
		for _, e := range w.Events {
			count(Label{e.Type, triggerRole}, e.Trigger)
			for _, a := range e.Arguments {
				count(Label{e.Type, a.Role}, a.Span)
			}
		}
	}
	maps.DeleteFunc(cutting, func(l Label, count float64) bool { return count <= slips*all[l] })
	n.InsideWords = slices.SortedFunc(maps.Keys(cutting), func(a, b Label) int { return cmp.Or(a.Type-b.Type, a.Role-b.Role) })
}

// words widens a span of tokens to the words that it touches, as far as the window has them.
func (n *Network) words(w window.Window, tokens event.Span) event.Span {
	for tokens.Start > 0 && n.Cutter.Tokenizer.Continues(w.IDs[tokens.Start]) {
		tokens.Start--
	}
	for tokens.End < len(w.IDs) && n.Cutter.Tokenizer.Continues(w.IDs[tokens.End]) {
		tokens.End++
	}
	return tokens
}

// widen makes a window's candidates cover whole words, but for the labels of InsideWords. A span that
// stops inside a word is nearly always the right word, badly cut, so this gains more than dropping it.
func (n *Network) widen(w window.Window, set *candidate.Set) {
	if !slices.ContainsFunc(w.IDs, n.Cutter.Tokenizer.Continues) {
		return
	}
	whole := func(chars event.Span) event.Span { return w.Chars(n.words(w, w.Tokens(chars))) }
	mend := func(typ, role int, chars *event.Span) {
		if !chars.Empty() && !slices.Contains(n.InsideWords, Label{typ, role}) {
			*chars = whole(*chars)
		}
	}
	for i := range set.Triggers {
		t := &set.Triggers[i]
		mend(t.Type, triggerRole, &t.Span)
	}
	for i := range set.Arguments {
		a := &set.Arguments[i]
		mend(a.Type, triggerRole, &a.Trigger)
		mend(a.Type, a.Role, &a.Span)
	}
	for i := range set.Links {
		l := &set.Links[i]
		mend(l.Type, triggerRole, &l.Trigger)
		mend(l.Type, l.A.Role, &l.A.Span)
		mend(l.Type, l.B.Role, &l.B.Span)
	}
	for i := range set.Attributes {
		a := &set.Attributes[i]
		mend(a.Type, triggerRole, &a.Trigger)
		// These know no role, so both spans get them.
		if widened := *a; !a.Argument.Empty() {
			if widened.Argument = whole(a.Argument); widened.Argument != a.Argument {
				set.Attributes = append(set.Attributes, widened)
			}
		}
	}
}
