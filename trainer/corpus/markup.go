package corpus

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"eventsmith.dev/eventsmith/trainer/event"
)

// markup is one annotation of a text in a tool that knows spans, relations and choices, but no events.
type markup struct {
	at         place
	spans      []marked
	links      []link
	choices    []choice
	attributes []attributeLine
}

// marked is a labelled span. control is the name of the Label Studio tag that made it.
type marked struct {
	id, control string
	event.Mention
	labels, meta []string
}

func (m marked) label() label { return label{"span", cmp.Or(strings.Join(m.labels, ", "), m.id)} }

// link is a relation from a trigger to an argument, unless eitherWay leaves open which is which.
type link struct {
	from, to  string
	roles     []string
	eitherWay bool
}

// choice is a label of the whole text. A declared one comes from a control that holds event types.
type choice struct {
	name     string
	declared bool
}

// eventTypes tells the labels of triggers from those of arguments, so that a trigger without
// relations is an event too. It holds how many more of a label's spans start a relation than only end one.
type eventTypes map[string]int

func (t eventTypes) learn(m *markup) {
	weight := map[string]int{}
	for _, l := range m.links {
		if !l.eitherWay {
			weight[l.from], weight[l.to] = 1, cmp.Or(weight[l.to], -1)
		}
	}
	for _, span := range m.spans {
		if weight[span.id] != 0 {
			for _, name := range span.labels {
				t[strings.TrimSpace(name)] += weight[span.id]
			}
		}
	}
}

func (t eventTypes) isTrigger(span marked) bool {
	if span.control == triggerTag || span.control == argumentTag {
		return span.control == triggerTag
	}
	return slices.ContainsFunc(span.labels, func(name string) bool {
		balance, seen := t[strings.TrimSpace(name)]
		return seen && balance >= 0
	})
}

// addEvents adds the annotation's events to the draft.
func (m *markup) addEvents(d *draft, types eventTypes) {
	d.at = m.at
	position := m.positions(d)
	outgoing, linked := m.orient(d, position, types)
	if d.faulty {
		return
	}
	// A trigger gives an event for each of its labels; first holds where they start.
	first, count := map[int]int{}, 0
	var loose []marked
	for i, span := range m.spans {
		switch {
		case types.isTrigger(span) || len(outgoing[i]) > 0:
			first[i] = count
			count += len(span.labels)
		case !linked[i]:
			loose = append(loose, span)
		default:
			for range span.meta {
				d.note(leftOut['#'])
			}
		}
	}
	for i, span := range m.spans {
		if _, ok := first[i]; !ok {
			continue
		}
		for _, name := range span.labels {
			e := event.Event{ID: event.IDAt(len(d.doc.Events)), Type: name, Trigger: new(span.Mention)}
			for _, l := range outgoing[i] {
				target := m.spans[position[l.to]]
				argument := event.Argument{Mention: target.Mention}
				if child, nested := first[position[l.to]]; nested {
					argument.Event = event.IDAt(child)
				}
				if len(l.roles) == 0 {
					l.roles = target.labels
				}
				for _, argument.Role = range l.roles {
					if !d.mark(argument.Text) {
						return
					}
					e.Arguments = append(e.Arguments, argument)
				}
			}
			if !d.mark(span.Text) || !setMeta(d, &e, span.meta) {
				return
			}
			d.add(e)
		}
	}
	for _, attr := range m.attributes {
		span, known := position[attr.target]
		start, isEvent := first[span]
		if !known || !isEvent {
			d.note("attributes left out: not of an event")
			continue
		}
		for i := range m.spans[span].labels {
			if !d.mark(attr.value) {
				return
			}
			setAttribute(&d.doc.Events[start+i], attr.name, attr.value)
		}
	}
	m.addChosen(d, loose)
}

// positions gives the position of each span that has an id.
func (m *markup) positions(d *draft) map[string]int {
	position := map[string]int{}
	for i, span := range m.spans {
		if len(span.labels) == 0 {
			d.fault("the span %.60q at %d-%d has no label; give it one, or remove it", span.Text, span.Start, span.End)
		}
		// Label Studio repeats a region under its id for each control that labels it.
		if earlier, repeated := position[span.id]; repeated && m.spans[earlier].Span != span.Span {
			d.fault("two spans have the id %q; give each its own", span.id)
		} else if span.id != "" && (!repeated || span.control == triggerTag) {
			position[span.id] = i
		}
	}
	return position
}

// orient gives the links that leave each span, and the spans that a link ends on.
func (m *markup) orient(d *draft, position map[string]int, types eventTypes) (outgoing map[int][]link, linked map[int]bool) {
	outgoing, linked = map[int][]link{}, map[int]bool{}
	for _, l := range m.links {
		from, hasFrom := position[l.from]
		to, hasTo := position[l.to]
		if !hasFrom || !hasTo {
			d.fault("a relation joins %q and %q, but not both are spans of this text; remove it, or add the span", l.from, l.to)
			continue
		}
		fromTrigger, toTrigger := types.isTrigger(m.spans[from]), types.isTrigger(m.spans[to])
		switch {
		case l.eitherWay && fromTrigger == toTrigger:
			d.note("two-way relations read in the direction in which they were drawn")
		case l.eitherWay && toTrigger:
			from, to, l.to = to, from, l.from
		}
		if source := m.spans[from]; source.control == argumentTag {
			d.fault("a relation starts at the argument %.60q; draw it from the trigger to the argument", source.Text)
		} else if !l.eitherWay && !fromTrigger {
			d.note("relations that start at a label which mostly ends them, and may point the wrong way")
		}
		outgoing[from], linked[to] = append(outgoing[from], l), true
	}
	return outgoing, linked
}

// endsName reports whether a character cannot stand in an attribute's name in a note.
func endsName(r rune) bool { return unicode.IsSpace(r) || r == '=' }

// setMeta takes a trigger's notes of the form Negation=true as attributes.
func setMeta(d *draft, e *event.Event, meta []string) bool {
	for _, line := range meta {
		if !d.mark(line) {
			return false
		}
		// A remark may hold an equals sign too, and an attribute's name goes into reports.
		if name, value, ok := strings.Cut(line, "="); ok && name != "" && !strings.ContainsFunc(name, endsName) {
			setAttribute(e, unescaped(name), value)
		} else {
			d.note(leftOut['#'])
		}
	}
	return true
}

// addChosen adds an event without a trigger for each choice, with the spans outside any relation as
// its arguments. Among several choices, a span's note says whose it is.
func (m *markup) addChosen(d *draft, loose []marked) {
	var events []event.Event
	owners, seen := map[string]int{}, map[string]int{}
	for _, c := range m.choices {
		if !c.declared && len(loose) == 0 {
			d.note("choices left out: no span outside a relation goes with them")
			continue
		}
		seen[c.name]++
		owners[ownerName(c.name, seen[c.name])] = len(events)
		events = append(events, event.Event{Type: c.name})
	}
	for _, span := range loose {
		if len(events) == 0 {
			d.note("entities left out: in no event")
			continue
		}
		name := ""
		if len(span.meta) > 0 {
			name = strings.TrimSpace(span.meta[0])
		}
		owner, named := owners[name]
		// A tool lists a choice once, however many of its events the notes number.
		if base := name[:max(0, strings.LastIndexByte(name, '#'))]; !named && seen[base] > 0 {
			owner, named, owners[name] = len(events), true, len(events)
			events = append(events, event.Event{Type: base})
		}
		for i := range span.meta {
			if i > 0 || !named {
				d.note(leftOut['#'])
			}
		}
		if !named && len(seen) > 1 {
			d.fault("the span %.60q is in no relation, and the text has several choices; keep one, "+
				"or write the choice that the span belongs to in its meta field", span.Text)
		}
		for _, role := range span.labels {
			if !d.mark(span.Text) {
				return
			}
			events[owner].Arguments = append(events[owner].Arguments, event.Argument{Role: role, Mention: span.Mention})
		}
	}
	for _, e := range events {
		e.ID = event.IDAt(len(d.doc.Events))
		d.add(e)
	}
}
