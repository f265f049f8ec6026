package fusion

import (
	"iter"
	"slices"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/settings"
)

// document is one text on its way down the levels.
type document struct {
	*Model
	text layout
	sets []candidate.Set // by member, clean
	// rows holds the candidates of the levels decided so far, with their fused probabilities.
	rows [depth][]row
	// typeP is the fused probability of each type, or 0 where no member proposes it or it could yield no
	// event. Without the hierarchy every type is open, and has 1.
	typeP []float32
}

func (m *Model) newDocument(text string, sets [][]candidate.Set, index int) *document {
	d := &document{Model: m, text: newLayout(text), typeP: make([]float32, len(m.Schema.Types))}
	if m.Without == Hierarchy {
		d.typeP = slices.Repeat([]float32{1}, len(d.typeP))
	}
	for _, member := range sets {
		d.sets = append(d.sets, member[index].Clean(m.Schema, len(d.text.runes)))
	}
	return d
}

// extractors yields the members that find spans, with their positions.
func (m *Model) extractors() iter.Seq2[int, Member] {
	return func(yield func(int, Member) bool) {
		for i, member := range m.Members {
			if member.Task != settings.Classifier && !yield(i, member) {
				return
			}
		}
	}
}

// settle records a level's fused probabilities.
func (d *document) settle(at int, rows []row, p []float32) {
	d.rows[at] = rows
	for i := range rows {
		rows[i].fused = p[i]
		if at == types && d.canYield(rows[i].typ) {
			d.typeP[rows[i].typ] = p[i]
		}
	}
}

// canYield is false for a type that always has a trigger if no member proposes one: its event would hold
// only the type, unlike any in train. A fusion of classifiers alone is asked for no more than that.
func (d *document) canYield(typ int) bool {
	findsSpans := false
	for i := range d.extractors() {
		if slices.ContainsFunc(d.sets[i].Triggers, func(c candidate.Trigger) bool { return c.Type == typ }) {
			return true
		}
		findsSpans = true
	}
	return !findsSpans || d.Schema.Types[typ].Triggerless
}

// holds reports whether the top level found the type in the document.
func (d *document) holds(typ int) bool {
	return d.typeP[typ] > 0 && d.typeP[typ] >= d.levels[types].Threshold
}

// keptTriggers gives the triggers of the types found that reach the threshold. A type that cannot do
// without a trigger also keeps its best one.
func (d *document) keptTriggers(threshold float32) []candidate.Trigger {
	rows := d.rows[triggers]
	best := map[int]int{}
	for i, r := range rows {
		if at, seen := best[r.typ]; !seen || r.fused > rows[at].fused {
			best[r.typ] = i
		}
	}
	var kept []candidate.Trigger
	for i, r := range rows {
		switch {
		case !d.holds(r.typ):
		case best[r.typ] == i && !d.Schema.Types[r.typ].Triggerless && d.Without != Hierarchy:
			kept = append(kept, candidate.Trigger{Type: r.typ, Span: r.trigger, P: r.fused, Needed: true})
		case r.fused >= threshold:
			kept = append(kept, candidate.Trigger{Type: r.typ, Span: r.trigger, P: r.fused})
		}
	}
	return kept
}

// fusedSet gives the levels decided so far as candidates.
func (d *document) fusedSet() candidate.Set {
	kept := d.keptTriggers(leastTrigger)
	set := candidate.Set{Triggers: kept}
	for typ, p := range d.typeP {
		if d.holds(typ) && d.Without != Hierarchy {
			set.Types = append(set.Types, candidate.Type{Type: typ, P: p})
		}
	}
	for _, r := range d.rows[arguments] {
		if r.fused >= candidate.Floor {
			set.Arguments = append(set.Arguments, candidate.Argument{Type: r.typ, Trigger: r.trigger, Filler: r.filler, P: r.fused})
		}
	}
	set.Attributes = d.attributes(set)
	// Only a joint member says which arguments go together, so there is nothing to weigh its links against.
	for _, member := range d.sets {
		for _, trigger := range kept {
			set.Links = append(set.Links, member.LinksOf(trigger.Type, trigger.Span)...)
		}
	}
	return set
}
