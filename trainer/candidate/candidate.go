// Package candidate holds what a model considers possible in a document, with probabilities, and
// turns it into events. Every model and the fusion end here.
package candidate

import "eventsmith.dev/eventsmith/trainer/event"

// Floor is the probability below which models leave a candidate out.
const Floor = 0.02

// Set is everything proposed for one document. Spans count code points. Type fields index
// Schema.Types and Role fields that type's Roles. Overlapping windows may repeat a candidate:
// the higher probability counts.
type Set struct {
	Types     []Type     `json:"types,omitempty"`
	Triggers  []Trigger  `json:"triggers,omitempty"`
	Arguments []Argument `json:"arguments,omitempty"`
	Links     []Link     `json:"links,omitempty"`
	// Attributes is empty unless the schema has some.
	Attributes []Attributes `json:"attributes,omitempty"`
}

// Type says that an event of this type occurs in the stretch Core. Classifiers give one for every
// type and window; other models give one only for an event without a trigger.
type Type struct {
	Type int        `json:"type"`
	Core event.Span `json:"core"`
	P    float32    `json:"p"`
}

// Trigger says that Span triggers an event of this type.
type Trigger struct {
	Type int        `json:"type"`
	Span event.Span `json:"span"`
	P    float32    `json:"p"`
	// Needed lets it pass any threshold. The fusion sets it on the best trigger of a type that it has found.
	Needed bool `json:"needed,omitempty"`
}

func (t Trigger) passes(threshold float32) bool { return t.Needed || t.P >= threshold }

// Filler is a span in a role.
type Filler struct {
	Role int        `json:"role"`
	Span event.Span `json:"span"`
}

// Argument says that a filler belongs to an event of this type.
type Argument struct {
	Type int `json:"type"`
	Filler
	// Trigger is the event's trigger, or the zero span for an event without one.
	Trigger event.Span `json:"trigger,omitzero"`
	// Core is set instead of Trigger by a tagger, which does not say whose argument this is: the
	// event's trigger, if it has one, starts inside Core.
	Core event.Span `json:"core,omitzero"`
	P    float32    `json:"p"`
}

// Link is the probability that two arguments of one type and trigger belong to the same event.
// A pair without a link does.
type Link struct {
	Type    int        `json:"type"`
	Trigger event.Span `json:"trigger"`
	A       Filler     `json:"a"`
	B       Filler     `json:"b"`
	P       float32    `json:"p"`
}

// Thresholds are the least probabilities at which candidates become events.
type Thresholds struct {
	Type      float32 `json:"type"`
	Trigger   float32 `json:"trigger"`
	Argument  float32 `json:"argument"`
	Link      float32 `json:"link"`
	Attribute float32 `json:"attribute"`
}

// Even are the thresholds at which a candidate is as likely as not.
var Even = Thresholds{Type: 0.5, Trigger: 0.5, Argument: 0.5, Link: 0.5, Attribute: 0.5}

// Add appends another window's candidates.
func (s *Set) Add(other Set) {
	s.Types = append(s.Types, other.Types...)
	s.Triggers = append(s.Triggers, other.Triggers...)
	s.Arguments = append(s.Arguments, other.Arguments...)
	s.Links = append(s.Links, other.Links...)
	s.Attributes = append(s.Attributes, other.Attributes...)
}
