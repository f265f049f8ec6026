package v1alpha1

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"eventsmith.dev/eventsmith/trainer/settings"
)

// head is seven lines long, so what a test adds starts on line 8.
const head = `apiVersion: eventsmith.dev/v1alpha1
kind: Experiment
metadata:
  name: cases
spec:
  data: {train: train.jsonl}
  encoder: scratch
`

func parse(t *testing.T, text string) *Experiment {
	t.Helper()
	e, err := Parse("e.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return e
}

func TestDefaultsAreAllSevenKindsAndOneSeed(t *testing.T) {
	spec := parse(t, head).Spec
	if !reflect.DeepEqual(spec.Seeds, []int64{1}) || spec.Metric != "best" || spec.Data.Unit != UnitDocument {
		t.Errorf("got %+v", spec)
	}
	models := spec.Resolve()
	if len(models) != len(settings.DefaultKinds) {
		t.Fatalf("got %d models", len(models))
	}
	for i, kind := range settings.DefaultKinds {
		if m := models[i]; m.Name != kind.Name || m.Settings != settings.Defaults(kind, "scratch", "") || (m.Encoder != "") != kind.UsesEncoder {
			t.Errorf("got %+v for %s", m, kind.Name)
		}
	}
}

func TestFilesAsPeopleSaveThemReadAlike(t *testing.T) {
	clean := head + "  training: {encoderRate: 0.00003, epochs: 2}\n"
	for name, text := range map[string]string{
		"BOM":              "\uFEFF" + clean,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"leading dashes":   "# about\n---\n" + clean,
		"BOM and dashes":   "\uFEFF---\n" + clean,
		"trailing dashes":  clean + "---\n# nothing more\n",
		"no final newline": strings.TrimSpace(clean),
		"exponent":         strings.Replace(clean, "0.00003", "3e-5", 1),
		"whole float":      strings.Replace(clean, "2}", "2.0}", 1),
		"empty field":      clean + "  models:\n",
		"merge":            head + "  training: {<<: {epochs: 2}, encoderRate: 3e-5}\n",
	} {
		t.Run(name, func(t *testing.T) {
			if got, want := parse(t, text), parse(t, clean); !reflect.DeepEqual(got, want) {
				t.Errorf("got %+v, want %+v", got, want)
			}
		})
	}
}

func TestFaultsAreNamedWithLineAndRemedy(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"misspelt field", head + "  training:\n    epocs: 3\n", `e.yaml:9: spec.training.epocs: unknown field; did you mean "epochs"?`},
		{"wrong case", head + "  training: {batchsize: 3}\n", `spec.training.batchsize: unknown field; did you mean "batchSize"?`},
		{"snake case", head + "  training: {batch_size: 3}\n", `did you mean "batchSize"?`},
		{"unknown field", head + "  optimiser: sgd\n", "e.yaml:8: spec.optimiser: unknown field; choose from ablations, data, encoder,"},
		{"field of a model", head + "  models:\n  - kind: odee\n  - kind: idcnn\n    nmae: x\n", `e.yaml:11: spec.models[1].nmae: unknown field; did you mean "name"?`},
		{"repeated field", head + "  encoder: other\n", `line 8: mapping key "encoder" already defined at line 7`},
		{"two documents", head + "---\n" + head, "line 8: a second YAML document"},
		{"empty file", "# nothing\n", "the file is empty"},
		{"not a mapping", "- a\n", "this is not an Experiment"},
		{"tab", head + "\tseeds: [1]\n", "look for tabs"},
		{"fraction", head + "  training: {epochs: 2.5}\n", "spec.training.epochs: must be a whole number"},
		{"quoted number", head + "  training: {headRate: '0.1'}\n", "spec.training.headRate: must be a number"},
		{"not a number", head + "  training: {headRate: .nan}\n", "spec.training.headRate: must be a number"},
		{"scalar for list", head + "  seeds: 1\n", "spec.seeds: must be a list"},
		{"empty item", head + "  seeds: [1, null]\n", "spec.seeds[1]: is empty"},
		{"bare kind", head + "  models: [odee]\n", "spec.models[0]: must be a mapping with fields from encoder, fuse, grid, kind,"},
		{"time without unit", head + "  training: {checkpointEvery: 300}\n", "must be a time with its unit"},
		{"numeric key", head + "  schema: {rename: {types: {1: one}}}\n", "spec.schema.rename.types: has a key that is not text"},
		{"other kind", strings.Replace(head, "Experiment", "Job", 1), `e.yaml:2: kind: unknown value "Job"; write Experiment`},
		{"bad name", strings.Replace(head, "cases", "My Run", 1), "e.yaml:4: metadata.name:"},
		{"no train", strings.Replace(head, "train:", "dev:", 1), "e.yaml:6: spec.data.train: is required"},
		{"no encoder", strings.Replace(head, "scratch", "", 1), "spec.encoder: is required"},
		{"misspelt kind", head + "  models: [{kind: ODEE}]\n", `spec.models[0].kind: unknown value "ODEE"; did you mean "odee"?`},
		{"same name", head + "  models: [{kind: odee}, {kind: odee}]\n", `spec.models[1].name: two models are named "odee"`},
		{"fused name", head + "  models: [{kind: odee, name: ensemble}]\n", "is the name of a fused model"},
		{"unknown ablation", head + "  ablations: [mfe]\n", `e.yaml:8: spec.ablations[0]: unknown value "mfe"`},
		{"ablation without members", head + "  models: [{kind: idcnn}]\n  ablations: [hee]\n", "hee needs a classifier"},
		{"ablation of a variant", head + "  models: [{kind: idcnn}, {kind: idcnn, name: b}]\n  ablations: [mfee]\n", "two taggers among the models that are fused"},
		{"grid value", head + "  models:\n  - kind: odee\n    grid:\n      dropout:\n      - 0\n      - 1\n", "e.yaml:13: spec.models[0].grid.dropout[1]: must be at least 0 and below 1"},
		{"grid value twice", head + "  models: [{kind: odee, grid: {headRate: [0.001, 1e-3]}}]\n", "grid.headRate[1]: is listed twice"},
		{"grid without a list", head + "  models: [{kind: odee, grid: {headRate: 0.001}}]\n", "grid.headRate: must be a list"},
		{"system with a model's name", head + "  external: [{name: odee, dev: d, test: t}]\n", `external[0].name: a model or another system is named "odee"`},
		{"path as name", head + "  models: [{kind: odee, name: ../x}]\n", "names a folder"},
		{"useless encoder", head + "  models: [{kind: idcnn, encoder: x}]\n", "idcnn learns its own embeddings"},
		{"recipe of a baseline", head + "  models: [{kind: idcnn, training: {recipe: printed}}]\n", "only odee has recipes"},
		{"recipe without odee", head + "  models: [{kind: idcnn}]\n  training: {recipe: printed}\n", "e.yaml:9: spec.training.recipe: only odee"},
		{"ablation of a baseline", head + "  models: [{kind: idcnn, training: {without: links}}]\n", "only odee has ablations"},
		{"misspelt ablation", head + "  training: {without: link}\n", `did you mean "links"?`},
		{"metric of a classifier", head + "  models: [{kind: bert-rcnn, training: {metric: AC}}]\n", "always ETI"},
		{"unknown metric", head + "  metric: ac+\n", `did you mean "AC+"?`},
		{"unknown device", head + "  training: {device: tensor}\n", "choose from auto, cpu, cuda"},
		{"gpu as device", head + "  training: {device: gpu}\n", "choose from auto, cpu, cuda"},
		{"empty batch", head + "  training: {batchSize: 0}\n", "must be at least 1, not 0"},
		{"all dropped", head + "  training: {dropout: 1}\n", "must be at least 0 and below 1, not 1"},
		{"same seed", head + "  seeds: [1, 1]\n", "seed 1 is listed twice"},
		{"no words", head + "  schema: {types: {Visit: {words: ' '}}}\n", "spec.schema.types.Visit.words: needs at least one word"},
		{"renamed to nothing", head + "  schema: {rename: {roles: {loc: }}}\n", "spec.schema.rename.roles.loc: needs a new name"},
		{"renamed and dropped", head + "  schema: {rename: {types: {a: b}}, drop: {types: [a]}}\n", "types.a: is also dropped"},
		{"short digest", strings.Replace(head, "}", ", sha256: {train: abc}}", 1), "e.yaml:6: spec.data.sha256.train: must be 64"},
		{"digest of nothing", strings.Replace(head, "}", ", sha256: {dev: abc}}", 1), "there is no data.dev to check"},
		{"yes for true", strings.Replace(head, "}", ", skipFaulty: yes}", 1), "spec.data.skipFaulty: must be true or false"},
		{"misspelt GPU", head + "  resources: {limits: {nvida.com/gpu: 1}}\n", `did you mean "nvidia.com/gpu"?`},
		{"two GPUs", head + "  resources: {limits: {nvidia.com/gpu: 2}}\n", "e.yaml:8: spec.resources.limits.nvidia.com/gpu: must be 0 or 1"},
		{"two faults at once", head + "  seed: [1]\n  trainig: {}\n", "did you mean \"seeds\"?\ne.yaml:9: spec.trainig"},
	} {
		t.Run(c.name, func(t *testing.T) {
			if _, err := Parse("e.yaml", []byte(c.text)); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v\nwant %s", err, c.want)
			}
		})
	}
}

func TestModelOverridesExperimentOverridesDefault(t *testing.T) {
	models := parse(t, head+`  training: {epochs: 3, dropout: 0, recipe: printed, checkpointEvery: 90s}
  metric: Event
  models:
  - {kind: odee, encoder: some/bert, training: {epochs: 0, metric: AC}}
  - {kind: idcnn}
  - {kind: bert-rcnn}
`).Spec.Resolve()
	want := settings.Defaults(models[0].Kind, "some/bert", settings.PrintedRecipe)
	want.Epochs, want.Dropout, want.Metric = 0, 0, "AC"
	if models[0].Settings != want {
		t.Errorf("odee: got %+v, want %+v", models[0].Settings, want)
	}
	want = settings.Defaults(models[1].Kind, "", "")
	want.Epochs, want.Dropout, want.Metric = 3, 0, "Event"
	if models[1].Settings != want || models[1].CheckpointEvery != 90*time.Second {
		t.Errorf("idcnn: got %+v, want %+v", models[1], want)
	}
	if metric := models[2].Settings.Metric; metric != "" {
		t.Errorf("a classifier got the metric %q", metric)
	}
}

func TestAnAblationHoldsOnlyWhereItLeavesSomethingOut(t *testing.T) {
	models := parse(t, head+`  training: {without: links}
  models:
  - {kind: odee}
  - {kind: odee, name: whole, training: {without: nothing}}
  - {kind: odee, name: printed, training: {recipe: printed}}
  - {kind: idcnn}
`).Spec.Resolve()
	for i, want := range []string{settings.Links, "", "", ""} {
		if got := models[i].Settings.Without; got != want {
			t.Errorf("%s is without %q, want %q", models[i].Name, got, want)
		}
	}
}

func TestAGridStandsOverTheModelsOwnSettings(t *testing.T) {
	var got []string
	for _, m := range parse(t, head+"  models: [{kind: odee, training: {epochs: 9, dropout: 0}, grid: {epochs: [1, 2], encoder: [scratch, bert]}}]\n").Spec.Resolve() {
		got = append(got, fmt.Sprint(m.Encoder, " ", m.Settings.Epochs, m.Settings.Dropout, m.Settings.BatchSize))
	}
	// Each point has the defaults of its own encoder.
	if want := []string{"scratch 1 0 16", "scratch 2 0 16", "bert 1 0 8", "bert 2 0 8"}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestEverySettingCanBeOverridden(t *testing.T) {
	for setting := range reflect.TypeFor[settings.Training]().Fields() {
		if strings.HasPrefix(setting.Name, "Usual") {
			continue // these only say which rates were not overridden
		}
		var spec Spec
		field := reflect.ValueOf(&spec.Training).Elem().FieldByName(setting.Name)
		if !field.IsValid() {
			t.Fatalf("Training lacks %s", setting.Name)
		}
		value := reflect.ValueOf('7').Convert(setting.Type) // a rune converts to numbers and to strings
		field.Set(reflect.New(setting.Type))
		field.Elem().Set(value)
		if got := reflect.ValueOf(spec.resolve(Model{Kind: "odee"}).Settings).FieldByName(setting.Name); !got.Equal(value) {
			t.Errorf("%s: got %v, want %v", setting.Name, got, value)
		}
	}
}

func TestAskingForAGPUMeansCUDAUnlessTheDeviceIsCPU(t *testing.T) {
	models := parse(t, head+`  resources: {limits: {nvidia.com/gpu: 1, memory: 8Gi}}
  models:
  - {kind: odee}
  - {kind: idcnn, training: {device: cpu}}
  - {kind: rnn-attention, resources: {limits: {nvidia.com/gpu: 0}}}
`).Spec.Resolve()
	for i, want := range []string{settings.CUDA, settings.CPU, settings.Auto} {
		m := models[i]
		if m.Settings.Device != want || m.Resources.WantsGPU() != (want == settings.CUDA) || m.Resources.Limits.Memory().IsZero() {
			t.Errorf("%s: got %s with %v, want %s", m.Name, m.Settings.Device, m.Resources.Limits, want)
		}
	}
}

func TestShippedManifestsLoad(t *testing.T) {
	files, _ := filepath.Glob("../../../manifests/*.yaml")
	if len(files) == 0 {
		t.Fatal("found no manifests")
	}
	for _, file := range files {
		want := map[string]error{"extraction.yaml": ErrExtraction}[filepath.Base(file)]
		if _, err := Load(file); !errors.Is(err, want) {
			t.Errorf("%s: error = %v, want %v", file, err, want)
		}
	}
}

func TestOnlyRatesThatAreNotGivenRiseForANarrowEncoder(t *testing.T) {
	models := parse(t, head+`  models:
  - {kind: odee, encoder: some/bert}
  - {kind: odee, name: given, encoder: some/bert, training: {encoderRate: 3e-5}}
  - {kind: odee, name: printed, encoder: some/bert, training: {recipe: printed}}
  - {kind: idcnn}
`).Spec.Resolve()
	for width, want := range map[int][][2]float64{
		1024: {{3e-5, 5e-4}, {3e-5, 5e-4}, {3e-5, 3e-5}, {3e-5, 3e-3}},
		384:  {{1.2e-4, 1e-3}, {3e-5, 1e-3}, {3e-5, 3e-5}, {3e-5, 3e-3}},
		128:  {{1.2e-4, 1e-3}, {3e-5, 1e-3}, {3e-5, 3e-5}, {3e-5, 3e-3}},
	} {
		for i, m := range models {
			if s := m.Settings.ForWidth(width); [2]float64{s.EncoderRate, s.HeadRate} != want[i] {
				t.Errorf("%s at a width of %d has rates %g and %g, want %v", m.Name, width, s.EncoderRate, s.HeadRate, want[i])
			}
		}
	}
}
