package score

import "testing"

func TestBestCountsOnlyWhatTheGoldHas(t *testing.T) {
	half, all := Counts{Right: 1, Predicted: 2, Gold: 2}, Counts{Right: 2, Predicted: 2, Gold: 2}
	for name, c := range map[string]struct {
		scores Scores
		want   float64
	}{
		"triggers and arguments": {Scores{ETI: all, TC: all, AC: all, ACPlus: half}, 75},
		"no arguments":           {Scores{ETI: all, TC: half}, 50},
		"no triggers":            {Scores{ETI: all, AC: half, ACPlus: all}, 50},
		"types alone":            {Scores{ETI: half}, 50},
	} {
		if got, err := c.scores.Metric(Best); err != nil || got != c.want {
			t.Errorf("%s: got %v, %v; want %v", name, got, err, c.want)
		}
	}
}
