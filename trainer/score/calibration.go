package score

import (
	"math"
	"slices"

	"eventsmith.dev/eventsmith/trainer/event"
)

// HasEvent reports whether a gold document has an event of this type on this trigger, as TC asks.
// For the empty trigger the type is enough, as for ETI.
func (g *Gold) HasEvent(doc int, typ string, trigger event.Span) bool {
	if trigger.Empty() {
		return g.has(doc, eti, item{typ: typ})
	}
	return g.has(doc, tc, item{typ: typ, trigger: trigger})
}

// HasArgument reports whether a gold document has this argument under this type and trigger, as AC+ asks.
func (g *Gold) HasArgument(doc int, typ string, trigger event.Span, role string, span event.Span) bool {
	return g.has(doc, acPlus, item{typ: typ, trigger: trigger, role: role, span: span})
}

func (g *Gold) has(doc, level int, it item) bool {
	if doc >= len(g.docs) {
		return false
	}
	_, found := slices.BinarySearchFunc(g.docs[doc][level], it, item.compare)
	return found
}

// Calibration compares confidences with how often they are right.
type Calibration struct {
	Events    Reliability `json:"events"`
	Arguments Reliability `json:"arguments"`
}

// Reliability holds predictions by their confidence: below 0.1, below 0.2, and so on.
type Reliability [10]Bin

// Bin is the predictions of like confidence.
type Bin struct {
	Predicted int `json:"predicted"`
	Right     int `json:"right"`
	// Expected is the sum of their confidences: how many would be right if those were true.
	Expected float64 `json:"expected"`
}

// Calibration judges events by HasEvent and arguments by HasArgument. As in every score, what a
// document repeats counts once.
func (g *Gold) Calibration(pred []event.Document) Calibration {
	var c Calibration
	seen := map[item]bool{}
	add := func(r *Reliability, it item, confidence float32, right bool) {
		if seen[it] {
			return
		}
		seen[it] = true
		bin := &r[max(0, min(int(confidence*float32(len(r))), len(r)-1))]
		bin.Predicted, bin.Expected = bin.Predicted+1, bin.Expected+float64(confidence)
		if right {
			bin.Right++
		}
	}
	for i, doc := range pred {
		clear(seen)
		for _, e := range doc.Events {
			trigger := e.TriggerSpan()
			add(&c.Events, item{typ: e.Type, trigger: trigger}, e.Confidence, g.HasEvent(i, e.Type, trigger))
			for _, a := range e.Arguments {
				add(&c.Arguments, item{typ: e.Type, trigger: trigger, role: a.Role, span: a.Span},
					a.Confidence, g.HasArgument(i, e.Type, trigger, a.Role, a.Span))
			}
		}
	}
	return c
}

// From adds up the bins from the given one on: From(9) is all at 0.9 or more.
func (r Reliability) From(first int) (sum Bin) {
	for _, bin := range r[first:] {
		sum = Bin{sum.Predicted + bin.Predicted, sum.Right + bin.Right, sum.Expected + bin.Expected}
	}
	return sum
}

// Gap is the expected calibration error, from 0 to 100: how far a bin's mean confidence lies from its
// share of right predictions, averaged over predictions.
func (r Reliability) Gap() float64 {
	var gap float64
	for _, bin := range r {
		gap += math.Abs(bin.Expected - float64(bin.Right))
	}
	return 100 * gap / float64(max(1, r.From(0).Predicted))
}
