package candidate

import (
	"cmp"
	"slices"

	"eventsmith.dev/eventsmith/trainer/event"
)

// Attributes is what a model believes of the attributes of an event of this type and trigger.
type Attributes struct {
	Type    int        `json:"type"`
	Trigger event.Span `json:"trigger,omitzero"`
	// Argument, if set, narrows this to the events that have that span as an argument: "binds A but
	// not B" is two events on one trigger, and only one is negated.
	Argument event.Span `json:"argument,omitzero"`
	// P has a probability for each value of each of Schema.Attributes. What an attribute's values
	// leave of 1 is the probability that the event lacks it.
	P [][]float32 `json:"p"`
}

func (a Attributes) compare(b Attributes) int {
	return cmp.Or(a.Type-b.Type, a.Trigger.Compare(b.Trigger), a.Argument.Compare(b.Argument))
}

func (a Attributes) fits(schema event.Schema) bool {
	return slices.EqualFunc(a.P, schema.Attributes, func(p []float32, of event.Attribute) bool { return len(p) == len(of.Values) })
}

// AttributesOf gives a clean set's probabilities for the events that have this argument, or failing
// that for all on the trigger. It is nil if the set has neither.
func (s Set) AttributesOf(typ int, trigger, argument event.Span) [][]float32 {
	for _, span := range [...]event.Span{argument, {}} {
		if at, found := slices.BinarySearchFunc(s.Attributes, Attributes{Type: typ, Trigger: trigger, Argument: span}, Attributes.compare); found {
			return s.Attributes[at].P
		}
	}
	return nil
}

// MeanAttributes averages those of the opinions that are not nil, and is nil if all are.
func MeanAttributes(opinions [][][]float32) (mean [][]float32) {
	opinions = slices.DeleteFunc(slices.Clone(opinions), func(p [][]float32) bool { return p == nil })
	for _, opinion := range opinions {
		for attribute, values := range opinion {
			if attribute == len(mean) {
				mean = append(mean, make([]float32, len(values)))
			}
			for value, p := range values {
				mean[attribute][value] += p / float32(len(opinions))
			}
		}
	}
	return mean
}

// attributes decides an event's from the mean over its arguments. It has an attribute if its values
// together reach the threshold, and then the likeliest of them.
func (s Set) attributes(schema event.Schema, typ int, trigger event.Span, arguments []Argument, threshold float32) map[string]string {
	if len(s.Attributes) == 0 {
		return nil
	}
	var opinions [][][]float32
	for _, a := range arguments {
		opinions = append(opinions, s.AttributesOf(typ, trigger, a.Span))
	}
	mean := MeanAttributes(opinions)
	if mean == nil {
		mean = s.AttributesOf(typ, trigger, event.Span{})
	}
	values := make([]int, len(mean))
	for i, ps := range mean {
		var present float32
		for _, p := range ps {
			present += p
		}
		if values[i] = event.Absent; present >= threshold {
			values[i] = slices.Index(ps, slices.Max(ps))
		}
	}
	return schema.NameValues(values)
}
