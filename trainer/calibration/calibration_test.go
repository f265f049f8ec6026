package calibration

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/score"
)

var schema = event.Schema{Types: []event.Type{{Name: "Cause", Roles: []string{"Theme"}, EventRoles: []string{"Theme"}, Triggered: true}}}

func at(start int) event.Span { return event.Span{Start: start, End: start + 1} }

// overconfident gives documents whose candidates of probability p are right p*p of the time. Each trigger
// has one argument, on the next trigger and for the last on the first, so the candidates nest in a circle.
func overconfident(seed uint64, documents int, tagger bool) (gold []event.Document, sets []candidate.Set) {
	rng := rand.New(rand.NewPCG(seed, 0))
	for i := range documents {
		doc, set := event.Document{ID: fmt.Sprint(i), Text: fmt.Sprintf("%012d", i)}, candidate.Set{}
		for _, pair := range [][2]int{{0, 3}, {3, 9}, {9, 0}} {
			p, q := rng.Float32(), rng.Float32()
			a := candidate.Argument{Span: at(pair[1]), Trigger: at(pair[0]), P: q}
			if tagger {
				a.Trigger, a.Core = event.Span{}, event.Span{End: 12}
			}
			set.Add(candidate.Set{Triggers: []candidate.Trigger{{Span: at(pair[0]), P: p}}, Arguments: []candidate.Argument{a}})
			e := event.Event{Type: "Cause", Trigger: &event.Mention{Span: at(pair[0])}}
			if rng.Float32() < q*q {
				e.Arguments = []event.Argument{{Role: "Theme", Span: at(pair[1])}}
			}
			if rng.Float32() < p*p {
				doc.Events = append(doc.Events, e)
			}
		}
		gold, sets = append(gold, doc), append(sets, set)
	}
	return gold, sets
}

func fitted(documents int, tagger bool) Decoder {
	d := Decoder{Schema: schema, Thresholds: candidate.Even}
	d.Fit(overconfident(1, documents, tagger))
	return d
}

func TestAboutNineInTenAtPointNineAreRight(t *testing.T) {
	gold, sets := overconfident(2, 4000, false)
	raw := score.NewGold(gold).Calibration(candidate.Documents(gold, sets, schema, candidate.Even))
	c := score.NewGold(gold).Calibration(fitted(2000, false).Documents(gold, sets, 0))
	if raw.Events.Gap() < 10 || raw.Arguments.Gap() < 10 || c.Events.Gap() > 3 || c.Arguments.Gap() > 3 {
		t.Errorf("errors went from %.1f and %.1f to %.1f and %.1f", raw.Events.Gap(), raw.Arguments.Gap(), c.Events.Gap(), c.Arguments.Gap())
	}
	if near := c.Events.From(8); math.Abs(float64(near.Right)/float64(near.Predicted)-0.9) > 0.03 {
		t.Errorf("of the events from 0.8 to 1, %d of %d are right", near.Right, near.Predicted)
	}
}

func TestADevDocumentsConfidencesOweNothingToItsOwnGold(t *testing.T) {
	gold, sets := overconfident(1, 40, false)
	sets[0].Triggers[0].P = 0.99
	fit := func(events ...event.Event) (event.Document, Curves) {
		d := Decoder{Schema: schema, Thresholds: candidate.Even}
		gold[0].Events = events
		crossFitted := d.Fit(gold, sets)
		return crossFitted[0], d.Curves
	}
	wrong, curves := fit()
	right, otherCurves := fit(event.Event{Type: "Cause", Trigger: &event.Mention{Span: at(0)}})
	if !reflect.DeepEqual(wrong, right) || reflect.DeepEqual(curves, otherCurves) {
		t.Errorf("predictions %+v and %+v should agree, and the final curves differ", wrong, right)
	}
}

func TestTheMinimumConfidenceTradesBothWaysAndOnlyEverRemoves(t *testing.T) {
	for _, tagger := range []bool{false, true} {
		d := fitted(300, tagger)
		gold, sets := overconfident(2, 300, tagger)
		usual := d.Documents(gold, sets, 0)
		if !reflect.DeepEqual(score.Of(gold, usual), score.Of(gold, candidate.Documents(gold, sets, schema, d.Thresholds))) {
			t.Error("calibration changed what the thresholds keep")
		}
		wider := d.Documents(gold, sets, 0.001)
		low, middle, high := score.Of(gold, wider).TC, score.Of(gold, usual).TC, score.Of(gold, d.Documents(gold, sets, 0.8)).TC
		if low.Recall() <= middle.Recall() || high.Precision() <= middle.Precision() {
			t.Errorf("low, usual and high give %+v, %+v and %+v", low, middle, high)
		}
		for _, least := range []float32{0.1, 0.3, 0.6, 0.8} {
			narrower := d.Documents(gold, sets, least)
			if s := score.Of(wider, narrower); s.TC.Right != s.TC.Predicted || s.ACPlus.Right != s.ACPlus.Predicted {
				t.Errorf("raising the minimum to %g adds items: %+v", least, s)
			}
			wantSureAndAcyclic(t, narrower, least)
			wider = narrower
		}
	}
}

func wantSureAndAcyclic(t *testing.T, docs []event.Document, least float32) {
	t.Helper()
	for _, doc := range docs {
		byID := map[string]event.Event{}
		for _, e := range doc.Events {
			byID[e.ID] = e
		}
		var walk func(e event.Event, depth int)
		walk = func(e event.Event, depth int) {
			if e.Confidence < least || depth > len(doc.Events) {
				t.Fatalf("at %g, a doubtful event, a cycle or a link to no event in %+v", least, doc)
			}
			for _, a := range e.Arguments {
				if a.Confidence < least || a.Confidence > e.Confidence {
					t.Fatalf("at %g, argument %+v of %+v", least, a, e)
				}
				if a.Event != "" {
					walk(byID[a.Event], depth+1)
				}
			}
		}
		for _, e := range doc.Events {
			walk(e, 1)
		}
	}
}

func TestAFewRightAnswersMakeNoCertainty(t *testing.T) {
	if p := fitCurve([]example{{p: 0.6, right: true}, {p: 0.6, right: true}}).At(0.99); p < 0.6 || p > 0.8 {
		t.Errorf("two right of two give %g", p)
	}
	if p := fitCurve(nil).At(0.3); p != 0.3 {
		t.Errorf("no examples turn 0.3 into %g", p)
	}
}

func TestCurvesAreReadBackAndDamagedOnesRefused(t *testing.T) {
	d, dir := fitted(100, false), t.TempDir()
	var loaded Decoder
	if found, err := loaded.Load(dir); found || err != nil {
		t.Errorf("an empty folder gives %v, %v", found, err)
	}
	if err := d.Save(dir); err != nil {
		t.Fatal(err)
	}
	if found, err := loaded.Load(dir); !found || err != nil || !reflect.DeepEqual(loaded.Curves, d.Curves) {
		t.Errorf("got %v, %v, %v", loaded.Curves, found, err)
	}
	if err := os.WriteFile(filepath.Join(dir, FileName), []byte(`{"format": 1, "config": {"types": [{"p": 0.5, "rate": 7}]}}`), 0o600); err != nil {
		t.Fatal(err)
	}
	if _, err := loaded.Load(dir); err == nil || !strings.Contains(err.Error(), FileName) {
		t.Errorf("error = %v", err)
	}
}
