package candidate

import (
	"testing"

	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/score"
)

func TestTuneFindsTheThresholdsThatSeparateRightFromWrong(t *testing.T) {
	set := Set{
		Types:    []Type{{note, from('a', 'z'), .85}, {rule, from('a', 'z'), .75}},
		Triggers: []Trigger{trigger(deal, 'a', .17), trigger(deal, 'x', .12)},
		Arguments: []Argument{attached(deal, 'a', 0, 'b', .35), attached(deal, 'a', 0, 'c', .35),
			attached(deal, 'a', 0, 'd', .35), attached(deal, 'a', 1, 'e', .25)},
		Links: []Link{link('b', 'c', .75), link('c', 'd', .65)},
	}
	want := Thresholds{Type: .8, Trigger: .15, Argument: .3, Link: .7, Attribute: .5}
	gold := Documents([]event.Document{{Text: letters}}, []Set{set}, schema, want)
	for _, metric := range []string{score.Best, "TC"} {
		got, scores := Tune(gold, []Set{set}, schema, metric)
		if got != want || scores.Event.F1() != 100 {
			t.Errorf("%s: thresholds %+v with Event %.1f, want %+v with 100", metric, got, scores.Event.F1(), want)
		}
	}
}

func TestTuneTakesTheMiddleOfAPlateau(t *testing.T) {
	set := Set{Triggers: []Trigger{trigger(deal, 'a', .99), trigger(deal, 'x', .45)}}
	gold := Documents([]event.Document{{Text: letters}}, []Set{set}, schema, half)
	got, _ := Tune(gold, []Set{set}, schema, score.Best)
	if want := (Thresholds{Type: .5, Trigger: .7, Argument: .5, Link: .5, Attribute: .5}); got != want {
		t.Errorf("thresholds %+v, want %+v", got, want)
	}
}

func TestTuneScoresAModelThatPredictsNothing(t *testing.T) {
	gold := []event.Document{{Text: letters, Events: []event.Event{{Type: "Deal"}}}}
	got, scores := Tune(gold, []Set{{}}, schema, "ETI")
	if got != half || scores.ETI != (score.Counts{Gold: 1}) {
		t.Errorf("thresholds %+v and ETI %+v", got, scores.ETI)
	}
}
