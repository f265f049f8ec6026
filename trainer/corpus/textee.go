package corpus

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"eventsmith.dev/eventsmith/trainer/event"
)

// textee is the format of the TextEE benchmark, whose offsets count tokens.
var textee = recordFormat{
	matches:  func(r record) bool { return r.has("event_mentions") },
	ids:      []string{"wnd_id", "id", "doc_id"},
	text:     "text",
	labels:   []string{"tokens", "event_mentions"},
	optional: []string{"doc_id"},
	read:     readTextEE,
}

func readTextEE(d *draft, r record) {
	d.doc.Group = cmp.Or(d.doc.Group, d.scalar(r, "doc_id"))
	words := d.open(r, "tokens").scalars()
	tokens, ok := locate(words, d.doc.Text)
	if !ok {
		d.note("texts replaced by their tokens, joined by spaces, since the two differ")
		d.doc.Text = strings.Join(words, " ")
		d.chars = charsOf(d.doc.Text)
		tokens, _ = locate(words, d.doc.Text)
	}
	c := d.open(r, "event_mentions")
	c.list(func(i int) {
		var (
			e       event.Event
			trigger writtenSpan
		)
		c.object(func(name string) {
			switch name {
			case "event_type":
				e.Type = c.scalar()
			case "trigger":
				c.object(func(name string) { trigger.read(c, name) })
			case "arguments":
				c.list(func(int) { d.arguments = append(d.arguments, tokens.argument(d, c)) })
				e.Arguments = d.takeArguments()
			}
		})
		if e.Arguments == nil {
			d.fault(`event %d needs "arguments" in the textee format; write "arguments": [] for none`, i+1)
		}
		e.Trigger = new(tokens.mention(d, trigger, label{"trigger of", e.Type}))
		d.add(e)
	})
}

// tokenSpans holds where each token lies in the text.
type tokenSpans []event.Span

// locate finds the words in order, with nothing but white space between them.
func locate(words []string, text string) (tokenSpans, bool) {
	spans := make(tokenSpans, len(words))
	position := 0
	for i, word := range words {
		word = strings.TrimSpace(word)
		rest := strings.TrimLeftFunc(text, unicode.IsSpace)
		if !strings.HasPrefix(rest, word) {
			return nil, false
		}
		position += utf8.RuneCountInString(text[:len(text)-len(rest)])
		spans[i] = event.Span{Start: position, End: position + utf8.RuneCountInString(word)}
		position, text = spans[i].End, rest[len(word):]
	}
	return spans, true
}

func (t tokenSpans) argument(d *draft, c *cursor) (a event.Argument) {
	var span writtenSpan
	c.object(func(name string) {
		if name == "role" {
			a.Role = c.scalar()
		} else {
			span.read(c, name)
		}
	})
	a.Mention = t.mention(d, span, label{"argument", a.Role})
	return a
}

func (t tokenSpans) mention(d *draft, s writtenSpan, of label) event.Mention {
	const remedy = "offsets count tokens from 0, and the end is exclusive"
	if !s.hasStart || !s.hasEnd || s.Empty() || s.Start < 0 || s.End > len(t) {
		d.fault(`%s needs "start" and "end" within the %d tokens; %s`, of, len(t), remedy)
		return event.Mention{}
	}
	mention := d.mention(of, event.Span{Start: t[s.Start].Start, End: t[s.End-1].End})
	if s.hasText && mention.Text != "" && !sameLetters(s.text, mention.Text) {
		d.fault("%s says %.60q but tokens %d-%d hold %.60q; %s", of, s.text, s.Start, s.End, mention.Text, remedy)
	}
	return mention
}
