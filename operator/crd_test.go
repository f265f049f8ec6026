package operator_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/trainer/score"
	"eventsmith.dev/eventsmith/trainer/settings"
)

func (w *world) tryCreating(text string) error {
	object := manifest(w.t, text)
	object.SetNamespace(w.namespace)
	return w.client.Create(w.t.Context(), object, client.DryRunAll, client.FieldValidation("Strict"))
}

// list gives "[1, 2, ...]", with each number put into a format.
func list(format string, count int) string {
	items := make([]string, count)
	for i := range items {
		items[i] = fmt.Sprintf(format, i)
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// specs gives, for each spec, words of the API server's refusal, or "" for one that is valid.
func specs() map[string]string {
	const data, base = "data: {train: t}, ", "data: {train: t}, encoder: scratch, "
	digest := strings.Repeat("aB", 32)
	all := map[string]string{
		data + "models: [{kind: idcnn}, {kind: odee, encoder: e}]": "",
		data + "models: [{kind: odee}]":                            "spec.encoder: Invalid value",
		data:                                                       "give a hub id",
		"encoder: e, data: {dev: d}":                               "spec.data.train: Required",
		"encoder: e, data: {train: t, unit: page}":                 `"document", "sentence"`,
		"encoder: e, data: {train: t, sha256: {train: abc}}":       "64 hexadecimal digits",
	}
	all["encoder: e, data: {train: t, dev: d, sha256: {train: "+digest+", dev: "+digest+"}}"] = ""
	all["encoder: e, data: {train: t, sha256: {test: "+digest+"}}"] = "there is no data.test"
	for fields, refusal := range map[string]string{
		"models: [], seeds: [], training: null":                                                    "",
		"models: [{kind: odee}, {kind: odee, name: a.b_c}]":                                        "",
		"training: {recipe: printed, epochs: 0, dropout: 0, headRate: 1, checkpointEvery: 1m30s}":  "",
		"resources: {limits: {nvidia.com/gpu: 1, cpu: '0.5', memory: 8Gi}, requests: {cpu: 100m}}": "",
		"schema: {types: {Visit: {roles: []}}, drop: {roles: [a]}}":                                "",
		"suspend: true, maxParallel: 1, ttlSecondsAfterFinished: 0, rerun: again":                  "",
		"pod: {affinity: {nodeAffinity: {}}, env: [{name: A, value: b}], volume: {claimName: c}}":  "",
		"models: " + list("{kind: odee, name: m%d}", 64):                                           "",

		"models: " + list("{kind: odee, name: m%d}", 65):                               "at most 64",
		"models: " + list("{kind: odee, name: m%d}", 9) + ", seeds: " + list("%d", 56): "at most 500 trainings",
		"models: [{kind: ODEE}]":                                                       `"odee", "rnn-attention"`,
		"models: [{kind: odee}, {kind: idcnn, name: odee}]":                            "two models have the same name",
		"models: [{kind: odee, name: ensemble}]":                                       "name of a fused model",
		"models: [{kind: odee, name: ../x}]":                                           "names a folder",
		"models: [{kind: idcnn}], training: {recipe: printed}":                         "only odee has recipes",
		"seeds: [1, 1]":                                             "Duplicate",
		"seeds: [-1]":                                               "greater than or equal to 0",
		"metric: ac+":                                               `"AC+"`,
		"training: {epocs: 1}":                                      "unknown field",
		"training: {batchSize: 0}":                                  "greater than or equal to 1",
		"training: {windowTokens: 15}":                              "greater than or equal to 16",
		"training: {dropout: 1}":                                    "less than 1",
		"training: {headRate: 0}":                                   "greater than 0",
		"training: {device: gpu}":                                   `"auto", "cpu", "cuda"`,
		"training: {checkpointEvery: '300'}":                        "such as 90s",
		"training: {checkpointEvery: 0s}":                           "such as 90s",
		"resources: {limits: {nvidia.com/gpu: 2}}":                  "must be 0 or 1",
		"resources: {limits: {cpu: 0.5}}":                           "must be of type",
		"resources: {limits: {cpu: -1}}":                            "greater than or equal to 0",
		"maxParallel: 0":                                            "greater than or equal to 1",
		"ttlSecondsAfterFinished: -1":                               "greater than or equal to 0",
		"pod: {env: [{name: A}, {name: A}]}":                        "Duplicate",
		"pod: {env: [{name: A, valueFrom: {configMapKeyRef: {}}}]}": "unknown field",
		"pod: {env: [{name: A, value: b, valueFrom: {secretKeyRef: {name: s, key: k}}}]}": "not both",
	} {
		all[base+fields] = refusal
	}
	all[base+"ablations: [mfee, hee]"] = ""
	all[base+"ablations: [hee, hee]"] = "Duplicate"
	all[base+"ablations: [mfhee]"] = `"mfee", "hee"`
	for _, name := range v1alpha1.Fused {
		all[base+"models: [{kind: odee, name: "+name+"}]"] = "name of a fused model"
	}
	hundred := "{epochs: " + list("%d", 10) + ", clipNorm: " + list("%d", 10) + "}"
	sixteen := list("0.1%d1", 16)
	huge := fmt.Sprintf("{warmup: %s, dropout: %[1]s, headRate: %[1]s, encoderRate: %[1]s, weightDecay: %[1]s, clipNorm: %[1]s}", sixteen)
	for fields, refusal := range map[string]string{
		"grid: {encoder: [a, b], headRate: [1e-3, 1], dropout: [0, 0.5]}, fuse: false}]": "",
		"encoder: e, grid: " + hundred + "}], seeds: " + list("%d", 5):                   "",
		"encoder: e, grid: " + hundred + "}, {kind: idcnn}], seeds: " + list("%d", 5):    "at most 500 trainings",
		"encoder: e, grid: " + huge + "}]":                                               "at most 500 trainings",
		"grid: {encoder: " + list("e%d", 17) + "}}]":                                     "at most 16",
		"grid: {encoder: []}}]":                                                          "at least 1",
		"grid: {encoder: [a, a]}}]":                                                      "Duplicate",
		"grid: {encoder: [a], headRate: [0]}}]":                                          "greater than 0",
		"grid: {encoder: [a], dropout: [1]}}]":                                           "less than 1",
		"grid: {dropout: [0]}}]":                                                         "give a hub id",
		"encoder: e}, {kind: idcnn, grid: {encoder: [a]}}]":                              "takes no encoder",
		"encoder: e}], external: [{name: a, dev: d, test: t}]":                           "",
		"encoder: e}], external: [{name: a, dev: d}]":                                    "test: Required",
		"encoder: e}], external: [{name: odee, dev: d, test: t}]":                        "name of a model",
		"encoder: e}], external: [{name: combined, dev: d, test: t}]":                    "name of a fused model",
	} {
		all[data+"models: [{kind: odee, "+fields] = refusal
	}
	all[base+"external: [{name: idcnn, dev: d, test: t}]"] = "name of a model"
	all[base+"ablations: [hee], fuse: false"] = "fuse is false"
	all[base+"ablations: [hee], models: [{kind: bert-rcnn}, {kind: idcnn, fuse: false}]"] = "hee needs"
	// The markers repeat lists that Go holds, so each entry of those is tried.
	for _, metric := range append([]string{score.Best}, score.Metrics...) {
		all[base+fmt.Sprintf("metric: %q, training: {metric: %[1]q}", metric)] = ""
	}
	unless := func(valid bool, refusal string) string { return map[bool]string{false: refusal}[valid] }
	for _, kind := range settings.Kinds {
		model := "models: [{kind: " + kind.Name
		all[data+model+"}]"] = unless(!kind.UsesEncoder, "give a hub id")
		all[base+model+", encoder: e}]"] = unless(kind.UsesEncoder, "takes no encoder")
		all[base+model+", training: {metric: AC}}]"] = unless(kind.Task != settings.Classifier, "always ETI")
		all[base+model+", training: {recipe: printed}}]"] = unless(kind.Task == settings.Joint, "only odee")
		all[base+model+"}, {kind: idcnn, name: b, fuse: true}], ablations: [mfee]"] = unless(kind.Task == settings.Tagger, "mfee needs")
		all[base+model+"}, {kind: idcnn, name: b, fuse: true}], ablations: [hee]"] = unless(kind.Task == settings.Classifier, "hee needs")
		all[base+model+", training: {without: links}}]"] = unless(kind.Task == settings.Joint, "only odee")
	}
	for _, part := range append([]string{settings.Nothing}, settings.Ablations...) {
		all[base+"training: {without: "+part+"}"] = ""
	}
	return all
}

func crdAgreesWithValidate(t *testing.T, w *world) {
	cases := map[string]string{}
	for spec, refusal := range specs() {
		cases[document(v1alpha1.Kind, "x", spec)] = refusal
	}
	shipped, _ := filepath.Glob("../manifests/*.yaml")
	for _, file := range shipped {
		text, err := os.ReadFile(file)
		must(t, err)
		cases[string(text)] = ""
	}
	for text, refusal := range cases {
		if _, err := v1alpha1.Parse("e.yaml", []byte(text)); (err == nil) != (refusal == "") && manifest(t, text).GetKind() == v1alpha1.Kind {
			t.Errorf("%sa local run says %v", text, err)
		}
		if err := w.tryCreating(text); (err == nil) != (refusal == "") || err != nil && !strings.Contains(err.Error(), refusal) {
			t.Errorf("%sthe API server says %v, want %q", text, err, refusal)
		}
	}
}

// One stored object that does not fit the Go types would stop the operator from listing any.
func crdRefusesTheUnreadable(t *testing.T, w *world) {
	for _, fields := range []string{
		"resources: {limits: {cpu: '1e99999999999999999999'}}",
		"resources: {requests: {cpu: '1e-999999999'}}",
		"training: {checkpointEvery: 1d}",
		"training: {epochs: 1e30}",
		"seeds: [9223372036854775808]",
		"ttlSecondsAfterFinished: 4294967296",
		"pod: {affinity: {podAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 4294967296, podAffinityTerm: {topologyKey: k}}]}}}",
	} {
		if w.tryCreating(document(v1alpha1.Kind, "x", "data: {train: t}, encoder: e, "+fields)) == nil {
			t.Errorf("the API server takes %s", fields)
		}
	}
	for fields, refusal := range map[string]string{
		"model: /proc, input: a, output: b":            "write experiment:NAME",
		"model: 'experiment:x', input: a, output: a/b": "lies inside the other",
	} {
		if err := w.tryCreating(document(v1alpha1.ExtractionKind, "x", fields)); err == nil || !strings.Contains(err.Error(), refusal) {
			t.Errorf("%s: got %v", fields, err)
		}
	}
}

func TestCRDsAreSmallAndDescribeEveryField(t *testing.T) {
	for _, kind := range []string{"experiments", "extractions"} {
		text, err := os.ReadFile("../crds/eventsmith.dev_" + kind + ".yaml")
		must(t, err)
		if len(text) >= 100_000 {
			t.Errorf("%s has %d bytes", kind, len(text))
		}
		versions, _, err := unstructured.NestedSlice(manifest(t, string(text)).Object, "spec", "versions")
		must(t, err)
		schema, _, err := unstructured.NestedMap(versions[0].(map[string]any), "schema", "openAPIV3Schema")
		must(t, err)
		checkDescribed(t, kind, schema)
	}
}

func checkDescribed(t *testing.T, path string, schema map[string]any) {
	for _, inner := range []string{"items", "additionalProperties"} {
		if element, ok := schema[inner].(map[string]any); ok {
			checkDescribed(t, path, element)
		}
	}
	fields, _ := schema["properties"].(map[string]any)
	for name, field := range fields {
		if field := field.(map[string]any); field["description"] == nil && name != "metadata" {
			t.Errorf("kubectl explain has nothing to say of %s.%s", path, name)
		} else {
			checkDescribed(t, path+"."+name, field)
		}
	}
}
