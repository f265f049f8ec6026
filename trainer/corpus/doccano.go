package corpus

import (
	"strings"

	"eventsmith.dev/eventsmith/trainer/event"
)

// doccano is doccano's JSONL export of projects with relations, or with intents and slots.
var doccano = recordFormat{
	matches: func(r record) bool {
		return r.hasList("entities") && (r.has("relations") || r.has("cats")) && !r.has("events") && !r.hasList("patient") || isSpansOnly(r)
	},
	unwrap:   refuseSpansOnly,
	ids:      []string{"id"},
	text:     "text",
	labels:   []string{"entities"},
	optional: []string{"relations", "cats", "Comments"},
	read:     readDoccano,
}

// isSpansOnly recognises the export of a project that has neither relations nor intents.
func isSpansOnly(r record) bool {
	return r.hasList("label") && r.has("Comments") && !r.has("entities") && !r.has("events")
}

func refuseSpansOnly(d *draft, r record) record {
	if !d.scanner.textsOnly && isSpansOnly(r) {
		d.fault(`is doccano's export of a project without relations; turn on "Use relation labeling", ` +
			"and draw relations from each trigger to its arguments")
	}
	return r
}

func readDoccano(d *draft, r record) {
	m := &markup{at: d.at}
	converted := false
	entities := d.open(r, "entities")
	entities.list(func(int) {
		span, units := doccanoEntity(entities)
		// Offsets come from the browser's selection, which counts UTF-16 units.
		points, whole := d.wideChars().codePoints(units)
		if !whole {
			d.fault("%s has offsets %d-%d, which cut a character in two; doccano's offsets count UTF-16 units, an emoji as two",
				span.label(), units.Start, units.End)
		}
		converted = converted || points != units
		span.Mention = d.mention(span.label(), points)
		// The export does not quote a span, so this is the only sign of offsets that have slipped.
		if span.Text != strings.TrimSpace(span.Text) {
			d.note("spans that start or end in white space, kept as they are")
		}
		m.spans = append(m.spans, span)
	})
	if converted {
		d.note(utf16Note)
	}
	c := d.open(r, "relations")
	c.list(func(int) {
		var l link
		c.object(func(name string) {
			switch name {
			case "from_id":
				l.from = c.scalar()
			case "to_id":
				l.to = c.scalar()
			case "type":
				if role := c.scalar(); role != "" {
					l.roles = []string{role}
				}
			}
		})
		m.links = append(m.links, l)
	})
	for _, name := range d.open(r, "cats").scalars() {
		m.choices = append(m.choices, choice{name: name})
	}
	d.open(r, "Comments").list(func(int) { d.note(leftOut['#']) })
	// The export does not say whether anyone has looked at a text without labels.
	if d.fromTool = true; len(m.spans)+len(m.links)+len(m.choices) > 0 {
		d.markups = []*markup{m}
	}
}

func doccanoEntity(c *cursor) (span marked, units event.Span) {
	if c.kind() == '[' {
		name, units := c.labelledSpan()
		return marked{labels: []string{name}}, units
	}
	offsets := 0
	c.object(func(name string) {
		switch name {
		case "id":
			span.id = c.scalar()
		case "label":
			span.labels = []string{c.scalar()}
		case "start_offset":
			units.Start, offsets = c.offset(), offsets+1
		case "end_offset":
			units.End, offsets = c.offset(), offsets+1
		}
	})
	if offsets < 2 {
		c.malformed(`needs both "start_offset" and "end_offset"`)
	}
	return span, units
}
