package analysis

import (
	"cmp"
	"slices"

	"eventsmith.dev/eventsmith/trainer/event"
)

// Kind is what became of a gold item or a predicted one.
type Kind uint8

// The kinds. Missed has only a gold item and Spurious only a predicted one; the others have both.
const (
	Right Kind = iota
	Missed
	Spurious
	Boundary
	WrongType
	WrongRole
	WrongTrigger
)

// Mistakes lists the kinds other than Right.
var Mistakes = []Kind{Missed, Spurious, Boundary, WrongType, WrongRole, WrongTrigger}

func (k Kind) String() string {
	return [...]string{"right", "missed", "spurious", "boundary", "wrong type", "wrong role", "wrong trigger"}[k]
}

// Label is an event type or, if Role is set, a role in that type.
type Label struct {
	Type string `json:"type"`
	Role string `json:"role,omitempty"`
}

func (l Label) compare(other Label) int {
	return cmp.Or(cmp.Compare(l.Type, other.Type), cmp.Compare(l.Role, other.Role))
}

// Item is one thing that the scorer counts: an argument as in AC+ or, without a Role, a trigger as in
// TC. An event without a trigger is its type alone, as in ETI, and has empty spans.
type Item struct {
	Label
	Trigger, Span event.Span
}

// EventItem gives the item of the event itself.
func EventItem(e event.Event) Item {
	return Item{Type: e.Type, Trigger: e.TriggerSpan(), Span: e.TriggerSpan()}
}

// ArgumentItem gives the item of one of an event's arguments.
func ArgumentItem(e event.Event, a event.Argument) Item {
	return Item{Type: e.Type, Role: a.Role, Trigger: e.TriggerSpan(), Span: a.Span}
}

func (i Item) compare(other Item) int {
	return cmp.Or(i.Span.Compare(other.Span), i.Trigger.Compare(other.Trigger), i.Label.compare(other.Label))
}

// Verdict pairs a gold item with the prediction that stands for it. The side that Kind lacks is zero.
type Verdict struct {
	Kind            Kind
	Gold, Predicted Item
}

// Item gives the gold item, or the predicted one where there is none.
func (v Verdict) Item() Item {
	if v.Kind == Spurious {
		return v.Predicted
	}
	return v.Gold
}

// field is a part of an item that a rule lets differ.
type field uint8

const (
	inType field = 1 << iota
	inRole
	inTrigger
	// inSpan still asks that the spans overlap.
	inSpan
)

// rules pair what is left, the nearest misses first. The last three excuse an argument the fault of its
// trigger, which has a verdict of its own.
var rules = []struct {
	kind    Kind
	differs field
}{
	{Right, 0},
	{WrongTrigger, inTrigger},
	{WrongRole, inRole},
	{WrongType, inType},
	{Boundary, inSpan},
	{WrongRole, inRole | inTrigger},
	{WrongType, inType | inTrigger},
	{Boundary, inSpan | inTrigger},
}

// key is equal for the items that may differ only in those fields.
func (i Item) key(differs field) Item {
	if differs&inType != 0 {
		i.Type = ""
	}
	if differs&inRole != 0 && i.Role != "" {
		i.Role = "any"
	}
	if differs&inTrigger != 0 || i.Role == "" { // a trigger's own span is in Span
		i.Trigger = event.Span{}
	}
	if differs&inSpan != 0 {
		i.Span = event.Span{}
	}
	return i
}

// Compare gives each of a document's distinct gold and predicted items exactly one verdict, in the
// order of the text. The Right ones are those that the scorer counts as right.
func Compare(gold, predicted []event.Event) []Verdict {
	var verdicts []Verdict
	wanted, found := items(gold), items(predicted)
	for _, rule := range rules {
		if len(wanted) == 0 || len(found) == 0 {
			break
		}
		wanted, found = pair(wanted, found, rule.differs, func(gold, predicted Item) {
			verdicts = append(verdicts, Verdict{rule.kind, gold, predicted})
		})
	}
	for _, item := range wanted {
		verdicts = append(verdicts, Verdict{Kind: Missed, Gold: item})
	}
	for _, item := range found {
		verdicts = append(verdicts, Verdict{Kind: Spurious, Predicted: item})
	}
	slices.SortStableFunc(verdicts, func(a, b Verdict) int { return a.Item().compare(b.Item()) })
	return verdicts
}

func items(events []event.Event) []Item {
	var all []Item
	for _, e := range events {
		all = append(all, EventItem(e))
		for _, a := range e.Arguments {
			all = append(all, ArgumentItem(e, a))
		}
	}
	slices.SortFunc(all, Item.compare)
	return slices.Compact(all)
}

// pair matches sorted items one to one, and gives those left over, still sorted.
func pair(wanted, found []Item, differs field, match func(gold, predicted Item)) (unmatched, unused []Item) {
	open := map[Item][]Item{}
	for _, item := range found {
		open[item.key(differs)] = append(open[item.key(differs)], item)
	}
	for _, gold := range wanted {
		key := gold.key(differs)
		rivals := open[key]
		// What ends before this item starts can match no later one either.
		for differs != 0 && len(rivals) > 0 && rivals[0].Span.End <= gold.Span.Start {
			unused, rivals = append(unused, rivals[0]), rivals[1:]
		}
		if len(rivals) > 0 && (differs == 0 || rivals[0].Span.Overlaps(gold.Span)) {
			match(gold, rivals[0])
			rivals = rivals[1:]
		} else {
			unmatched = append(unmatched, gold)
		}
		open[key] = rivals
	}
	for _, rivals := range open {
		unused = append(unused, rivals...)
	}
	slices.SortFunc(unused, Item.compare)
	return unmatched, unused
}

// TypesOnly reduces events to all that a classifier is asked for: one of each type, with no spans.
func TypesOnly(events []event.Event) []event.Event {
	var types []event.Event
	for _, e := range events {
		if !slices.ContainsFunc(types, func(other event.Event) bool { return other.Type == e.Type }) {
			types = append(types, event.Event{Type: e.Type, Confidence: e.Confidence})
		}
	}
	return types
}
