package corpus

import (
	"bytes"
	"slices"
	"strconv"

	"encoding/json/jsontext"

	"eventsmith.dev/eventsmith/trainer/event"
)

// extraFields gives all but the used fields and the labels, each on one line.
func extraFields(r record, layout *recordFormat, used ...string) (extra []event.Field) {
	for _, f := range r {
		isLabel := slices.Contains(layout.labels, f.name) || f.name == "events" || f.name == "annotations" && layout == &labelStudio
		if slices.Contains(used, f.name) || isLabel && f.value[0] == '[' {
			continue
		}
		if value := jsontext.Value(f.value); bytes.ContainsAny(value, "\r\n") && value.Compact() == nil {
			f.value = string(value)
		}
		extra = append(extra, event.Field{Name: carriedName(f.name, r.has), JSON: f.value})
	}
	return extra
}

// carriedName keeps a field from taking the place of one of the native format's.
func carriedName(name string, taken func(string) bool) string {
	if name != "id" && name != "text" && name != "events" {
		return name
	}
	return freeName("input_"+name, taken)
}

func freeName(name string, taken func(string) bool) string {
	free := name
	for n := 2; taken(free); n++ {
		free = name + "_" + strconv.Itoa(n)
	}
	return free
}
