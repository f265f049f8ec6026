// Package event holds documents and their events, as the native format writes them.
package event

import (
	"cmp"
	"strconv"
)

// Span is a range of Unicode code points in the user's own text, end exclusive.
type Span struct {
	Start int `json:"start"`
	End   int `json:"end"`
}

// Empty reports whether the span covers nothing. The empty span stands for "no trigger".
func (s Span) Empty() bool { return s.End <= s.Start }

// Len is the number of positions covered.
func (s Span) Len() int { return s.End - s.Start }

// Contains reports whether other lies wholly inside s.
func (s Span) Contains(other Span) bool { return s.Start <= other.Start && other.End <= s.End }

// Overlaps reports whether the spans share a position.
func (s Span) Overlaps(other Span) bool { return s.Start < other.End && other.Start < s.End }

// Gap is the number of positions between the spans: 0 if they touch or overlap.
func (s Span) Gap(other Span) int { return max(0, other.Start-s.End, s.Start-other.End) }

// Compare orders spans by start, then by end.
func (s Span) Compare(other Span) int {
	return cmp.Or(cmp.Compare(s.Start, other.Start), cmp.Compare(s.End, other.End))
}

// Mention is a span with the text that it covers.
type Mention struct {
	Span
	Text string `json:"text"`
}

// Argument is a mention that plays a role in an event.
type Argument struct {
	Role string `json:"role"`
	Mention
	// Event is the id of the event whose trigger this argument is, when events nest.
	Event      string  `json:"event,omitempty"`
	Confidence float32 `json:"confidence,omitempty"`
}

// Event is something that a text says happened. Trigger is nil in corpora that mark none.
type Event struct {
	ID         string            `json:"id,omitempty"`
	Type       string            `json:"type"`
	Trigger    *Mention          `json:"trigger,omitempty"`
	Arguments  []Argument        `json:"arguments"`
	Attributes map[string]string `json:"attributes,omitempty"`
	Confidence float32           `json:"confidence,omitempty"`
}

// IDAt is the id that Eventsmith gives the event at a position in its document: E1, E2 and so on.
func IDAt(position int) string { return "E" + strconv.Itoa(position+1) }

// TriggerSpan is the trigger's span, or the zero span for an event without one.
func (e Event) TriggerSpan() Span {
	if e.Trigger == nil {
		return Span{}
	}
	return e.Trigger.Span
}

// Document is one text with its events.
type Document struct {
	ID     string  `json:"id"`
	Text   string  `json:"text"`
	Events []Event `json:"events"`
	// Group keeps documents together when a split is cut: a patient, an article.
	Group string `json:"group,omitempty"`
	// Extra holds the other fields of a text to extract from, which the output repeats.
	Extra []Field `json:"-"`
}

// Field is a named value of the user's own, as JSON.
type Field struct{ Name, JSON string }
