package plan

import (
	"fmt"
	"slices"
	"testing"
)

func stepNamed(t *testing.T, steps []Step, name string) Step {
	t.Helper()
	at := slices.IndexFunc(steps, func(step Step) bool { return step.Name == name })
	if at < 0 {
		t.Fatalf("there is no %s in %s", name, names(steps))
	}
	return steps[at]
}

func newSteps(before, after []Step) string {
	return names(slices.DeleteFunc(after, func(step Step) bool {
		return slices.ContainsFunc(before, func(old Step) bool { return old.Key == step.Key })
	}))
}

func TestAGridRunsOnlyItsNewPoints(t *testing.T) {
	with := func(odee string) []Step {
		return For(spec(t, "encoder: bert, models: [{kind: odee, "+odee+"}, {kind: idcnn}]"), prepared(), nil)
	}
	for _, c := range []struct{ before, after, want string }{
		{"training: {dropout: 0.3}", "grid: {dropout: [0.3]}", ""},
		{"training: {dropout: 0.3}", "grid: {dropout: [0, 0.3]}", "train-odee-P1 choose-odee fuse-ensemble report"},
		{"grid: {dropout: [0, 0.3]}", "grid: {dropout: [0, 0.2, 0.3]}", "train-odee-P2 choose-odee fuse-ensemble report"},
		{"grid: {dropout: [0, 0.3]}", "grid: {dropout: [0, 0.3], encoder: [bert, ernie]}", "train-odee-P3 train-odee-P4 choose-odee fuse-ensemble report"},
		{"encoder: scratch", "encoder: scratch, grid: {encoderRate: [1e-5, 2e-5]}", "choose-odee fuse-ensemble report"},
		{"grid: {encoder: [bert, ernie]}", "grid: {encoder: [copy-of-bert, ernie]}", "report"},
	} {
		if got := newSteps(with(c.before), with(c.after)); got != c.want {
			t.Errorf("from %s to %s:\ngot  %s\nwant %s", c.before, c.after, got, c.want)
		}
	}
}

const twoByTwo = "encoder: bert, seeds: [1, 2], models: [{kind: odee, grid: {dropout: [0, 0.3]}}, {kind: idcnn, grid: {epochs: [1, 2]}}]"

func TestEachSeedsFusionTakesThatSeedOfTheWinner(t *testing.T) {
	steps := For(spec(t, twoByTwo), prepared(), nil)
	first, second := stepNamed(t, steps, "fuse-ensemble-seed1"), stepNamed(t, steps, "fuse-ensemble-seed2")
	if want := []string{stepNamed(t, steps, "choose-odee").Key, stepNamed(t, steps, "choose-idcnn").Key}; !slices.Equal(second.Needs, want) || first.Key == second.Key {
		t.Errorf("the second seed's fusion needs %v under %s, want %v under a key of its own", second.Needs, second.Key, want)
	}
	want := []string{stepNamed(t, steps, "train-odee-P2-seed2").Key, stepNamed(t, steps, "train-idcnn-P1-seed2").Key}
	if got := keys(Settle(second.Fuse.Members, map[string]int{"odee": 1, "idcnn": 0})); !slices.Equal(got, want) {
		t.Errorf("it takes %v, want %v", got, want)
	}
}

func TestOnlyPointsWithTheSameSeedsCompete(t *testing.T) {
	s := spec(t, twoByTwo)
	whole := For(s, prepared(), nil)
	for _, c := range []struct {
		failed []string
		want   string
	}{
		{nil, "eligible [true true], fused 2"},
		{[]string{"train-odee-P1-seed2"}, "eligible [false true], fused 2"},
		{[]string{"train-odee-P1-seed2", "train-odee-P2-seed2"}, "eligible [true true], fused 1"},
		{[]string{"train-odee-P1-seed2", "train-odee-P2-seed1"}, "eligible [true false], fused 1"},
		{[]string{"train-odee-P1-seed1", "train-odee-P1-seed2", "train-odee-P2-seed1", "train-odee-P2-seed2"}, "eligible [], fused 0"},
		{[]string{"choose-odee"}, "eligible [true true], fused 0"},
	} {
		failed := map[string]string{}
		for _, name := range c.failed {
			failed[stepNamed(t, whole, name).Key] = "diverged"
		}
		var eligible []bool
		fused := 0
		for _, step := range For(s, prepared(), failed) {
			if slices.ContainsFunc(step.Needs, func(key string) bool { return failed[key] != "" }) {
				t.Errorf("without %v, %s waits for a step that has failed", c.failed, step.Name)
			}
			if step.Fuse != nil {
				fused++
			} else if step.Name == "choose-odee" {
				eligible = []bool{step.Choose.Points[0].Eligible, step.Choose.Points[1].Eligible}
			}
		}
		if got := fmt.Sprintf("eligible %v, fused %d", eligible, fused); got != c.want {
			t.Errorf("without %v: got %s, want %s", c.failed, got, c.want)
		}
	}
}

func TestWhatJoinsAFusion(t *testing.T) {
	const other = "external: [{name: other, dev: d, test: t"
	for fields, want := range map[string]string{
		"models: [{kind: odee}, {kind: odee, name: b}, {kind: idcnn}]":   "fuse-ensemble[odee idcnn]",
		"models: [{kind: odee}, {kind: odee, name: b, fuse: true}]":      "fuse-ensemble[odee b]",
		"models: [{kind: odee, fuse: false}, {kind: idcnn}]":             "",
		"models: [{kind: odee, fuse: true}, {kind: idcnn}], fuse: false": "",
		"models: [{kind: odee}, {kind: idcnn}], " + other + "}]":         "fuse-ensemble[odee idcnn]fuse-combined[odee idcnn other]",
		"models: [{kind: idcnn}], " + other + "}]":                       "fuse-combined[idcnn other]",
		"models: [{kind: odee}], " + other + ", fuse: false}]":           "",
	} {
		p, got := prepared(), ""
		p.External = map[string]string{"other": "data/4"}
		for _, step := range For(spec(t, "encoder: bert, "+fields), p, nil) {
			if slices.Contains(step.Needs, "data/4") {
				t.Errorf("%s: %s waits for a key that is no step's", fields, step.Name)
			}
			if step.Fuse != nil {
				var members []string
				for _, member := range step.Fuse.Members {
					members = append(members, member.Name)
				}
				got += fmt.Sprint(step.Name, members)
			}
		}
		if got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", fields, got, want)
		}
	}
}

func TestNewPredictionsOfAnotherSystemLeaveTheModelsAlone(t *testing.T) {
	s := spec(t, "encoder: bert, models: [{kind: odee}, {kind: idcnn}], external: [{name: other, dev: d, test: t}]")
	with := func(key string) []Step {
		p := prepared()
		p.External = map[string]string{"other": key}
		return For(s, p, nil)
	}
	if got := newSteps(with("data/4"), with("data/5")); got != "fuse-combined report" {
		t.Errorf("got %s", got)
	}
}

func TestAFusionOfOtherSystemsAloneIsFittedAgainOnNewGold(t *testing.T) {
	s := spec(t, "models: [{kind: idcnn, fuse: false}], external: [{name: a, dev: d, test: t}, {name: b, dev: d, test: t}]")
	before, after := prepared(), prepared()
	after.Corpus.Dev = "data/corrected"
	if got := newSteps(For(s, before, nil), For(s, after, nil)); got != "train-idcnn fuse-combined report" {
		t.Errorf("got %s", got)
	}
}
