package fusion

import (
	"cmp"
	"sort"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/settings"
)

// triggerTable has a row for each (type, span) that a member proposes as a trigger. A member's hint
// is the number of arguments that it expects there.
func (d *document) triggerTable() *table {
	b := d.newBallot()
	var all candidate.Set
	for i := range d.extractors() {
		for _, c := range d.sets[i].Triggers {
			b.row(key{typ: c.Type, trigger: c.Span}).votes[i] = c.P
		}
		all.Triggers = append(all.Triggers, d.sets[i].Triggers...)
	}
	all = all.Clean(d.Schema, len(d.text.runes))
	for i := range d.extractors() {
		d.expectArguments(b, i, all.Triggers)
	}

	t := &table{rows: b.sorted()}
	// Triggers compete within a sentence, so that a fusion fitted on sentences holds on a long text.
	type place struct{ typ, sentence int }
	placeOf := func(r *row) place { return place{r.typ, d.text.sentence(r.trigger.Start)} }
	expected, bestHere := map[place]float32{}, map[place]float32{}
	best := make([]float32, len(d.Schema.Types))
	for i := range t.rows {
		r := &t.rows[i]
		r.strength = d.meanOfExtractors(func(member int) float32 { return r.votes[member] })
		expected[placeOf(r)] += r.strength
		bestHere[placeOf(r)] = max(bestHere[placeOf(r)], r.strength)
		raise(&best[r.typ], r.strength)
	}
	// The document's type speaks for a sentence as far as the evidence for it lies there.
	typeHere := func(r *row) float32 { return d.typeP[r.typ] * bestHere[placeOf(r)] / max(best[r.typ], tiny) }
	for i, member := range d.Members {
		if member.Task == settings.Classifier {
			t.add(member.Name+": type in window", support, func(r *row) float32 { return typeAt(d.sets[i].Types, r.key) })
			continue
		}
		t.add(member.Name, vote, func(r *row) float32 { return r.votes[i] })
		t.add(member.Name+": expected arguments", number, func(r *row) float32 { return r.hints[i] })
	}
	t.addAgreement(d.Members, func(m Member, _ *row) float32 { return m.Thresholds.Trigger })
	if d.Without != Hierarchy {
		t.add("fused type", support, typeHere)
		// If the type is there, one of its triggers must be right.
		t.add("share of the fused type", support, func(r *row) float32 {
			return typeHere(r) * r.strength / max(expected[placeOf(r)], tiny)
		})
	}
	t.add("type", category, typeLabel)
	d.addLexicon(t)
	t.addShape(d.text)
	t.addValues("lead over the type's other triggers", number, lead(t.rows, placeOf, byTrigger))
	t.addValues("lead over other types on the span", number, lead(t.rows, sharing(byTrigger), byType))
	t.addValues("lead over overlapping spans", number, leadOverOverlaps(t.rows, byType))
	t.addValues("lead over overlapping spans of any type", number, leadOverOverlaps(t.rows, 0))
	start := func(r *row) int { return r.trigger.Start }
	t.add("expected other triggers", number, func(r *row) float32 { return expected[placeOf(r)] - r.strength })
	t.addValues("earlier triggers", number, ahead(t.rows, placeOf, start, strength))
	t.addValues("earlier triggers with the same words", number, ahead(t.rows, worded(d.text, placeOf), start, strength))
	return t
}

// expectArguments adds up a member's arguments in the hints of the triggers that may own them.
func (d *document) expectArguments(b *ballot, member int, all []candidate.Trigger) {
	inCore := map[candidate.Argument]float32{}
	var cores []candidate.Argument // in a fixed order, since sums depend on it
	for _, c := range d.sets[member].Arguments {
		if c.Core.Empty() {
			if at, found := b.index[key{typ: c.Type, trigger: c.Trigger}]; found {
				b.rows[at].hints[member] += c.P
			}
			continue
		}
		core := candidate.Argument{Type: c.Type, Core: c.Core}
		if _, seen := inCore[core]; !seen {
			cores = append(cores, core)
		}
		inCore[core] += c.P
	}
	for _, core := range cores {
		for _, owner := range core.Owners(all) {
			b.row(key{typ: owner.Type, trigger: owner.Span}).hints[member] += inCore[core]
		}
	}
}

// typeAt is a classifier's probability for the trigger's type in the window where the trigger starts.
func typeAt(sorted []candidate.Type, k key) float32 {
	after := sort.Search(len(sorted), func(i int) bool {
		return cmp.Or(sorted[i].Type-k.typ, sorted[i].Core.Start-k.trigger.Start) > 0
	})
	if after == 0 || sorted[after-1].Type != k.typ || sorted[after-1].Core.End <= k.trigger.Start {
		return 0
	}
	return sorted[after-1].P
}
