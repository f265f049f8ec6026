package synthetic

import (
	"regexp"
	"strings"

	"eventsmith.dev/eventsmith/trainer/event"
)

// pattern is a sentence with gaps, and the events that it states.
type pattern struct {
	// text has {slot} for a phrase from the lexicon, where {place2} is a second place, and <...>
	// round a part that is sometimes left out. It is ASCII, so that bytes count characters.
	text string
	// events are separated by ";". Each is "Type:slot", naming its trigger if it has one, then its
	// arguments as "role=slot", or just "role" where the slot has the role's name. A slot that
	// triggers an earlier event makes that event the argument.
	events string
}

var (
	slotMark     = regexp.MustCompile(`\{(\w+)\}`)
	optionalMark = regexp.MustCompile(`<[^>]*>`)
)

// sentence appends one filling of p, and its events, to doc.
func (g generator) sentence(doc *event.Document, p pattern) {
	text := optionalMark.ReplaceAllStringFunc(p.text, func(part string) string {
		if g.chance(0.65) {
			return strings.Trim(part, "<>")
		}
		return ""
	})
	if doc.Text != "" {
		doc.Text += " "
	}
	slots, used := map[string]event.Mention{}, map[string]bool{}
	written := 0
	for _, mark := range slotMark.FindAllStringSubmatchIndex(text, -1) {
		slot := text[mark[2]:mark[3]]
		phrase := g.phrase(slot)
		for used[phrase] {
			phrase = g.phrase(slot)
		}
		used[phrase] = true
		if mark[0] == 0 {
			phrase = strings.ToUpper(phrase[:1]) + phrase[1:]
		}
		doc.Text += text[written:mark[0]]
		slots[slot] = event.Mention{Start: len(doc.Text), End: len(doc.Text) + len(phrase), Text: phrase}
		doc.Text += phrase
		written = mark[1]
	}
	doc.Text += text[written:]
	if p.events != "" {
		addEvents(doc, p.events, slots)
	}
}

// phrase draws from the lexicon, whose phrases may have slots of their own.
func (g generator) phrase(slot string) string {
	phrase := pick(g, lexicon[strings.TrimRight(slot, "23456")])
	return slotMark.ReplaceAllStringFunc(phrase, func(mark string) string { return g.phrase(strings.Trim(mark, "{}")) })
}

func addEvents(doc *event.Document, events string, slots map[string]event.Mention) {
	triggered := map[string]string{} // slot to event id
	for description := range strings.SplitSeq(events, ";") {
		fields := strings.Fields(description)
		typ, trigger, hasTrigger := strings.Cut(fields[0], ":")
		e := event.Event{ID: event.IDAt(len(doc.Events)), Type: typ, Arguments: []event.Argument{}}
		for _, field := range fields[1:] {
			role, slot, renamed := strings.Cut(field, "=")
			if !renamed {
				slot = role
			}
			if mention, filled := slots[slot]; filled {
				e.Arguments = append(e.Arguments, event.Argument{Role: role, Mention: mention, Event: triggered[slot]})
			}
		}
		if hasTrigger {
			e.Trigger = new(slots[trigger])
			triggered[trigger] = e.ID
		}
		doc.Events = append(doc.Events, e)
	}
}
