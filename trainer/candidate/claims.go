package candidate

import (
	"slices"

	"eventsmith.dev/eventsmith/trainer/event"
)

// Claim is an event that a model considers possible, with every argument that it may have. Links have
// not split it yet.
type Claim struct {
	Type int
	// Trigger is the zero span for an event without one.
	Trigger event.Span
	P       float32
	// Passes says that the thresholds keep the event.
	Passes    bool
	Arguments []Argument
}

// Claims gives all that a clean set could yield, whatever its probability. The thresholds only say
// whose a tagger's argument is: a trigger below them gets one that no other event can take. So to
// keep more claims never changes those that pass.
func (s Set) Claims(schema event.Schema, t Thresholds) []Claim {
	passing := s.passing(t.Trigger)
	arguments := s.attach(schema, passing, s.Triggers, 0)
	claims := make([]Claim, 0, len(s.Triggers))
	for _, c := range s.Triggers {
		claims = append(claims, Claim{c.Type, c.Span, c.P, c.passes(t.Trigger), argumentsOf(arguments, c.Type, c.Span)})
	}
	for typ := range schema.Types {
		own := argumentsOf(arguments, typ, event.Span{})
		p, proposed := s.typeP(typ)
		bare := proposed && len(triggersOf(passing, typ)) == 0
		if len(own) == 0 && !bare {
			continue
		}
		passes := bare && p >= t.Type || slices.ContainsFunc(own, func(a Argument) bool { return a.P >= t.Argument })
		claims = append(claims, Claim{Type: typ, P: highest(p, own), Passes: passes, Arguments: own})
	}
	return claims
}

// Keep adds a claim to the set, with the arguments that it holds.
func (s *Set) Keep(c Claim) {
	if c.Trigger.Empty() {
		s.Types = append(s.Types, Type{Type: c.Type, P: c.P})
	} else {
		s.Triggers = append(s.Triggers, Trigger{Type: c.Type, Span: c.Trigger, P: c.P})
	}
	s.Arguments = append(s.Arguments, c.Arguments...)
}
