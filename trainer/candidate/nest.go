package candidate

import (
	"cmp"
	"slices"

	"eventsmith.dev/eventsmith/trainer/event"
)

// nest points each argument in an event role at the most confident other event that its span
// triggers. The walk is depth first and never points at an event it is still inside, so no cycle forms.
func nest(events []event.Event, schema event.Schema) {
	eventRoles := map[string][]string{}
	for _, t := range schema.Types {
		if len(t.EventRoles) > 0 {
			eventRoles[t.Name] = t.EventRoles
		}
	}
	if len(eventRoles) == 0 {
		return
	}
	triggered := map[event.Span][]*event.Event{}
	for i, e := range events {
		if e.Trigger != nil {
			triggered[e.Trigger.Span] = append(triggered[e.Trigger.Span], &events[i])
		}
	}
	for _, rivals := range triggered {
		slices.SortStableFunc(rivals, func(a, b *event.Event) int { return cmp.Compare(b.Confidence, a.Confidence) })
	}

	inside := map[*event.Event]bool{} // an entry exists once the walk has reached the event
	var visit func(outer *event.Event)
	visit = func(outer *event.Event) {
		if _, reached := inside[outer]; reached {
			return
		}
		inside[outer] = true
		for i, a := range outer.Arguments {
			if !slices.Contains(eventRoles[outer.Type], a.Role) {
				continue
			}
			for _, inner := range triggered[a.Span] {
				sibling := inner.Type == outer.Type && a.Span == outer.TriggerSpan()
				if !inside[inner] && !sibling {
					outer.Arguments[i].Event = inner.ID
					visit(inner)
					break
				}
			}
		}
		inside[outer] = false
	}
	for i := range events {
		visit(&events[i])
	}
}
