package corpus

import (
	"fmt"
	"maps"
	"slices"

	"eventsmith.dev/eventsmith/trainer/event"
)

// eventKey identifies an event across annotations. nth tells apart those of one type and trigger.
type eventKey struct {
	eventType string
	trigger   event.Mention
	nth       int
}

// claim is one thing that an annotation says: that there is an event, or that it has an argument or
// an attribute.
type claim struct {
	of              eventKey
	role, attribute string
	// value is the argument, or in its Text the attribute's value.
	value event.Mention
	child eventKey
}

func (c claim) isEvent() bool { return c == claim{of: c.of} }

func (c claim) String() string {
	name := fmt.Sprintf("the event %q", c.of.eventType)
	if !c.of.trigger.Empty() {
		name += fmt.Sprintf(" on %.60q", c.of.trigger.Text)
	}
	if c.isEvent() {
		return name
	}
	return fmt.Sprintf("%q = %.60q of %s", c.role+c.attribute, c.value.Text, name)
}

// topics gives what the claim has in common with its rivals: the label or the place.
func (c claim) topics() [2]claim {
	switch {
	case c.attribute != "":
		return [2]claim{{of: c.of, attribute: c.attribute}, c}
	case c.role != "":
		return [2]claim{{of: c.of, role: c.role}, {of: c.of, value: c.value}}
	}
	return [2]claim{{of: eventKey{eventType: c.of.eventType}}, {of: eventKey{trigger: c.of.trigger}}}
}

func claimsOf(events []event.Event) []claim {
	// Events of one type and trigger are numbered by their arguments, whatever order they were made in.
	order := make([]int, len(events))
	sorted := make([][]event.Argument, len(events))
	for i, e := range events {
		order[i], sorted[i] = i, slices.SortedFunc(slices.Values(e.Arguments), inTextOrder)
	}
	slices.SortStableFunc(order, func(a, b int) int { return slices.CompareFunc(sorted[a], sorted[b], inTextOrder) })
	keys, seen := map[string]eventKey{}, map[eventKey]int{}
	for _, i := range order {
		key := eventKey{eventType: events[i].Type}
		if trigger := events[i].Trigger; trigger != nil {
			key.trigger = *trigger
		}
		seen[key]++
		key.nth = seen[key]
		keys[events[i].ID] = key
	}
	var claims []claim
	for _, e := range events {
		key := keys[e.ID]
		claims = append(claims, claim{of: key})
		for _, a := range e.Arguments {
			claims = append(claims, claim{of: key, role: a.Role, value: a.Mention, child: keys[a.Event]})
		}
		for _, name := range slices.Sorted(maps.Keys(e.Attributes)) {
			claims = append(claims, claim{of: key, attribute: name, value: event.Mention{Text: e.Attributes[name]}})
		}
	}
	return claims
}

// ballot counts for each claim the annotations that make it, which must vote one after another.
type ballot map[claim]struct{ votes, lastVoter int }

func (b ballot) cast(c claim, voter int) int {
	entry := b[c]
	if entry.votes == 0 || entry.lastVoter != voter {
		entry.votes, entry.lastVoter = entry.votes+1, voter
		b[c] = entry
	}
	return entry.votes
}

// vote keeps each claim that more than half of the annotations make, and counts the others. There is
// no majority, and disputed says on what, if a claim ties, or if most annotations make rival claims
// that all lose: dropping those would teach that nothing is there.
func vote(annotations [][]event.Event) (events []event.Event, outvoted int, disputed string) {
	voters := len(annotations)
	claims := make([][]claim, voters)
	votes, losers := ballot{}, ballot{}
	var distinct []claim
	for voter, annotation := range annotations {
		claims[voter] = claimsOf(annotation)
		for _, c := range claims[voter] {
			if votes[c].votes == 0 {
				distinct = append(distinct, c)
			}
			votes.cast(c, voter)
		}
	}
	wins := func(c claim) bool { return 2*votes[c].votes > voters }
	for voter := range claims {
		for _, c := range claims[voter] {
			if wins(c) {
				continue
			}
			topics := c.topics()
			if 2*votes[c].votes == voters || 2*max(losers.cast(topics[0], voter), losers.cast(topics[1], voter)) > voters {
				return nil, 0, c.String()
			}
		}
	}
	events = []event.Event{}
	position := map[eventKey]int{}
	for _, c := range distinct {
		if !wins(c) {
			outvoted++
		} else if c.isEvent() {
			position[c.of] = len(events)
			e := event.Event{ID: event.IDAt(len(events)), Type: c.of.eventType, Arguments: []event.Argument{}}
			if !c.of.trigger.Empty() {
				e.Trigger = new(c.of.trigger)
			}
			events = append(events, e)
		}
	}
	for _, c := range distinct {
		if !wins(c) || c.isEvent() {
			continue
		}
		e := &events[position[c.of]]
		if c.role == "" {
			setAttribute(e, c.attribute, c.value.Text)
			continue
		}
		argument := event.Argument{Role: c.role, Mention: c.value}
		if child, nested := position[c.child]; nested {
			argument.Event = event.IDAt(child)
		}
		e.Arguments = append(e.Arguments, argument)
	}
	return events, outvoted, ""
}
