package score

import (
	"math"
	"math/rand/v2"
	"slices"

	"eventsmith.dev/eventsmith/trainer/event"
)

// Resamples is how often the bootstrap draws the documents anew.
const Resamples = 1000

// Confidence is the share of the resampled differences that an Interval holds.
const Confidence = 0.95

// Resampled holds the counts of one set of predictions on each resample of the documents.
type Resampled []Scores

// Resample scores pred, which has a document for each gold one, on samples drawn with replacement. The
// draws depend only on the number of documents, so all results for one Gold are paired.
func (g *Gold) Resample(pred []event.Document) Resampled {
	var found sets
	byDocument := make([][levels]Counts, len(g.docs))
	for i, gold := range g.docs {
		found.fill(pred[i].Events)
		for level := range levels {
			byDocument[i][level] = Counts{Right: common(gold[level], found[level]), Predicted: len(found[level]), Gold: len(gold[level])}
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	resampled := make(Resampled, Resamples)
	for r := range resampled {
		var sums [levels]Counts
		for range byDocument {
			drawn := &byDocument[random.IntN(len(byDocument))]
			for level := range sums {
				sums[level].Right += drawn[level].Right
				sums[level].Predicted += drawn[level].Predicted
				sums[level].Gold += drawn[level].Gold
			}
		}
		for level, counts := range resampled[r].all() {
			*counts = sums[level]
		}
	}
	return resampled
}

// Interval is a range that holds a difference with Confidence.
type Interval struct {
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}

// Decides reports whether the interval leaves out 0.
func (i Interval) Decides() bool { return i.Low > 0 || i.High < 0 }

// Paired gives the percentile interval of a's score less b's. Each side has one or more runs, such as
// seeds, and counts with their mean. The metric is one that Scores.Metric knows.
func Paired(a, b []Resampled, metric string) Interval {
	mean := func(runs []Resampled, resample int) (sum float64) {
		for _, run := range runs {
			value, _ := run[resample].Metric(metric)
			sum += value
		}
		return sum / float64(len(runs))
	}
	differences := make([]float64, Resamples)
	for r := range differences {
		differences[r] = mean(a, r) - mean(b, r)
	}
	slices.Sort(differences)
	tail := int(math.Round(Resamples * (1 - Confidence) / 2))
	return Interval{Low: differences[tail-1], High: differences[Resamples-tail]}
}
