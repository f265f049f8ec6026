package curve_test

import (
	"context"
	"slices"
	"testing"

	"eventsmith.dev/eventsmith/experiment/curve"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/trainer/report"
)

func progress(step int) report.Progress {
	p := report.Progress{Step: step, Steps: 100, Epochs: 10, Loss: 1 / float64(step)}
	if step >= 10 {
		p.Dev, p.DevEpoch = new(float64(step/10)), step/10
	}
	return p
}

func TestACurveIsWholeAfterAKillAResumeAndALateWriteOfTheOldAttempt(t *testing.T) {
	s, err := store.Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	var want curve.Curve
	for step := 1; step <= 100; step++ {
		want.Add(progress(step))
	}
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	first := curve.Record(ctx, s, "train/a")
	for step := 1; step <= 45; step++ {
		if first.Add(progress(step)); step == 40 {
			interrupt()
			first.Flush(ctx) // the checkpoint
		}
	}
	second := curve.Record(t.Context(), s, "train/a")
	for step := 41; step <= 100; step++ {
		second.Add(progress(step))
	}
	second.Close()
	for _, when := range []string{"without", "with"} {
		got, err := curve.Load(t.Context(), s, "train/a")
		if err != nil || !slices.Equal(got.Loss, want.Loss) || !slices.Equal(got.Dev, want.Dev) || len(got.Dev) != 10 {
			t.Errorf("%s the late write: %d losses and %d scores: %v", when, len(got.Loss), len(got.Dev), err)
		}
		first.Close()
	}
}

func TestThinningKeepsTheEndsAndSpikes(t *testing.T) {
	var c curve.Curve
	for i := range 10_000 {
		c.Loss = append(c.Loss, curve.Point{float64(i), 1})
	}
	c.Loss[4321][1] = 9
	got := c.Thinned(100).Loss
	if len(got) > 104 || got[0][0] != 0 || got[len(got)-1][0] != 9999 || !slices.Contains(got, curve.Point{4321, 9}) {
		t.Errorf("got %v", got)
	}
}
