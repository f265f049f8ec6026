package strict

import (
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// checkShape compares decoded YAML with the Go type that it should fill. The strict decoders stop
// at the first wrong value and do not know which fields were possible, so they can suggest nothing.
func (f *Faults) checkShape(path string, value any, t reflect.Type) {
	if t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	if value == nil {
		return
	}
	if _, odd := value.(map[any]any); odd {
		f.Add(path, "has a key that is not text; put it in quotes")
		return
	}
	fields, isMapping := value.(map[string]any)
	items, isList := value.([]any)
	scalar := reflect.PointerTo(t).Implements(reflect.TypeFor[json.Unmarshaler]())
	switch {
	case !scalar && t.Kind() == reflect.Struct && isMapping:
		known := jsonFields(t)
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			if known[name] == nil {
				f.Add(fieldPath(path, name), "unknown field; %s", Suggest(name, slices.Sorted(maps.Keys(known))))
				continue
			}
			f.checkShape(fieldPath(path, name), fields[name], known[name])
		}
	case t.Kind() == reflect.Map && isMapping:
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			f.checkShape(fieldPath(path, name), fields[name], t.Elem())
		}
	case t.Kind() == reflect.Slice && isList:
		for i, item := range items {
			if item == nil {
				f.Add(itemPath(path, i), "is empty")
			}
			f.checkShape(itemPath(path, i), item, t.Elem())
		}
	case t == reflect.TypeFor[resource.Quantity]() && strings.HasPrefix(path, "spec.") && isFraction(value):
		f.Add(path, "a cluster takes no bare fraction here; put it in quotes, or use a unit, as in 500m")
	case convert(value, reflect.New(t).Interface()) != nil:
		f.Add(path, "must be %s", describe(t))
	}
}

func isFraction(value any) bool {
	number, ok := value.(float64)
	return ok && number != math.Trunc(number)
}

func jsonFields(t reflect.Type) map[string]reflect.Type {
	fields := map[string]reflect.Type{}
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" {
			maps.Copy(fields, jsonFields(field.Type))
		} else {
			fields[name] = field.Type
		}
	}
	return fields
}

func describe(t reflect.Type) string {
	switch kind := t.Kind(); {
	case t == reflect.TypeFor[metav1.Duration]():
		return "a time with its unit, such as 90s or 10m"
	case t == reflect.TypeFor[resource.Quantity]():
		return "an amount such as 1, 500m or 8Gi"
	case kind == reflect.Int || kind == reflect.Int32 || kind == reflect.Int64:
		return "a whole number, without quotes"
	case kind == reflect.Float64:
		return "a number such as 0.1 or 3e-5, without quotes"
	case kind == reflect.Bool:
		return "true or false, without quotes"
	case kind == reflect.String:
		return "one piece of text; put quotes around text that looks like a number or holds a colon or brackets"
	case kind == reflect.Slice:
		return "a list, in [brackets] or with a dash before each item"
	case kind == reflect.Map:
		return "a mapping of names to values"
	case kind == reflect.Struct:
		return "a mapping with fields from " + strings.Join(slices.Sorted(maps.Keys(jsonFields(t))), ", ")
	default:
		return "a " + kind.String()
	}
}
