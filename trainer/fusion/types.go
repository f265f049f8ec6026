package fusion

import (
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/settings"
)

// typeTable has a row for each type that a member proposes anywhere in the document. A member's vote
// is its best evidence of an event of that type, and its hint is its best argument.
func (d *document) typeTable() *table {
	b := d.newBallot()
	expected := make([]float32, len(d.Schema.Types)) // triggers, summed over members
	bestOn := map[event.Span]float32{}               // over types and members
	for i, set := range d.sets {
		for _, c := range set.Types {
			raise(&b.row(key{typ: c.Type}).votes[i], c.P)
		}
		for _, c := range set.Triggers {
			raise(&b.row(key{typ: c.Type}).votes[i], c.P)
			expected[c.Type] += c.P
			bestOn[c.Span] = max(bestOn[c.Span], c.P)
		}
		for _, c := range set.Arguments {
			r := b.row(key{typ: c.Type})
			raise(&r.hints[i], c.P)
			// A tagger has no other way to propose an event without a trigger.
			if !c.Core.Empty() && d.Schema.Types[c.Type].Triggerless {
				raise(&r.votes[i], c.P)
			}
		}
	}
	claim := make([]float32, len(d.Schema.Types))
	for _, set := range d.sets {
		for _, c := range set.Triggers {
			raise(&claim[c.Type], c.P*c.P/max(bestOn[c.Span], tiny))
		}
	}

	t := &table{rows: b.sorted()}
	var total float32
	for i := range t.rows {
		r := &t.rows[i]
		for _, p := range r.votes {
			r.strength += p / float32(len(r.votes))
		}
		total += r.strength
	}
	for i, member := range d.Members {
		t.add(member.Name, vote, func(r *row) float32 { return r.votes[i] })
	}
	for i, member := range d.extractors() {
		t.add(member.Name+": best argument", support, func(r *row) float32 { return r.hints[i] })
	}
	t.addAgreement(d.Members, func(m Member, r *row) float32 {
		switch {
		case m.Task != settings.Classifier && d.Schema.Types[r.typ].Triggered:
			return m.Thresholds.Trigger
		case m.Task == settings.Tagger:
			return m.Thresholds.Argument
		default:
			return m.Thresholds.Type
		}
	})
	t.add("type", category, typeLabel)
	t.add("expected triggers", number, func(r *row) float32 { return expected[r.typ] })
	t.add("best trigger, less its rival types", number, func(r *row) float32 { return claim[r.typ] })
	t.addValues("lead over other types", number, lead(t.rows, sharing(0), byType))
	t.add("expected other types", number, func(r *row) float32 { return total - r.strength })
	t.add("text length", number, func(*row) float32 { return float32(len(d.text.runes)) })
	return t
}
