package v1alpha1

import (
	"encoding/json"
	"reflect"
	"testing"

	"eventsmith.dev/eventsmith/experiment/api/strict"
	"eventsmith.dev/eventsmith/trainer/event"
)

func TestSchemaNamesMustMatchTheData(t *testing.T) {
	data := event.Schema{Types: []event.Type{{Name: "Other"}, {Name: "confirm", Roles: []string{"loc", "note", "time"}}}}
	schema := parse(t, head+`  schema:
    drop: {types: [Other], roles: [note, nots]}
    rename: {types: {confirm: Confirmed}, roles: {loc: place, Time: when}}
    types:
      Confirmed: {words: tested positive, roles: [place, time, note]}
      Other: {words: other}
`).Spec.Schema
	want := strict.Faults{
		{Path: "spec.schema.drop.roles[1]", Message: `the data has no role "nots"; did you mean "note"?`},
		{Path: "spec.schema.rename.roles.Time", Message: `the data has no role "Time"; did you mean "time"?`},
		{Path: "spec.schema.types.Confirmed.roles[2]", Message: `once labels are dropped and renamed, the data has no role "note"; choose from place, time`},
		{Path: "spec.schema.types.Other", Message: `once labels are dropped and renamed, the data has no type "Other"; write Confirmed`},
	}
	if got := schema.Check(data); !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestAnEmptyListOfRolesAllowsNoneEvenInAWorker(t *testing.T) {
	var schema Schema
	text, err := json.Marshal(parse(t, head+"  schema: {types: {A: {roles: []}, B: {words: b}}}\n").DeepCopy().Spec.Schema)
	if err == nil {
		err = json.Unmarshal(text, &schema)
	}
	if got := schema.Relabelling().Allowed; err != nil || !reflect.DeepEqual(got, map[string][]string{"A": {}}) {
		t.Errorf("got %v, %v", got, err)
	}
}
