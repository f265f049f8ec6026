package corpus

import (
	"slices"

	"eventsmith.dev/eventsmith/trainer/event"
)

var fewfc = recordFormat{
	matches: func(r record) bool { return r.has("content") && !r.has("text") },
	ids:     []string{"id"},
	text:    "content",
	labels:  []string{"events"},
	read:    readFewFC,
}

func readFewFC(d *draft, r record) {
	c := d.open(r, "events")
	c.list(func(i int) {
		var (
			e                   event.Event
			trigger             writtenSpan
			hasTrigger, hasArgs bool
		)
		c.object(func(name string) {
			switch name {
			case "type":
				e.Type = c.scalar()
			case "trigger":
				trigger, hasTrigger = fewfcSpan(c), true
			case "args":
				hasArgs = c.object(func(role string) {
					c.list(func(int) {
						d.arguments = append(d.arguments, event.Argument{Role: role, Mention: fewfcMention(d, fewfcSpan(c), label{"argument", role})})
					})
				})
			}
		})
		if e.Arguments = d.takeArguments(); !hasTrigger || !hasArgs {
			d.fault(`event %d needs both "trigger" and "args" in the fewfc format; write "args": {} for none`, i+1)
			return
		}
		e.Trigger = new(fewfcMention(d, trigger, label{"trigger of", e.Type}))
		slices.SortFunc(e.Arguments, inTextOrder)
		d.add(e)
	})
}

// fewfcSpan reads {"span": [start, end], "word": "..."}.
func fewfcSpan(c *cursor) (s writtenSpan) {
	c.object(func(name string) {
		switch name {
		case "word":
			s.readText(c)
		case "span":
			c.list(func(i int) {
				s.Start, s.End = s.End, c.offset()
				s.hasStart, s.hasEnd = true, i == 1
			})
		}
	})
	return s
}

func fewfcMention(d *draft, s writtenSpan, of label) event.Mention {
	if !s.hasEnd {
		d.fault(`%s needs "span": [start, end]; %s`, of, offsetsRemedy)
		return event.Mention{}
	}
	return s.mention(d, of)
}
