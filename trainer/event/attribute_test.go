package event

import (
	"fmt"
	"reflect"
	"strings"
	"testing"
)

func TestOnlyAttributesThatLookLikeLabelsAreLearned(t *testing.T) {
	var doc Document
	for i := range 40 {
		attributes := map[string]string{
			"id": fmt.Sprint(i), "pair": fmt.Sprint(i / 2), "remark": strings.Repeat("x", longestValue+1),
			"Tense": []string{"past", "future"}[i%2], "note": fmt.Sprint(max(i, 3)),
		}
		switch i {
		case 0:
			attributes["Tense"], attributes["Once"] = "psat", "true"
		case 1, 2:
			attributes["Negation"] = "true"
		}
		doc.Events = append(doc.Events, Event{Type: "A", Attributes: attributes})
	}
	schema := InferSchema([]Document{doc})
	if want := []Attribute{{"Negation", []string{"true"}}, {"Tense", []string{"future", "past"}}}; !reflect.DeepEqual(schema.Attributes, want) {
		t.Fatalf("attributes = %v, want %v", schema.Attributes, want)
	}
	for i, want := range []map[string]string{nil, {"Negation": "true", "Tense": "future"}} {
		if got := schema.NameValues(schema.NumberValues(doc.Events[i].Attributes)); !reflect.DeepEqual(got, want) {
			t.Errorf("event %d keeps %v, want %v", i, got, want)
		}
	}
}

func TestOfTooManyAttributesTheMostUsedAreLearned(t *testing.T) {
	var doc Document
	for i := range 2 * 3 * mostAttributes {
		doc.Events = append(doc.Events, Event{Type: "A", Attributes: map[string]string{fmt.Sprint(i / 2): "true", "usual": "true"}})
	}
	if got := InferSchema([]Document{doc}).Attributes; len(got) != mostAttributes || got[len(got)-1].Name != "usual" {
		t.Errorf("attributes = %v", got)
	}
}
