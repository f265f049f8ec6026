package fusion

import (
	"slices"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
)

// truth is a document's gold events as the keys of all three levels.
type truth struct {
	keys     map[key]bool
	triggers []key // sorted
}

func newTruth(events []event.Event, schema event.Schema) truth {
	t := truth{keys: map[key]bool{}}
	for _, e := range events {
		typ := schema.Index(e.Type)
		if typ < 0 {
			continue
		}
		owner := key{typ: typ, trigger: e.TriggerSpan()}
		t.keys[key{typ: typ}], t.keys[owner] = true, true
		if e.Trigger != nil {
			t.triggers = append(t.triggers, owner)
		}
		for _, a := range e.Arguments {
			owner.filler = candidate.Filler{Role: slices.Index(schema.Types[typ].Roles, a.Role), Span: a.Span}
			t.keys[owner] = true
		}
	}
	slices.SortFunc(t.triggers, key.compare)
	return t
}

// labels says which rows are right. An argument also counts under a wrong trigger that has displaced
// its own, the next gold trigger on either side: AC credits it there, and would otherwise pay for
// every doubt about the trigger twice.
func (t truth) labels(rows, triggerRows []row) []bool {
	fused := make(map[key]float32, len(triggerRows))
	for _, r := range triggerRows {
		fused[r.key] = r.fused
	}
	labels := make([]bool, len(rows))
	for i, r := range rows {
		labels[i] = t.keys[r.key]
		owner := r.only(byType | byTrigger)
		if r.filler.Span.Empty() || t.keys[owner] {
			continue
		}
		at, _ := slices.BinarySearchFunc(t.triggers, owner, key.compare)
		for _, gold := range t.triggers[max(at-1, 0):min(at+1, len(t.triggers))] {
			if gold.typ == r.typ && fused[gold] < fused[owner] && t.keys[key{r.typ, gold.trigger, r.filler}] {
				labels[i] = true
			}
		}
	}
	return labels
}
