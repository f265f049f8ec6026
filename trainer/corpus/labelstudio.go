package corpus

import (
	"slices"
	"strings"
)

// labelStudio is Label Studio's JSON export.
var labelStudio = recordFormat{
	matches: func(r record) bool {
		return !r.has("events") && (strings.HasPrefix(r.get("data"), "{") && (r.has("annotations") || !r.has("text")) || isMinimal(r))
	},
	unwrap:   unwrapTask,
	ids:      []string{"id"},
	text:     "text",
	optional: []string{"annotations"},
	read:     readLabelStudio,
}

// isMinimal recognises the JSON-MIN export.
func isMinimal(r record) bool { return r.has("annotation_id") && r.has("annotator") && !r.has("data") }

// unwrapTask gives the task's annotations and the user's own fields, whose id comes before the task's.
func unwrapTask(d *draft, task record) record {
	if isMinimal(task) && d.scanner.textsOnly {
		return task
	} else if isMinimal(task) {
		d.fault("is Label Studio's JSON-MIN export, which has no relations; export the project as JSON")
		return nil
	}
	var r record
	if task.has("annotations") {
		r = append(r, field{"annotations", task.get("annotations")})
	}
	c := d.open(task, "data")
	if !c.object(func(name string) { r = append(r, field{name, c.raw()}) }) {
		d.fault(`has no "data" object, only %s; export the project as JSON`, quoteAll(task.fields()))
	}
	if !r.has("id") && task.has("id") {
		r = append(r, field{"id", task.get("id")})
	}
	return r
}

func readLabelStudio(d *draft, r record) {
	var all, truths []*markup
	c := d.open(r, "annotations")
	c.list(func(int) {
		var cancelled, truth bool
		var results *cursor
		c.object(func(name string) {
			switch name {
			case "was_cancelled":
				cancelled = c.scalar() == "true"
			case "ground_truth":
				truth = c.scalar() == "true"
			case "result":
				results = new(*c) // read below, unless the annotation turns out to be cancelled
			}
		})
		switch {
		case cancelled:
			d.note("cancelled annotations left out")
		case results == nil:
			c.malformed(`has no "result"; export the project as JSON`)
		default:
			m := readResults(d, results)
			if all = append(all, m); truth {
				truths = append(truths, m)
			}
		}
	})
	if len(truths) > 0 && len(truths) < len(all) {
		d.note("texts whose ground truth was taken over their other annotations")
		all = truths
	}
	d.fromTool, d.markups = true, all
}

// result is one item of an annotation's "result".
type result struct {
	id, kind, control, from, to, direction string
	span                                   writtenSpan
	labels, meta                           []string
}

func readResult(c *cursor) (r result) {
	c.object(func(name string) {
		switch name {
		case "id":
			r.id = c.scalar()
		case "type":
			r.kind = c.scalar()
		case "from_name":
			r.control = c.scalar()
		case "from_id":
			r.from = c.scalar()
		case "to_id":
			r.to = c.scalar()
		case "direction":
			r.direction = c.scalar()
		case "labels":
			r.labels = c.scalars()
		case "meta":
			c.object(func(name string) {
				if name == "text" && c.kind() == '[' {
					r.meta = c.scalars()
				}
			})
		case "value":
			c.object(func(name string) {
				switch {
				case name == "labels" || name == "choices":
					r.labels = c.scalars()
				case name == "text" && c.kind() != '"': // a text area's is a list
				case name != "text" && c.kind() == '"' && strings.HasPrefix(c.value[c.pos:], `"/`): // an XPath into HTML
				default:
					r.span.read(c, name)
				}
			})
		}
	})
	return r
}

func readResults(d *draft, c *cursor) *markup {
	m := &markup{at: d.at}
	var written []writtenSpan
	c.list(func(int) {
		r := readResult(c)
		switch kind := r.kind; {
		case kind == "labels":
			if r.span.complete(d, label{"span", r.id}) {
				m.spans = append(m.spans, marked{id: r.id, control: r.control, labels: r.labels, meta: r.meta})
				written = append(written, r.span)
			}
		case kind == "relation":
			if r.direction == "left" {
				r.from, r.to = r.to, r.from
			}
			m.links = append(m.links, link{from: r.from, to: r.to, roles: r.labels, eitherWay: r.direction == "bi"})
		case kind == "choices" && r.span.hasStart:
			m.attributes = append(m.attributes, attributeLine{name: r.control, target: r.id, value: strings.Join(r.labels, ",")})
		case kind == "choices":
			for _, name := range r.labels {
				m.choices = append(m.choices, choice{name: name, declared: r.control == choiceTag})
			}
		case kind == "hypertextlabels" || kind == "paragraphlabels":
			d.fault("has %s, whose offsets are not into plain text; label with a Text tag and Labels", kind)
		default:
			d.note("results left out: neither a span, a relation nor a choice")
		}
	})
	alignRegions(d, written)
	for i, s := range written {
		of := m.spans[i].label()
		mention := d.mention(of, s.Span)
		if m.spans[i].Mention = mention; mention.Text != "" && !quotes(s, mention.Text) {
			d.mismatch(of, s.Span, s.text, mention.Text)
		}
	}
	return m
}

// Label Studio quotes a line break inside a span as a backslash and an n.
var quotedBreaks = strings.NewReplacer("\n", `\n`, "\r", `\n`)

func quotes(s writtenSpan, holds string) bool {
	return !s.hasText || sameLetters(s.text, holds) || sameLetters(s.text, quotedBreaks.Replace(holds))
}

// alignRegions converts the UTF-16 offsets of early versions of Label Studio, which later ones replaced
// with code points. That reading is taken only if every span then holds its own text.
func alignRegions(d *draft, spans []writtenSpan) {
	wrong := func(s writtenSpan) bool { return !d.chars.has(s.Span) || !quotes(s, d.chars.at(s.Span)) }
	if !slices.ContainsFunc(spans, wrong) {
		return
	}
	converted := slices.Clone(spans)
	for i := range converted {
		var whole bool
		if converted[i].Span, whole = d.wideChars().codePoints(spans[i].Span); !whole || !spans[i].hasText || wrong(converted[i]) {
			return
		}
	}
	copy(spans, converted)
	d.note(utf16Note)
}
