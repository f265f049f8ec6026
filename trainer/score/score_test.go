package score_test

import (
	"encoding/json"
	"math"
	"reflect"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/internal/sharedtest"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/score"
)

const noTrigger = -1

func at(i int) event.Mention { return event.Mention{Start: i, End: i + 1} }

func arg(role string, i int) event.Argument { return event.Argument{Role: role, Mention: at(i)} }

func ev(typ string, trigger int, arguments ...event.Argument) event.Event {
	e := event.Event{Type: typ, Arguments: arguments}
	if trigger != noTrigger {
		e.Trigger = new(at(trigger))
	}
	return e
}

func docs(events ...[]event.Event) []event.Document {
	all := make([]event.Document, len(events))
	for i := range all {
		all[i].Events = events[i]
	}
	return all
}

func one(events ...event.Event) []event.Document { return docs(events) }

func counts(right, predicted, gold int) score.Counts {
	return score.Counts{Right: right, Predicted: predicted, Gold: gold}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func near(t *testing.T, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) < 0.01) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEachMistakeCostsOnlyTheScoresThatLookAtIt(t *testing.T) {
	gold := one(ev("Buy", 0, arg("who", 1)))
	for name, c := range map[string]struct {
		pred  event.Event
		right string
	}{
		"none":          {ev("Buy", 0, arg("who", 1)), "TI TC AI AC AI+ AC+ Event ETI"},
		"type":          {ev("Sell", 0, arg("who", 1)), "TI"},
		"trigger":       {ev("Buy", 5, arg("who", 1)), "AI AC ETI"},
		"no trigger":    {ev("Buy", noTrigger, arg("who", 1)), "AI AC ETI"},
		"role":          {ev("Buy", 0, arg("what", 1)), "TI TC AI AI+ ETI"},
		"span":          {ev("Buy", 0, arg("who", 2)), "TI TC ETI"},
		"one more span": {ev("Buy", 0, arg("who", 1), arg("who", 2)), "TI TC AI AC AI+ AC+ ETI"},
	} {
		var right []string
		for _, metric := range score.Metrics {
			if got, _ := score.Of(gold, one(c.pred)).Counts(metric); got.Right == 1 {
				right = append(right, metric)
			}
		}
		equal(t, name+": "+strings.Join(right, " "), name+": "+c.right)
	}
}

func TestOrderRepeatsAndLinksDoNotMatter(t *testing.T) {
	linked := arg("what", 2)
	linked.Event = "E1"
	gold := one(ev("Buy", 0, arg("who", 1), linked))
	pred := one(ev("Buy", 0, arg("what", 2), arg("who", 1), arg("what", 2)), ev("Buy", 0, arg("who", 1), arg("what", 2)))
	equal(t, score.Of(gold, pred), score.Of(gold, gold))
	equal(t, pred[0].Events[0].Arguments, []event.Argument{arg("what", 2), arg("who", 1), arg("what", 2)})
}

func TestMergingEventsOfOneTriggerCostsOnlyTheEventScore(t *testing.T) {
	s := score.Of(one(ev("Buy", 0, arg("who", 1)), ev("Buy", 0, arg("who", 2))), one(ev("Buy", 0, arg("who", 1), arg("who", 2))))
	equal(t, []score.Counts{s.TC, s.ACPlus, s.Event}, []score.Counts{counts(1, 1, 1), counts(2, 2, 2), counts(0, 1, 2)})
}

func TestCountsAddUpOverDocumentsAndNeverMatchAcrossThem(t *testing.T) {
	gold := docs([]event.Event{ev("Buy", 0), ev("Buy", 1), ev("Buy", 2)}, []event.Event{ev("Buy", 7)})
	tc := score.Of(gold, docs([]event.Event{ev("Buy", 0)}, []event.Event{ev("Buy", 1)})).TC
	equal(t, tc, counts(1, 2, 4))
	near(t, tc.Precision(), 50)
	near(t, tc.Recall(), 25)
	near(t, tc.F1(), 33.33)
	equal(t, score.Of(gold, gold[:1]).TC, counts(3, 3, 4))
	equal(t, score.Of(gold[:1], gold).TC, counts(3, 4, 3))
}

func TestBestFallsBackOnACWithoutTriggers(t *testing.T) {
	best := func(gold, pred []event.Document) float64 {
		value, err := score.Of(gold, pred).Metric(score.Best)
		equal(t, err, nil)
		return value
	}
	near(t, best(one(ev("Buy", 0, arg("who", 1))), one(ev("Buy", 0, arg("who", 2)))), 50)
	triggerless := one(ev("Case", noTrigger, arg("age", 1)))
	near(t, best(triggerless, triggerless), 100)
	near(t, best(nil, nil), 0)
	equal(t, score.Of(triggerless, triggerless).TI, counts(0, 0, 0))
	if _, err := (score.Scores{}).Metric("F1"); err == nil || !strings.Contains(err.Error(), "AC+") {
		t.Errorf("got %v, want the names listed", err)
	}
}

func TestDetectionCountsEmptySlotsOfTheGoldAsNegatives(t *testing.T) {
	// 3 documents × 2 types less 2 present; 3 documents × 3 (type, role) slots less 3 filled.
	gold := score.NewGold(docs(
		[]event.Event{ev("Buy", 0, arg("who", 1), arg("who", 2), arg("what", 3))},
		[]event.Event{ev("Sell", 0, arg("who", 1))},
		nil,
	))
	s := gold.Score(docs(
		[]event.Event{ev("Buy", 0, arg("who", 1), arg("what", 9))},
		[]event.Event{ev("Unknown", 0, arg("who", 1))},
		[]event.Event{ev("Sell", 0, arg("who", 1), arg("who", 2))},
	))
	equal(t, s.TypeDetection, score.Detection{FalseAcceptances: 1, Negatives: 4, FalseRejections: 1, Positives: 2})
	equal(t, s.ArgumentDetection, score.Detection{FalseAcceptances: 1, Negatives: 6, FalseRejections: 3, Positives: 4})
	near(t, s.TypeDetection.FAR(), 25)
	near(t, s.TypeDetection.FRR(), 50)
	near(t, s.TypeDetection.DCF(), 37.5)
	equal(t, gold.Score(nil).ArgumentDetection, score.Detection{Negatives: 6, FalseRejections: 4, Positives: 4})
}

func TestByTypeListsTypesOfEitherSide(t *testing.T) {
	got := map[string]score.Counts{}
	for _, row := range score.ByType(one(ev("Buy", 0), ev("Sell", 1)), one(ev("Buy", 0), ev("Rent", 1))) {
		got[row.Type] = row.Scores.TI
	}
	equal(t, got, map[string]score.Counts{"Buy": counts(1, 1, 1), "Rent": counts(0, 1, 0), "Sell": counts(0, 0, 1)})
}

func TestScoresSurviveJSONAndShowTheirRates(t *testing.T) {
	scores := score.Of(one(ev("Buy", 0, arg("who", 1))), one(ev("Buy", 0)))
	data, err := json.Marshal(scores)
	equal(t, err, nil)
	for _, want := range []string{`"TC":{"right":1,"predicted":1,"gold":1,"precision":100,"recall":100,"f1":100}`, `"dcf":50`} {
		if !strings.Contains(string(data), want) {
			t.Errorf("%s lacks %s", data, want)
		}
	}
	var again score.Scores
	equal(t, json.Unmarshal(data, &again), nil)
	equal(t, again, scores)
}

func TestFewFCHasItsKnownGoldCounts(t *testing.T) {
	gold, err := corpus.Read(sharedtest.Path(t, "data/fewfc/test.json"), corpus.Options{})
	if err != nil {
		t.Fatal(err)
	}
	s := score.Of(gold, gold)
	all := func(n int) score.Counts { return counts(n, n, n) }
	equal(t, []score.Counts{s.TI, s.TC, s.AI, s.AC}, []score.Counts{all(1020), all(1165), all(3727), all(3771)})
}

func TestPairOrdersByIDAndListsWhatIsMissing(t *testing.T) {
	a, b, c := event.Document{ID: "a", Text: "x"}, event.Document{ID: "b", Text: "y"}, event.Document{ID: "c", Text: "z"}
	labelled := b
	labelled.Events = []event.Event{ev("Buy", 0)}
	paired, missing, err := score.Pair([]event.Document{a, labelled, c}, []event.Document{c, a})
	equal(t, err, nil)
	equal(t, paired, []event.Document{a, b, c})
	equal(t, missing, []string{"b"})
}

func TestPairNamesEveryFault(t *testing.T) {
	gold := []event.Document{{ID: "a", Text: "café au lait"}, {ID: "b"}, {ID: "b"}}
	pred := append([]event.Document{{ID: "a", Text: "café noir"}, {ID: "z"}}, make([]event.Document, 2)...)
	check := func(pred []event.Document, wants ...string) {
		_, _, err := score.Pair(gold, pred)
		for _, want := range wants {
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
		}
	}
	check(pred, `gold documents 2 and 3 share the id "b"`, "predicted document 3 has no id",
		`"z" is not in the gold`, `"a": the predicted text differs from the gold from character 5 on`)
	check(make([]event.Document, 14), "and 5 more")
}
