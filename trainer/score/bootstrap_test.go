package score_test

import (
	"math"
	"strconv"
	"testing"

	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/score"
)

// rightOn gives 400 documents with one event each, which has the gold's type where right says so.
func rightOn(right func(doc int) bool) []event.Document {
	docs := make([]event.Document, 400)
	for i := range docs {
		docs[i].Events = []event.Event{{Type: map[bool]string{true: "gold", false: "other"}[right(i)]}}
	}
	return docs
}

func TestPairedIntervalsMatchTheBinomial(t *testing.T) {
	gold := score.NewGold(rightOn(func(int) bool { return true }))
	first := func(count int) score.Resampled { return gold.Resample(rightOn(func(i int) bool { return i < count })) }
	last := gold.Resample(rightOn(func(i int) bool { return i >= 200 }))
	// F1 is the share of right documents here, so a difference has the variance of the documents' differences.
	for name, c := range map[string]struct {
		a, b           []score.Resampled
		mean, variance float64
	}{
		"the same predictions":         {[]score.Resampled{first(200)}, []score.Resampled{first(200)}, 0, 0},
		"right on 40 documents more":   {[]score.Resampled{first(240)}, []score.Resampled{first(200)}, 0.1, 0.1 * 0.9},
		"right on the other half":      {[]score.Resampled{last}, []score.Resampled{first(200)}, 0, 1},
		"two seeds, one of them ahead": {[]score.Resampled{first(200), first(280)}, []score.Resampled{first(200)}, 0.1, 0.25 * 0.2 * 0.8},
	} {
		got, half := score.Paired(c.a, c.b, "ETI"), 100*1.96*math.Sqrt(c.variance/400)
		if slack := 0.15 * half; math.Abs(got.Low-(100*c.mean-half)) > slack || math.Abs(got.High-(100*c.mean+half)) > slack {
			t.Errorf("%s: got %+v, want %.2f ± %.2f", name, got, 100*c.mean, half)
		}
		if got.Decides() != (c.mean > 0) {
			t.Errorf("%s: %+v decides: %v", name, got, got.Decides())
		}
	}
}

func TestAGroupIsDrawnWholeUnlessThereAreFew(t *testing.T) {
	for size, draws := range map[int]float64{1: 400, 10: 40, 200: 400} {
		docs := rightOn(func(int) bool { return true })
		for i := range docs {
			docs[i].Group = strconv.Itoa(i / size)
		}
		gold := score.NewGold(docs)
		first, last := gold.Resample(rightOn(func(i int) bool { return i < 200 })), gold.Resample(rightOn(func(i int) bool { return i >= 200 }))
		got := score.Paired([]score.Resampled{first}, []score.Resampled{last}, "ETI")
		if want := 2 * 100 * 1.96 / math.Sqrt(draws); math.Abs(got.High-got.Low-want) > 0.15*want {
			t.Errorf("in groups of %d: got %+v, want a width of %.1f", size, got, want)
		}
	}
}
