package plan

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/trainer/event"
)

// spec reads the fields of a spec, but for its data, from YAML's flow style.
func spec(t *testing.T, fields string) *v1alpha1.Spec {
	t.Helper()
	text := "{apiVersion: eventsmith.dev/v1alpha1, kind: Experiment, metadata: {name: x}, spec: {data: {train: t}, " + fields + "}}"
	e, err := v1alpha1.Parse("spec", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return &e.Spec
}

func prepared() Prepared {
	return Prepared{
		Corpus:   Corpus{Train: "data/1", Dev: "data/2", Test: "data/3", Schema: event.Schema{Types: []event.Type{{Name: "Visit", Words: "visit"}}}},
		Encoders: map[string]string{"bert": "encoder/1", "copy-of-bert": "encoder/1", "ernie": "encoder/2"},
		Findings: "findings/1",
	}
}

func names(steps []Step) string {
	var list []string
	for _, step := range steps {
		list = append(list, step.Name)
	}
	return strings.Join(list, " ")
}

func TestFusionsAppearWhereThereIsSomethingToFuse(t *testing.T) {
	for fields, want := range map[string]string{
		"models: [{kind: odee}]":                                       "train-odee report",
		"models: [{kind: idcnn}]":                                      "train-idcnn report",
		"models: [{kind: odee}, {kind: idcnn}]":                        "train-odee train-idcnn fuse-ensemble report",
		"models: [{kind: bert-rcnn}, {kind: idcnn}]":                   "train-bert-rcnn train-idcnn fuse-mfhee report",
		"models: [{kind: odee}, {kind: bert-rcnn}, {kind: idcnn}]":     "train-odee train-bert-rcnn train-idcnn fuse-mfhee fuse-ensemble report",
		"models: [{kind: odee}, {kind: idcnn, name: b}], seeds: [4,5]": "train-odee-seed4 train-odee-seed5 train-b-seed4 train-b-seed5 fuse-ensemble-seed4 fuse-ensemble-seed5 report",
	} {
		if got := names(For(spec(t, "encoder: bert, "+fields), prepared(), nil)); got != want {
			t.Errorf("%s:\ngot  %s\nwant %s", fields, got, want)
		}
	}
}

func TestEachFusedModelTakesOnlyItsOwnMembers(t *testing.T) {
	s := spec(t, `encoder: bert, ablations: [mfee, hee],
		models: [{kind: odee}, {kind: bert-crf}, {kind: bert-rcnn}, {kind: idcnn}, {kind: bert-globalpointer}]`)
	got, keys := map[string]string{}, map[string]bool{}
	for _, step := range For(s, prepared(), nil) {
		if step.Fuse != nil {
			got[step.Name], keys[step.Key] = step.Fuse.Ablation+":", true
			for _, member := range step.Fuse.Members {
				got[step.Name] += " " + member.Name
			}
		}
	}
	want := map[string]string{
		"fuse-mfee":     "mfee: idcnn bert-globalpointer",
		"fuse-hee":      "hee: bert-rcnn idcnn bert-globalpointer",
		"fuse-mfhee":    ": bert-rcnn idcnn bert-globalpointer",
		"fuse-ensemble": ": odee bert-rcnn idcnn bert-globalpointer",
	}
	if !reflect.DeepEqual(got, want) || len(keys) != len(want) {
		t.Errorf("got %q under %d keys, want %q", got, len(keys), want)
	}
}

func TestAChangeRunsOnlyTheStepsThatItAffects(t *testing.T) {
	const models = "models: [{kind: odee}, {kind: idcnn}]"
	const base, all = "encoder: bert, " + models, "train-odee train-idcnn fuse-ensemble report"
	before := For(spec(t, base), prepared(), nil)
	for _, c := range []struct {
		name, fields string
		change       func(*Prepared)
		want         string
	}{
		{name: "nothing", fields: base},
		{name: "resources", fields: base + ", resources: {limits: {memory: 1Gi}}"},
		{name: "checkpoint interval", fields: base + ", training: {checkpointEvery: 1s}"},
		{name: "defaults spelt out", fields: base + ", metric: best, seeds: [1], training: {device: auto, metric: best}"},
		{name: "same encoder elsewhere", fields: "encoder: copy-of-bert, " + models, want: "report"},
		{name: "name", fields: "encoder: bert, models: [{kind: odee, name: a}, {kind: idcnn}]", want: "fuse-ensemble report"},
		{name: "encoder", fields: "encoder: ernie, " + models, want: "train-odee fuse-ensemble report"},
		{name: "encoder's files", fields: base, change: func(p *Prepared) { p.Encoders["bert"] = "encoder/9" }, want: "train-odee fuse-ensemble report"},
		{name: "one model's setting", fields: "encoder: bert, models: [{kind: odee}, {kind: idcnn, training: {dropout: 0}}]", want: "train-idcnn fuse-ensemble report"},
		{name: "another model", fields: "encoder: bert, models: [{kind: odee}, {kind: idcnn}, {kind: bert-rcnn}]", want: "train-bert-rcnn fuse-mfhee fuse-ensemble report"},
		{name: "another seed", fields: base + ", seeds: [1, 2]", want: "train-odee-seed2 train-idcnn-seed2 fuse-ensemble-seed2 report"},
		{name: "metric", fields: base + ", metric: Event", want: all},
		{name: "train", fields: base, change: func(p *Prepared) { p.Corpus.Train = "data/9" }, want: all},
		{name: "dev", fields: base, change: func(p *Prepared) { p.Corpus.Dev = "data/9" }, want: all},
		{name: "test", fields: base, change: func(p *Prepared) { p.Corpus.Test = "data/9" }, want: all},
		{name: "verbaliser", fields: base, change: func(p *Prepared) { p.Corpus.Schema.Types[0].Words = "trip" }, want: all},
	} {
		t.Run(c.name, func(t *testing.T) {
			p := prepared()
			if c.change != nil {
				c.change(&p)
			}
			fresh := slices.DeleteFunc(For(spec(t, c.fields), p, nil), func(step Step) bool {
				return slices.ContainsFunc(before, func(old Step) bool { return old.Key == step.Key })
			})
			if got := names(fresh); got != c.want {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestLaterStepsGoWithoutAFailedModel(t *testing.T) {
	s := spec(t, "encoder: bert, models: [{kind: odee}, {kind: bert-rcnn}, {kind: idcnn}]")
	whole := For(s, prepared(), nil)
	steps := For(s, prepared(), map[string]string{whole[1].Key: "diverged"})
	if got, want := names(steps), "train-odee train-bert-rcnn train-idcnn fuse-ensemble report"; got != want {
		t.Fatalf("got %s, want %s", got, want)
	}
	ensemble, report := steps[3], steps[4]
	if want := []string{whole[0].Key, whole[2].Key}; !slices.Equal(ensemble.Needs, want) || ensemble.Key == whole[4].Key {
		t.Errorf("the ensemble needs %v under %s, want %v under a new key", ensemble.Needs, ensemble.Key, want)
	}
	if want := []string{whole[0].Key, whole[2].Key, ensemble.Key}; !slices.Equal(report.Needs, want) {
		t.Errorf("the report needs %v, want %v", report.Needs, want)
	}
	var failures []string
	for _, result := range report.Report.Results {
		failures = append(failures, result.Failure)
	}
	if want := []string{"", "diverged", "", "too few of its members were trained", ""}; !slices.Equal(failures, want) {
		t.Errorf("got the failures %q, want %q", failures, want)
	}
}

func TestPrepareIsNewForEachRunAndFetchesOnlyEncodersInUse(t *testing.T) {
	s := spec(t, "encoder: unused, models: [{kind: idcnn}, {kind: odee, encoder: bert}, {kind: bert-rcnn, encoder: bert}, {kind: ernie-dpcnn, encoder: scratch}]")
	step := Prepare(s, "first", "")
	if !slices.Equal(step.Prepare.Encoders, []string{"bert"}) {
		t.Errorf("got the encoders %v", step.Prepare.Encoders)
	}
	if want := []View{{"bert", 256}, {"scratch", 256}}; !slices.Equal(Prepare(spec(t, "encoder: bert"), "", "").Prepare.Views, want) {
		t.Errorf("the seven models do not have the views %v", want)
	}
	if step.Key == Prepare(s, "second", "").Key {
		t.Error("two runs share a key")
	}
}

func TestStepsSurviveTheWayToAWorker(t *testing.T) {
	for _, step := range For(spec(t, "encoder: bert, resources: {limits: {cpu: '2'}, requests: {cpu: '1'}}"), prepared(), nil) {
		text, err := json.Marshal(step)
		var got Step
		if err == nil {
			err = json.Unmarshal(text, &got)
		}
		if err != nil || !reflect.DeepEqual(got, step) {
			t.Errorf("got %+v, %v\nwant %+v", got, err, step)
		}
	}
}

func TestAttemptsOutlastAStoreThatIsDownForTenMinutes(t *testing.T) {
	var waited time.Duration
	for exits := []int{ExitUnavailable}; Retry(exits); exits = append(exits, ExitUnavailable) {
		waited += Pause(exits)
	}
	if waited < 10*time.Minute || Pause([]int{ExitUnavailable}) > time.Second || Pause([]int{ExitUnavailable, 2}) != 0 {
		t.Errorf("the pauses add up to %v", waited)
	}
}

func TestRetry(t *testing.T) {
	const killed, panicked = -1, 2
	for _, c := range []struct {
		name  string
		exits []int
		want  bool
	}{
		{"bad input fails at once", []int{ExitBadInput}, false},
		{"two crashes are forgiven", []int{killed, panicked}, true},
		{"so does a store that refuses", []int{ExitBlocked}, false},
		{"a third crash is not", []int{killed, killed, panicked}, false},
		{"a store that is down uses up no retry", append(slices.Repeat([]int{ExitUnavailable}, 20), killed, killed), true},
		{"but is not waited for for ever", slices.Repeat([]int{ExitUnavailable}, 21), false},
		{"interruptions are free", []int{ExitInterrupted, killed, ExitInterrupted, killed, ExitInterrupted}, true},
	} {
		if got := Retry(c.exits); got != c.want {
			t.Errorf("%s: got %v", c.name, got)
		}
	}
}
