package corpus

import (
	"strings"
	"unicode/utf8"

	"eventsmith.dev/eventsmith/trainer/event"
)

// duee is the format of DuEE 1.0.
var duee = recordFormat{
	matches: func(r record) bool { return r.has("event_list") },
	ids:     []string{"id"},
	text:    "text",
	labels:  []string{"event_list"},
	read:    readDuEE,
}

func readDuEE(d *draft, r record) {
	c := d.open(r, "event_list")
	c.list(func(i int) {
		var (
			e       event.Event
			trigger writtenSpan
			class   string
		)
		c.object(func(name string) {
			switch name {
			case "event_type":
				e.Type = c.scalar()
			case "class":
				class = c.scalar()
			case "trigger":
				trigger.readText(c)
			case "trigger_start_index":
				trigger.Start, trigger.hasStart = c.offset(), true
			case "arguments":
				c.list(func(int) { d.arguments = append(d.arguments, dueeArgument(d, c)) })
				e.Arguments = d.takeArguments()
			}
		})
		if e.Arguments == nil {
			d.fault(`event %d needs "arguments" in the duee format; write "arguments": [] for none`, i+1)
		}
		if !strings.HasPrefix(e.Type, class) {
			d.note("classes of events left out: not the start of their type")
		}
		e.Trigger = new(dueeMention(d, trigger, label{"trigger of", e.Type}, "trigger"))
		d.add(e)
	})
}

func dueeArgument(d *draft, c *cursor) (a event.Argument) {
	var span writtenSpan
	c.object(func(name string) {
		switch name {
		case "role":
			a.Role = c.scalar()
		case "argument":
			span.readText(c)
		case "argument_start_index":
			span.Start, span.hasStart = c.offset(), true
		case "alias":
			c.list(func(int) { d.note("aliases of arguments left out") })
		}
	})
	a.Mention = dueeMention(d, span, label{"argument", a.Role}, "argument")
	return a
}

// dueeMention takes a span's end from the length of its text.
func dueeMention(d *draft, s writtenSpan, of label, field string) event.Mention {
	if !s.hasStart || !s.hasText {
		d.fault(`%s needs both "%s" and "%[2]s_start_index" in the duee format; the index counts characters from 0`, of, field)
		return event.Mention{}
	}
	s.End, s.hasEnd = s.Start+utf8.RuneCountInString(s.text), true
	return s.mention(d, of)
}
