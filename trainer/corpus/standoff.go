package corpus

import (
	"regexp"
	"strings"

	"eventsmith.dev/eventsmith/trainer/event"
)

// readStandoff reads a text and the brat or BioNLP annotation files beside it.
func (s *scanner) readStandoff(f file, as *format) {
	s.using(as)
	text, ok := s.readText(f.path)
	if !ok {
		return
	}
	d := &draft{scanner: s, doc: event.Document{ID: unescaped(f.name)}}
	notation := annotations{ids: map[string]place{}}
	if entities := as.standoff.entities; entities != "" && exists(f.sibling(entities)) {
		notation.parse(d, f.sibling(entities))
	}
	notation.parse(d, f.sibling(as.standoff.events))
	alignText(d, f.path, text, notation.bounds)
	notation.resolve(d)

	d.at = s.placeOf(f.path)
	if as.standoff.group != nil {
		d.doc.Group = firstGroup(as.standoff.group, f.name[strings.LastIndex(f.name, "/")+1:])
	}
	d.finish(nil)
}

// resolve follows the references between lines, which may point forwards, and adds the events.
func (a *annotations) resolve(d *draft) {
	mentions := map[string]event.Mention{}
	for _, b := range a.bounds {
		d.at = b.at
		mentions[b.id] = b.mention(d)
	}
	triggers := map[string]string{}
	for _, e := range a.events {
		triggers[e.id] = e.trigger.target
	}
	used := map[string]bool{}
	span := func(id string) event.Mention {
		mention, ok := mentions[id]
		if _, declared := a.ids[id]; !declared {
			d.fault("refers to %.40q, which no line defines; add that line, or remove the reference", id)
		} else if !ok && id[0] != 'T' && !d.faulty { // a broken line has its own fault
			d.fault("refers to %.40q, which marks no text; refer to a T line or, as an argument, an E line", id)
		}
		used[id] = true
		d.mark(mention.Text)
		return mention
	}
	position := map[string]int{}
	for _, line := range a.events {
		d.at = line.at
		e := event.Event{ID: line.id, Type: unescaped(line.trigger.name), Trigger: new(span(line.trigger.target))}
		for _, ref := range line.arguments {
			argument := event.Argument{Role: unescaped(unnumbered(d, ref.name))}
			if trigger, nested := triggers[ref.target]; nested {
				argument.Mention, argument.Event = mentions[trigger], ref.target
				d.mark(argument.Text)
			} else {
				argument.Mention = span(ref.target)
			}
			e.Arguments = append(e.Arguments, argument)
		}
		position[line.id] = len(d.doc.Events)
		d.add(e)
	}
	a.attachAttributes(d, position)
	for _, b := range a.bounds {
		if d.at = b.at; !used[b.id] {
			d.note("entities left out: in no event")
		} else if len(b.fragments) > 1 {
			d.note("discontinuous spans read as one span, from first to last character")
		}
	}
}

func (a *annotations) attachAttributes(d *draft, position map[string]int) {
	for _, attr := range a.attributes {
		d.at = attr.at
		if i, ok := position[attr.target]; ok && attr.name == noTrigger {
			d.doc.Events[i].Trigger = nil
		} else if ok {
			setAttribute(&d.doc.Events[i], attr.name, attr.value)
		} else if _, declared := a.ids[attr.target]; declared {
			d.note("attributes left out: not of an event")
		} else {
			d.fault("refers to %.40q, which no line defines; add that line, or remove this one", attr.target)
		}
	}
}

// distinctNumbered matches roles whose number is their meaning, as in PropBank's ARG0 and A1.
var distinctNumbered = regexp.MustCompile(`^(?i:arg|a)?$`)

// unnumbered drops the digit that tells a role's repeats apart: Theme2 is a Theme.
func unnumbered(d *draft, role string) string {
	base := strings.TrimRight(role, "0123456789")
	if base == role || distinctNumbered.MatchString(base) {
		return role
	}
	d.note("numbered roles read without their number")
	return base
}
