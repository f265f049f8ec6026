package v1alpha1

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"eventsmith.dev/eventsmith/experiment/api/strict"
	"eventsmith.dev/eventsmith/trainer/event"
)

// Schema adjusts the labels that the data has, in every split. A name that the data lacks is an error.
type Schema struct {
	// Drop removes events of some types, and arguments in some roles, by their names in the data.
	// +optional
	Drop Drop `json:"drop,omitzero"`
	// Rename maps names in the data to new ones. Labels that get the same name are merged.
	// +optional
	Rename Rename `json:"rename,omitzero"`
	// Types describes event types, by their names after renaming. It need not list all.
	// +optional
	Types map[string]EventType `json:"types,omitempty"`
}

// Drop lists labels to leave out.
type Drop struct {
	// Types are the types whose events are left out.
	// +optional
	Types []string `json:"types,omitempty"`
	// Roles are the roles whose arguments are left out.
	// +optional
	Roles []string `json:"roles,omitempty"`
}

// Rename maps old names to new ones.
type Rename struct {
	// Types renames event types.
	// +optional
	Types map[string]string `json:"types,omitempty"`
	// Roles renames roles, in every type.
	// +optional
	Roles map[string]string `json:"roles,omitempty"`
}

// EventType overrides what the data says of one type.
type EventType struct {
	// Words is the text that ODEE makes the type's vector from. The default is its name, as lower-case words.
	// +optional
	Words *string `json:"words,omitempty"`
	// Roles are the only roles that the type keeps, by their names after renaming. Without the
	// field it keeps all, and with an empty list none.
	// +optional
	Roles []string `json:"roles,omitzero"`
}

// Relabelling is what the schema does to documents.
func (s *Schema) Relabelling() event.Relabelling {
	r := event.Relabelling{
		RenameTypes: s.Rename.Types, RenameRoles: s.Rename.Roles, DropTypes: s.Drop.Types, DropRoles: s.Drop.Roles,
		Allowed: map[string][]string{},
	}
	for name, t := range s.Types {
		if t.Roles != nil {
			r.Allowed[name] = t.Roles
		}
	}
	return r
}

func (s *Schema) validate(f *strict.Faults) {
	validateRenaming(f, "spec.schema.rename.types", s.Rename.Types, s.Drop.Types)
	validateRenaming(f, "spec.schema.rename.roles", s.Rename.Roles, s.Drop.Roles)
	for _, name := range slices.Sorted(maps.Keys(s.Types)) {
		if words := s.Types[name].Words; words != nil && strings.TrimSpace(*words) == "" {
			f.Add("spec.schema.types."+name+".words", "needs at least one word")
		}
	}
}

func validateRenaming(f *strict.Faults, path string, rename map[string]string, drop []string) {
	for _, old := range slices.Sorted(maps.Keys(rename)) {
		switch name := rename[old]; {
		case name == "":
			f.Add(path+"."+old, "needs a new name; to leave a label out, list it under drop")
		case name != strings.TrimSpace(name):
			f.Add(path+"."+old, "%q has spaces around it; remove them", name)
		case slices.Contains(drop, old):
			f.Add(path+"."+old, "is also dropped; choose one")
		}
	}
}

// Check lists the names in the schema that match nothing in data, which describes all splits as read.
func (s *Schema) Check(data event.Schema) strict.Faults {
	var f strict.Faults
	types := checkLabels(&f, "types", data.TypeNames(), s.Drop.Types, s.Rename.Types)
	roles := checkLabels(&f, "roles", data.Roles(), s.Drop.Roles, s.Rename.Roles)
	const when = "once labels are dropped and renamed, the data"
	for _, name := range slices.Sorted(maps.Keys(s.Types)) {
		path := "spec.schema.types." + name
		checkName(&f, path, when, "type", name, types)
		for i, role := range s.Types[name].Roles {
			checkName(&f, fmt.Sprintf("%s.roles[%d]", path, i), when, "role", role, roles)
		}
	}
	return f
}

// checkLabels gives the names that are left of have.
func checkLabels(f *strict.Faults, field string, have, drop []string, rename map[string]string) []string {
	kind := strings.TrimSuffix(field, "s")
	for i, name := range drop {
		checkName(f, fmt.Sprintf("spec.schema.drop.%s[%d]", field, i), "the data", kind, name, have)
	}
	for _, name := range slices.Sorted(maps.Keys(rename)) {
		checkName(f, "spec.schema.rename."+field+"."+name, "the data", kind, name, have)
	}
	left := map[string]bool{}
	for _, name := range have {
		if !slices.Contains(drop, name) {
			left[cmp.Or(rename[name], name)] = true
		}
	}
	return slices.Sorted(maps.Keys(left))
}

func checkName(f *strict.Faults, path, subject, kind, name string, known []string) {
	switch {
	case len(known) == 0:
		f.Add(path, "%s has no %ss; remove %q", subject, kind, name)
	case !slices.Contains(known, name):
		f.Add(path, "%s has no %s %q; %s", subject, kind, name, strict.Suggest(name, known))
	}
}
