package corpus

import (
	"bufio"
	"fmt"
	"io"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"

	"eventsmith.dev/eventsmith/trainer/event"
)

var native = recordFormat{
	matches: func(r record) bool { return r.has("text") || r.has("events") },
	ids:     []string{"id", "doc_id"},
	text:    "text",
	labels:  []string{"events"},
	read:    readNative,
}

// nativeEvent is event.Event as a user may write it: pointers tell what was left out.
type nativeEvent struct {
	ID         scalar            `json:"id"`
	Type       scalar            `json:"type"`
	Trigger    *nativeSpan       `json:"trigger"`
	Arguments  []nativeArgument  `json:"arguments"`
	Attributes map[string]scalar `json:"attributes"`
	Confidence float32           `json:"confidence"`
}

type nativeSpan struct {
	Start *offset `json:"start"`
	End   *offset `json:"end"`
	Text  *string `json:"text"`
}

type nativeArgument struct {
	Role scalar `json:"role"`
	nativeSpan
	Event      scalar  `json:"event"`
	Confidence float32 `json:"confidence"`
}

func readNative(d *draft, r record) {
	var events []nativeEvent
	// Trigger and arguments are optional, so a misspelt one would otherwise go unnoticed.
	if !d.decode(r, "events", &events, json.RejectUnknownMembers(true)) {
		return
	}
	for _, raw := range events {
		e := event.Event{ID: string(raw.ID), Type: string(raw.Type), Confidence: raw.Confidence}
		if raw.Trigger != nil {
			e.Trigger = new(raw.Trigger.mention(d, label{"trigger of", e.Type}))
		}
		for _, a := range raw.Arguments {
			e.Arguments = append(e.Arguments, event.Argument{
				Role:       string(a.Role),
				Mention:    a.mention(d, label{"argument", string(a.Role)}),
				Event:      string(a.Event),
				Confidence: a.Confidence,
			})
		}
		for name, value := range raw.Attributes {
			setAttribute(&e, name, string(value))
		}
		d.add(e)
	}
	if !d.faulty {
		checkLinks(d)
	}
}

func (s nativeSpan) mention(d *draft, of label) event.Mention {
	if s.Start == nil || s.End == nil {
		d.fault(`%s needs both "start" and "end"; %s`, of, offsetsRemedy)
		return event.Mention{}
	}
	return d.mention(of, spanOf(*s.Start, *s.End), s.Text)
}

func setAttribute(e *event.Event, name, value string) {
	if e.Attributes == nil {
		e.Attributes = map[string]string{}
	}
	e.Attributes[name] = value
}

// checkLinks makes sure that an argument which names an event lies on that event's trigger.
func checkLinks(d *draft) {
	byID := map[string]*event.Event{}
	for i, e := range d.doc.Events {
		if e.ID != "" && byID[e.ID] != nil {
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

var writeOptions = json.JoinOptions(
	json.Deterministic(true),
	jsonv1.OmitEmptyWithLegacySemantics(true), // as the tags of package event mean it
	jsontext.EscapeForJS(true),                // some line readers break at U+2028
	jsontext.AllowInvalidUTF8(true),           // an id may come from any file name
)

// Write writes docs in the native format, one a line.
func Write(w io.Writer, docs []event.Document) error {
	out := bufio.NewWriter(w)
	encoder := jsontext.NewEncoder(out, writeOptions)
	for _, doc := range docs {
		if err := json.MarshalEncode(encoder, doc); err != nil {
			return fmt.Errorf("write document %q: %w", doc.ID, err)
		}
	}
	return out.Flush()
}
