package plan

import (
	"maps"
	"reflect"
	"slices"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
)

// irrelevant gives, for each field that is in no key, why it cannot change a result. It covers the
// fields below it.
var irrelevant = map[string]string{
	"resources":                       "a request for a GPU counts through the device; threads change rounding only",
	"models.resources":                "likewise",
	"training.checkpointEvery":        "a resumed training ends like an undisturbed one",
	"models.training.checkpointEvery": "likewise",
	"suspend":                         "likewise",
	"maxParallel":                     "steps share nothing",
	"ttlSecondsAfterFinished":         "it acts after the last step",
	"rerun":                           "it starts a new run, whose prepare reads the data again",
	"pod":                             "what prepare reads from a volume counts through its digests",
}

// leaves calls visit for each field of a struct that has no fields of its own, or is irrelevant.
func leaves(path string, v reflect.Value, visit func(path string, field reflect.Value)) {
	_, declared := irrelevant[path]
	switch {
	case !declared && v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
			leaves(strings.TrimPrefix(path+"."+name, "."), value, visit)
		}
	case !declared && v.Kind() == reflect.Slice && v.Type().Elem().Kind() == reflect.Struct:
		leaves(path, v.Index(0), visit)
	default:
		visit(path, v)
	}
}

// disturb gives every part of a value another value.
func disturb(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(v.String() + "x")
	case reflect.Bool:
		v.SetBool(!v.Bool())
	case reflect.Int, reflect.Int32, reflect.Int64:
		v.SetInt(v.Int() + 77)
	case reflect.Float64:
		v.SetFloat(v.Float() + 0.77)
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		if v.Elem().Kind() != reflect.Bool { // a flag is a pointer where its default is true
			disturb(v.Elem())
		}
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		disturb(v.Index(0))
	case reflect.Map:
		key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
		disturb(key)
		disturb(value)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(key, value)
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() {
				disturb(value)
			}
		}
	default:
		panic("teach disturb about " + v.Type().String())
	}
}

func TestEveryFieldOfTheSpecIsInAKeyOrDeclaredIrrelevant(t *testing.T) {
	base := spec(t, "encoder: bert, external: [{name: other, dev: d, test: t}], models: [{kind: odee}, {kind: idcnn}, {kind: bert-rcnn}]")
	stepsOf := func(s *v1alpha1.Spec) []Step {
		return append([]Step{Prepare(s, "run", "")}, For(s, prepared(), nil)...)
	}
	var paths []string
	leaves("", reflect.ValueOf(base).Elem(), func(path string, _ reflect.Value) { paths = append(paths, path) })
	for path := range maps.Keys(irrelevant) {
		if !slices.Contains(paths, path) {
			t.Errorf("%s is declared irrelevant, and the spec has no such field", path)
		}
	}
	before := stepsOf(base)
	for _, path := range paths {
		changed := base.DeepCopy()
		leaves("", reflect.ValueOf(changed).Elem(), func(at string, field reflect.Value) {
			if at == path {
				disturb(field)
			}
		})
		fresh := names(slices.DeleteFunc(stepsOf(changed), func(step Step) bool {
			return slices.ContainsFunc(before, func(old Step) bool { return old.Key == step.Key })
		}))
		want := "train-odee"
		switch root, _, _ := strings.Cut(path, "."); {
		case irrelevant[path] != "":
			want = ""
		case root == "data" || root == "schema" || root == "external": // they count through the digests of what prepare makes of them
			want = "prepare"
		case path == "ablations":
			want = "fuse-x"
		case path == "fuse" || path == "models.fuse":
			want = "report"
		case path == "models.name":
			want = "fuse-ensemble"
		}
		if !strings.Contains(fresh, want) || want == "" && fresh != "" {
			t.Errorf("a change of spec.%s runs %q again, want %q; put the field in a key, or declare it irrelevant", path, fresh, want)
		}
	}
}
