package score_test

import (
	"math"
	"testing"

	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/score"
)

func TestCalibrationErrorIsTheGapOfEachBinByItsSize(t *testing.T) {
	on := func(start int, confidence float32) event.Event {
		return event.Event{Type: "A", Trigger: &event.Mention{Start: start, End: start + 1}, Confidence: confidence}
	}
	gold := []event.Document{{Events: []event.Event{on(0, 0), on(1, 0)}}}
	// From 0.9: two of three right, 2.8 expected. At 0.2: none of one. The repeat counts once.
	pred := []event.Document{{Events: []event.Event{on(0, 0.9), on(0, 0.9), on(1, 0.9), on(2, 1), on(3, 0.2)}}}
	c := score.NewGold(gold).Calibration(pred)
	if got, want := c.Events.Gap(), 100*(0.8+0.2)/4; math.Abs(got-want) > 1e-4 || c.Events.From(9).Predicted != 3 || c.Arguments.Gap() != 0 {
		t.Errorf("error = %g, want %g; bins %+v", got, want, c.Events)
	}
}
