// Package score compares predicted events with gold ones: micro precision, recall and F1 over
// per-document sets. One scorer serves every model.
package score

import (
	"encoding/json"
	"fmt"
	"strings"
)

// Counts are the sizes of the predicted set, the gold set and their intersection. They add up over
// documents before anything is divided.
type Counts struct {
	Right     int `json:"right"`
	Predicted int `json:"predicted"`
	Gold      int `json:"gold"`
}

func (c *Counts) add(more Counts) {
	c.Right, c.Predicted, c.Gold = c.Right+more.Right, c.Predicted+more.Predicted, c.Gold+more.Gold
}

// Precision is the percentage of predictions that are right, or 0 if there are none.
func (c Counts) Precision() float64 { return percent(c.Right, c.Predicted) }

// Recall is the percentage of gold items that were predicted, or 0 if there are none.
func (c Counts) Recall() float64 { return percent(c.Right, c.Gold) }

// F1 is the harmonic mean of precision and recall, from 0 to 100.
func (c Counts) F1() float64 { return percent(2*c.Right, c.Predicted+c.Gold) }

// MarshalJSON writes the rates beside the counts, for readers other than this package.
func (c Counts) MarshalJSON() ([]byte, error) {
	type counts Counts
	return json.Marshal(struct {
		counts
		Precision float64 `json:"precision"`
		Recall    float64 `json:"recall"`
		F1        float64 `json:"f1"`
	}{counts(c), c.Precision(), c.Recall(), c.F1()})
}

func percent(part, whole int) float64 {
	if whole == 0 {
		return 0
	}
	return 100 * float64(part) / float64(whole)
}

// Scores are all the measures of one set of predictions. Each comment says what must match.
type Scores struct {
	TI     Counts `json:"TI"`    // trigger span
	TC     Counts `json:"TC"`    // trigger span, type
	AI     Counts `json:"AI"`    // type, argument span
	AC     Counts `json:"AC"`    // type, argument span, role
	AIPlus Counts `json:"AI+"`   // type, argument span, trigger span
	ACPlus Counts `json:"AC+"`   // type, argument span, role, trigger span
	Event  Counts `json:"Event"` // type, trigger span, the whole set of (role, span)
	ETI    Counts `json:"ETI"`   // type

	// TypeDetection has ETI's gold items as positives. A negative is a document and a type that
	// the gold uses, but not in that document.
	TypeDetection Detection `json:"typeDetection"`
	// ArgumentDetection has AC's gold items as positives. A negative is a document and a
	// (type, role) that the gold uses, but not in that document; any span there accepts it.
	ArgumentDetection Detection `json:"argumentDetection"`

	// Attributes is zero where neither the gold nor the predictions have any.
	Attributes AttributeScores `json:"attributes,omitzero"`
}

// Best names the default metric: the mean of TC and AC+, or the Sole score that the gold allows.
const Best = "best"

// Metrics names the counts in Scores, in the order in which tables show them.
var Metrics = []string{"TI", "TC", "AI", "AC", "AI+", "AC+", "Event", "ETI"}

// all lists the counts in the order of Metrics.
func (s *Scores) all() [levels]*Counts {
	return [levels]*Counts{&s.TI, &s.TC, &s.AI, &s.AC, &s.AIPlus, &s.ACPlus, &s.Event, &s.ETI}
}

// Counts gives the counts behind one of Metrics, and whether name is one.
func (s Scores) Counts(name string) (Counts, bool) {
	for i, counts := range s.all() {
		if Metrics[i] == name {
			return *counts, true
		}
	}
	return Counts{}, false
}

// Metric gives the F1 of one of Metrics, or the value of Best.
func (s Scores) Metric(name string) (float64, error) {
	if name == Best {
		if name = s.Sole(); name == "" {
			return (s.TC.F1() + s.ACPlus.F1()) / 2, nil
		}
	}
	counts, ok := s.Counts(name)
	if !ok {
		return 0, fmt.Errorf("unknown score %q; use %s or %s", name, strings.Join(Metrics, ", "), Best)
	}
	return counts.F1(), nil
}

// Sole names the score that Best comes down to where the gold lacks triggers or arguments, and is
// otherwise empty.
func (s Scores) Sole() string {
	switch {
	case s.TC.Gold == 0 && s.AC.Gold == 0:
		return "ETI"
	case s.TC.Gold == 0:
		return "AC"
	case s.ACPlus.Gold == 0:
		return "TC"
	}
	return ""
}
