// Package window cuts documents into the pieces that models see: a core of whole sentences with
// context on both sides. Prepare, training and extraction all cut text here.
package window

import (
	"sort"

	"eventsmith.dev/eventsmith/trainer/event"
)

// Window is a run of a document's tokens. Spans other than Offsets count tokens from its start.
type Window struct {
	// IDs are vocabulary ids, without [CLS] and [SEP]. There is at least one.
	IDs []int64
	// Offsets gives each token's code points in the document.
	Offsets []event.Span
	// Core is the part whose events belong to this window. A document's cores tile its tokens.
	Core event.Span
	// Events are the gold events of the core.
	Events []Event
}

// Event is a gold event in a window's tokens. Type indexes Schema.Types.
type Event struct {
	Type int
	// Trigger is the zero span for an event without a trigger.
	Trigger   event.Span
	Arguments []Argument
	// Attributes are as Schema.NumberValues gives them.
	Attributes []int
}

// Argument is a gold argument in a window's tokens. Role indexes its type's Roles.
type Argument struct {
	Role int
	Span event.Span
}

// InCore reports whether a token lies in the core rather than in the context.
func (w Window) InCore(token int) bool { return w.Core.Start <= token && token < w.Core.End }

// Tokens gives the tokens that a span of the document's code points touches.
func (w Window) Tokens(chars event.Span) event.Span {
	if chars.Empty() {
		return event.Span{}
	}
	return event.Span{
		Start: firstEndingAfter(w.Offsets, chars.Start),
		End:   sort.Search(len(w.Offsets), func(i int) bool { return w.Offsets[i].Start >= chars.End }),
	}
}

// Chars gives the code points in the document that a span of tokens covers.
func (w Window) Chars(tokens event.Span) event.Span {
	if tokens.Empty() {
		return event.Span{}
	}
	return event.Span{Start: w.Offsets[tokens.Start].Start, End: w.Offsets[tokens.End-1].End}
}
