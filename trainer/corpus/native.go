package corpus

import "eventsmith.dev/eventsmith/trainer/event"

var native = recordFormat{
	matches: func(r record) bool { return r.has("text") || r.has("events") },
	ids:     []string{"id", "doc_id"},
	text:    "text",
	labels:  []string{"events"},
	read:    readNative,
}

// readNative refuses unknown fields: trigger and arguments are optional, so a misspelt one would
// otherwise go unnoticed.
func readNative(d *draft, r record) {
	c := d.open(r, "events")
	c.list(func(int) {
		var (
			e         event.Event
			trigger   writtenSpan
			triggered bool
		)
		c.object(func(name string) {
			switch name {
			case "id":
				e.ID = c.scalar()
			case "type":
				e.Type = c.scalar()
			case "trigger":
				triggered = c.object(func(name string) {
					if !trigger.read(c, name) {
						c.unknown("start", "end", "text")
					}
				})
			case "arguments":
				c.list(func(int) { d.arguments = append(d.arguments, nativeArgument(d, c)) })
			case "attributes":
				c.object(func(name string) { setAttribute(&e, name, c.scalar()) })
			case "confidence":
				e.Confidence = c.number()
			default:
				c.unknown("id", "type", "trigger", "arguments", "attributes", "confidence")
			}
		})
		if triggered {
			e.Trigger = new(trigger.mention(d, label{"trigger of", e.Type}))
		}
		e.Arguments = d.takeArguments()
		d.add(e)
	})
	if !d.faulty {
		checkLinks(d)
	}
}

func nativeArgument(d *draft, c *cursor) (a event.Argument) {
	var span writtenSpan
	c.object(func(name string) {
		switch name {
		case "role":
			a.Role = c.scalar()
		case "event":
			a.Event = c.scalar()
		case "confidence":
			a.Confidence = c.number()
		default:
			if !span.read(c, name) {
				c.unknown("role", "start", "end", "text", "event", "confidence")
			}
		}
	})
	a.Mention = span.mention(d, label{"argument", a.Role})
	return a
}

// checkLinks makes sure that an argument which names an event lies on that event's trigger.
func checkLinks(d *draft) {
	byID := map[string]*event.Event{}
	for i, e := range d.doc.Events {
		if e.ID == "" {
			continue
		}
		if byID[e.ID] != nil {
			d.fault("two events have the id %q; give each its own, or none", e.ID)
		}
		byID[e.ID] = &d.doc.Events[i]
	}
	for _, e := range d.doc.Events {
		for _, a := range e.Arguments {
			switch child := byID[a.Event]; {
			case a.Event == "":
			case child == nil:
				d.fault(`argument %q names the event %q, which this document lacks; add it, or remove "event"`, a.Role, a.Event)
			case child.Trigger != nil && child.Trigger.Span != a.Span:
				d.fault("argument %q names the event %q but has offsets %d-%d; give it those of that event's trigger, %d-%d",
					a.Role, a.Event, a.Start, a.End, child.Trigger.Start, child.Trigger.End)
			}
		}
	}
}
