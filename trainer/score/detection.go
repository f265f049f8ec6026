package score

import "encoding/json"

// Detection counts the two kinds of error in MFHEE's eq. 6-8. Positives and Negatives depend on
// the gold alone, so the rates of different models share their denominators.
type Detection struct {
	FalseAcceptances int `json:"falseAcceptances"`
	Negatives        int `json:"negatives"`
	FalseRejections  int `json:"falseRejections"`
	Positives        int `json:"positives"`
}

// FAR is the percentage of negatives that were accepted (eq. 6).
func (d Detection) FAR() float64 { return percent(d.FalseAcceptances, d.Negatives) }

// FRR is the percentage of positives that were rejected (eq. 7).
func (d Detection) FRR() float64 { return percent(d.FalseRejections, d.Positives) }

// DCF is the detection cost from 0 to 100 (eq. 8), with the paper's costs of 1 and prior of 0.5.
func (d Detection) DCF() float64 { return (d.FAR() + d.FRR()) / 2 }

// MarshalJSON writes the rates beside the counts, for readers other than this package.
func (d Detection) MarshalJSON() ([]byte, error) {
	type detection Detection
	return json.Marshal(struct {
		detection
		FAR float64 `json:"far"`
		FRR float64 `json:"frr"`
		DCF float64 `json:"dcf"`
	}{detection(d), d.FAR(), d.FRR(), d.DCF()})
}

func (d *Detection) complete(positives Counts, negatives int) {
	d.Positives, d.FalseRejections, d.Negatives = positives.Gold, positives.Gold-positives.Right, negatives
}

// inventory defines the negatives of one level: the slots that the gold uses somewhere, in each
// document that leaves them empty.
type inventory struct {
	known     map[item]bool
	filled    [][]item // by document
	negatives int
}

func newInventory(docs []sets, level int) inventory {
	v := inventory{known: map[item]bool{}, filled: make([][]item, len(docs))}
	filled := 0
	for i := range docs {
		v.filled[i] = slots(nil, docs[i][level])
		filled += len(v.filled[i])
		for _, slot := range v.filled[i] {
			v.known[slot] = true
		}
	}
	v.negatives = len(docs)*len(v.known) - filled
	return v
}

// accepted counts the negatives of one document among the predicted slots.
func (v inventory) accepted(doc int, predicted []item) int {
	known := 0
	for _, slot := range predicted {
		if v.known[slot] {
			known++
		}
	}
	return known - common(v.filled[doc], predicted)
}

// slots appends the labels that items use, without their spans and each once.
func slots(to, items []item) []item {
	for _, it := range items {
		to = append(to, item{typ: it.typ, role: it.role})
	}
	return distinct(to)
}
