package fusion

import (
	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
)

// attributes gives each fused trigger and argument the mean of the members that have an opinion on it.
// Few events on dev have an attribute: too few to fit trees to.
func (d *document) attributes(fused candidate.Set) (all []candidate.Attributes) {
	if len(d.Schema.Attributes) == 0 {
		return nil
	}
	opinions := make([][][]float32, len(d.sets))
	add := func(typ int, trigger, argument event.Span) {
		for i, member := range d.sets {
			opinions[i] = member.AttributesOf(typ, trigger, argument)
		}
		if p := candidate.MeanAttributes(opinions); p != nil {
			all = append(all, candidate.Attributes{Type: typ, Trigger: trigger, Argument: argument, P: p})
		}
	}
	for _, t := range fused.Triggers {
		add(t.Type, t.Span, event.Span{})
	}
	for _, a := range fused.Arguments {
		add(a.Type, a.Trigger, a.Span)
	}
	return all
}
