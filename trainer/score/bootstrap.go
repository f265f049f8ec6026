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

// fewestGroups is how many it takes to draw groups. Fewer give too few different samples for an interval.
const fewestGroups = 20

// unitsOf numbers what the bootstrap draws, for each document: its group, whose documents resemble each
// other and so are not separate evidence, or else itself.
func unitsOf(docs []event.Document) []int {
	units, groups, count := make([]int, len(docs)), map[string]int{}, 0
	for i, doc := range docs {
		unit, known := groups[doc.Group]
		if !known || doc.Group == "" {
			unit, groups[doc.Group], count = count, count, count+1
		}
		units[i] = unit
	}
	if count < fewestGroups {
		for i := range units {
			units[i] = i
		}
	}
	return units
}

// Resample scores pred, which has a document for each gold one, on samples drawn with replacement. The
// draws depend only on the gold, so all results for one Gold are paired.
func (g *Gold) Resample(pred []event.Document) Resampled {
	var (
		found  sets
		byUnit [][levels]Counts
	)
	for i, unit := range g.units {
		if unit == len(byUnit) {
			byUnit = append(byUnit, [levels]Counts{})
		}
		found.fill(pred[i].Events)
		for level := range levels {
			byUnit[unit][level].add(found.against(&g.docs[i], level))
		}
	}
	random := rand.New(rand.NewPCG(1, 1))
	resampled := make(Resampled, Resamples)
	for r := range resampled {
		sums := resampled[r].all()
		for range byUnit {
			for level, counts := range &byUnit[random.IntN(len(byUnit))] {
				sums[level].add(counts)
			}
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
