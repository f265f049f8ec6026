package corpus

import (
	"cmp"
	"maps"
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

type fewfcEvent struct {
	Type    string                 `json:"type"`
	Trigger *fewfcSpan             `json:"trigger"`
	Args    map[string][]fewfcSpan `json:"args"`
}

type fewfcSpan struct {
	Span []offset `json:"span"`
	Word *string  `json:"word"`
}

func readFewFC(d *draft, r record) {
	var events []fewfcEvent
	if !d.decode(r, "events", &events) {
		return
	}
	for i, raw := range events {
		if raw.Trigger == nil || raw.Args == nil {
			d.fault(`event %d needs both "trigger" and "args" in the fewfc format; write "args": {} for none`, i+1)
			return
		}
		e := event.Event{Type: raw.Type, Trigger: new(raw.Trigger.mention(d, label{"trigger of", raw.Type}))}
		for _, role := range slices.Sorted(maps.Keys(raw.Args)) {
			for _, span := range raw.Args[role] {
				e.Arguments = append(e.Arguments, event.Argument{Role: role, Mention: span.mention(d, label{"argument", role})})
			}
		}
		slices.SortFunc(e.Arguments, func(a, b event.Argument) int {
			return cmp.Or(a.Compare(b.Span), cmp.Compare(a.Role, b.Role))
		})
		d.add(e)
	}
}

func (s fewfcSpan) mention(d *draft, of label) event.Mention {
	if len(s.Span) != 2 {
		d.fault(`%s needs "span": [start, end]; %s`, of, offsetsRemedy)
		return event.Mention{}
	}
	return d.mention(of, spanOf(s.Span[0], s.Span[1]), s.Word)
}
