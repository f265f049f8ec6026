package report_test

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
	"eventsmith.dev/eventsmith/trainer/settings"
)

// all gives the same F1 on every score.
func all(f1 int) score.Scores { return counted(score.Counts{Right: f1, Predicted: 100, Gold: 100}) }

func counted(c score.Counts) score.Scores {
	d := score.Detection{FalseAcceptances: c.Predicted - c.Right, Negatives: 1000, FalseRejections: c.Gold - c.Right, Positives: c.Gold}
	return score.Scores{TI: c, TC: c, AI: c, AC: c, AIPlus: c, ACPlus: c, Event: c, ETI: c, TypeDetection: d, ArgumentDetection: d}
}

var silent = counted(score.Counts{Gold: 100})

func typesOnly(f1 int) score.Scores {
	s := silent
	s.ETI, s.TypeDetection = all(f1).ETI, all(f1).TypeDetection
	return s
}

func trained(name string, seed int64, dev, test score.Scores) report.Outcome {
	kind, _ := settings.KindNamed(name)
	return report.Outcome{Name: name, Kind: name, Task: kind.Task, Run: report.Run{
		Seed: seed, Dev: dev, Test: test,
		Training: &report.Training{
			Encoder: "scratch", Architecture: "conv-bilstm", Device: "cpu", Precision: "fp32",
			Parameters: 1_250_000, BestEpoch: 2, Epochs: make([]report.Epoch, 3), Seconds: 75.2,
		},
	}}
}

func failed(name string, seed int64, why string) report.Outcome {
	return report.Outcome{Name: name, Run: report.Run{Seed: seed, Failure: why}}
}

func fused(dev, test score.Scores) report.Outcome {
	return report.Outcome{Name: "mfhee", Task: settings.Joint, Run: report.Run{Seed: 1, Dev: dev, Test: test, Fusion: &report.Fusion{
		Members: []string{"bert-rcnn", "idcnn"}, Documents: 40, Folds: 5,
		Levels: []report.FusionLevel{
			{Name: "types", Method: report.Average, Reason: "Dev is too small.", Rows: 90, Positives: 30},
			{Name: "arguments", Method: report.Trees, Trees: 12, Importances: []report.Importance{{Column: "idcnn", Share: 0.75}}},
		},
	}}}
}

func build(t *testing.T, metric string, outcomes ...report.Outcome) *report.Report {
	t.Helper()
	r, err := report.Build("demo", metric, nil, outcomes)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func TestSeedsAndTheBestModelAreChosenOnDevAlone(t *testing.T) {
	r := build(t, "",
		trained("idcnn", 1, all(65), all(99)),
		trained("odee", 1, all(60), all(95)), trained("odee", 0, all(70), all(10)), trained("odee", 2, all(70), all(90)))
	if run, ok := r.Models[1].Best(); r.Best != "odee" || !ok || run.Seed != 0 {
		t.Errorf("the best is %s, and odee's best seed %d", r.Best, run.Seed)
	}
}

func TestAClassifierIsBestOnlyWhereTypesAreWhatIsRanked(t *testing.T) {
	classifier := []report.Outcome{trained("bert-rcnn", 1, typesOnly(80), silent), trained("bert-rcnn", 2, typesOnly(90), silent)}
	both := append(slices.Clone(classifier), trained("odee", 1, all(50), all(50)))
	for _, c := range []struct {
		metric, want string
		outcomes     []report.Outcome
	}{{score.Best, "odee", both}, {"ETI", "bert-rcnn", both}, {score.Best, "bert-rcnn", classifier}} {
		if r := build(t, c.metric, c.outcomes...); r.Best != c.want || *r.Models[0].BestSeed != 2 {
			t.Errorf("on %s the best is %q, want %q; the classifier's seed is %d", c.metric, r.Best, c.want, *r.Models[0].BestSeed)
		}
	}
}

func TestAModelIsBestWhateverTheGoldLacks(t *testing.T) {
	types := func(f1 int) score.Scores { return score.Scores{ETI: all(f1).ETI, Event: all(f1).Event} }
	triggerless := all(60)
	triggerless.TI, triggerless.TC = score.Counts{}, score.Counts{}
	for _, c := range []struct {
		metric, want string
		outcomes     []report.Outcome
	}{
		{score.Best, "odee, with ETI 60.0 (50.0 on test)", []report.Outcome{trained("bert-rcnn", 1, types(55), types(9)), trained("odee", 1, types(60), types(50))}},
		{score.Best, "bert-rcnn, with ETI 70.0 (9.0 on test)", []report.Outcome{trained("bert-rcnn", 1, types(70), types(9)), trained("odee", 1, types(60), types(50))}},
		{"AC+", "odee, with AC+ 60.0 (60.0 on test)", []report.Outcome{trained("odee", 1, triggerless, triggerless)}},
	} {
		if got, want := build(t, c.metric, c.outcomes...).Verdict(), "Best on dev: "+c.want+"."; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestAZeroIsAlwaysExplained(t *testing.T) {
	noArguments := all(50)
	noArguments.AC = silent.AC
	for want, outcome := range map[string]report.Outcome{
		"it predicts nothing on dev or test;": trained("odee", 1, silent, silent),
		"it predicts nothing on test;":        trained("bert-rcnn", 1, typesOnly(50), silent),
		"it predicts no triggers on dev;":     trained("idcnn", 1, typesOnly(50), all(50)),
		"it predicts no arguments on dev;":    trained("odee", 1, noArguments, all(50)),
		"it gets no event type right on dev;": fused(all(0), all(50)),
	} {
		r := build(t, "", outcome)
		if len(r.Models[0].Warnings) != 1 || !strings.Contains(r.Table(), want) || !strings.Contains(r.Markdown(), want) {
			t.Errorf("warnings are %q, want %q", r.Models[0].Warnings, want)
		}
	}
	if r := build(t, "", trained("odee", 1, silent, all(50))); r.Best != "" {
		t.Errorf("%s is best without a prediction on dev", r.Best)
	}
}

func TestAFailedSeedIsAWarningAndAllFailedIsAFailure(t *testing.T) {
	r := build(t, "", failed("odee", 1, "out of memory"), trained("odee", 2, all(1), all(1)), failed("idcnn", 1, "bad loss"), failed("idcnn", 2, "bad loss"))
	if m := r.Models[0]; m.Failure != "" || m.Encoder != "scratch" || m.Task != settings.Joint ||
		!slices.Equal(m.Warnings, []string{"seed 1 failed: out of memory"}) {
		t.Errorf("got %+v", m)
	}
	if m := r.Models[1]; m.Failure != "bad loss" || m.BestSeed != nil || m.Warnings != nil {
		t.Errorf("got %+v", m)
	}
}

func TestUnknownMetricIsAnError(t *testing.T) {
	if _, err := report.Build("demo", "F2", nil, nil); err == nil {
		t.Error("F2 is accepted")
	}
}

func TestReportSurvivesJSON(t *testing.T) {
	want := build(t, "", trained("odee", 0, all(70), all(60)), fused(all(71), all(61)), failed("idcnn", 1, "bad loss"))
	data, err := json.Marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	got := &report.Report{}
	if err := json.Unmarshal(data, got); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, %v", got, err)
	}
	if got.Format != 1 || strings.Count(string(data), `"devCrossFitted":true`) != 1 {
		t.Errorf("got %s", data)
	}
}

func TestTableShowsOnlyTheScoresThatApply(t *testing.T) {
	got := build(t, "",
		trained("odee", 1, silent, silent), trained("bert-rcnn", 1, typesOnly(90), typesOnly(88)),
		failed("idcnn", 1, "bad\nloss"), fused(all(71), all(61))).Table()
	want := `F1         dev                                test
model      ETI     TC    AC    AC+   Event    ETI   TC    AC    AC+   Event
odee       none    none  none  none  none     none  none  none  none  none
bert-rcnn  90.0    -     -     -     -        88.0  -     -     -     -
idcnn      failed
mfhee †    71.0    71.0  71.0  71.0  71.0     61.0  61.0  61.0  61.0  61.0
† dev scores are cross-fitted

Best on dev: mfhee, with mean of TC and AC+ 71.0 (61.0 on test).
warning: odee: it predicts nothing on dev or test; train it for more epochs or on more examples
warning: idcnn failed: bad loss
`
	if got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}
