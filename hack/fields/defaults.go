package main

import (
	"fmt"
	"reflect"
	"strings"

	"eventsmith.dev/eventsmith/trainer/settings"
)

// trainingType is the one whose defaults come from package settings. The others' are in their comments.
const trainingType = "Training"

// trainingDefault gives a setting's default, and after a semicolon that with a pretrained encoder.
func trainingDefault(name string) string {
	untrained, pretrained := defaultOn(settings.Scratch, name), defaultOn("pretrained", name)
	if untrained == pretrained {
		return untrained
	}
	return untrained + "; " + pretrained
}

// defaultOn gives the first kind's default, and those of the kinds that differ.
func defaultOn(encoder, name string) string {
	usual, text := setting(settings.Kinds[0], encoder, name), ""
	for _, kind := range settings.Kinds {
		if own := setting(kind, encoder, name); own != usual && (encoder == settings.Scratch || kind.UsesEncoder) {
			text += fmt.Sprintf(" (%s: %s)", kind.Name, own)
		}
	}
	return usual + text
}

func setting(kind settings.Kind, encoder, name string) string {
	value := reflect.ValueOf(settings.Defaults(kind, encoder, "")).FieldByNameFunc(func(field string) bool { return strings.EqualFold(field, name) })
	if !value.IsValid() {
		return ""
	}
	return strings.Replace(fmt.Sprint(value), "e-0", "e-", 1)
}
