package event_test

import (
	"reflect"
	"testing"

	"eventsmith.dev/eventsmith/trainer/event"
)

func TestRelabellingCountsAllItDoesAndLeavesItsInputAlone(t *testing.T) {
	given := func() []event.Document {
		return []event.Document{{ID: "d", Events: []event.Event{
			{ID: "E1", Type: "Other", Arguments: []event.Argument{{Role: "from"}}},
			{Type: "go", Arguments: []event.Argument{{Role: "from"}, {Role: "to"}, {Role: "note"}, {Role: "why", Event: "E1"}, {Role: "who"}}},
			{Type: "Stay", Arguments: []event.Argument{{Role: "who"}, {Role: "note"}}},
		}}}
	}
	docs := given()
	got, changes := event.Relabelling{
		RenameTypes: map[string]string{"go": "Travel"}, RenameRoles: map[string]string{"from": "to", "to": "from"},
		DropTypes: []string{"Other"}, DropRoles: []string{"note"},
		Allowed: map[string][]string{"Travel": {"from", "to", "why"}},
	}.Apply(docs)

	want := []event.Document{{ID: "d", Events: []event.Event{
		{Type: "Travel", Arguments: []event.Argument{{Role: "to"}, {Role: "from"}, {Role: "why"}}},
		{Type: "Stay", Arguments: []event.Argument{{Role: "who"}}},
	}}}
	if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(docs, given()) {
		t.Errorf("got %+v, and left %+v", got, docs)
	}
	wantChanges := []event.Change{
		{What: "events of type Other dropped", Count: 1, Dropped: true},
		{What: "events of type go renamed Travel", Count: 1},
		{What: "arguments in role from renamed to", Count: 1},
		{What: "arguments in role to renamed from", Count: 1},
		{What: "arguments in role note dropped", Count: 2, Dropped: true},
		{What: "arguments that were a dropped event kept as plain spans", Count: 1},
		{What: "arguments in role who dropped from Travel, which does not allow it", Count: 1, Dropped: true},
	}
	if !reflect.DeepEqual(changes, wantChanges) {
		t.Errorf("got %+v", changes)
	}
	if same, none := (event.Relabelling{}).Apply(docs); !reflect.DeepEqual(same, docs) || none != nil {
		t.Errorf("an empty relabelling gave %+v and %+v", same, none)
	}
}
