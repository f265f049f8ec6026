package candidate

import (
	"cmp"
	"slices"

	"eventsmith.dev/eventsmith/trainer/event"
)

// attach gives the arguments that reach the threshold, sorted, with a tagger's given to their events.
// One that no event can take goes to the nearest of the spare triggers.
func (s Set) attach(schema event.Schema, triggers, spare []Trigger, threshold float32) []Argument {
	var arguments []Argument
	moved := false
	for _, a := range s.Arguments {
		if a.P < threshold {
			continue
		}
		if !a.Core.Empty() {
			trigger, found := a.Nearest(triggers)
			if !found && !schema.Types[a.Type].Triggerless {
				if trigger, found = a.Nearest(spare); !found {
					continue
				}
			}
			a.Trigger, a.Core, moved = trigger.Span, event.Span{}, true
		}
		arguments = append(arguments, a)
	}
	if !moved {
		return arguments
	}
	return distinct(arguments, func(a Argument) (float32, bool) { return a.P, true }, compareArguments)
}

// Owners gives the triggers that a tagger's argument may belong to: those of its type that start in
// its core. triggers must be sorted as Clean sorts them.
func (a Argument) Owners(triggers []Trigger) []Trigger {
	return run(triggersOf(triggers, a.Type), func(t Trigger) int {
		switch {
		case t.Span.Start < a.Core.Start:
			return -1
		case t.Span.Start >= a.Core.End:
			return 1
		}
		return 0
	})
}

// Nearest picks the closest of the argument's Owners, and of two as close the more probable. A
// trigger with the argument's own span comes last, since it is far more often the nested event.
func (a Argument) Nearest(triggers []Trigger) (nearest Trigger, found bool) {
	owners := a.Owners(triggers)
	if len(owners) == 0 {
		return Trigger{}, false
	}
	return slices.MinFunc(owners, func(x, y Trigger) int {
		switch a.Span {
		case x.Span:
			return 1
		case y.Span:
			return -1
		}
		return cmp.Or(x.Span.Gap(a.Span)-y.Span.Gap(a.Span), cmp.Compare(y.P, x.P))
	}), true
}
