package event

import (
	"maps"
	"slices"
	"strings"
	"unicode"
)

// Schema lists what a model can predict. Types and roles are sorted by name.
type Schema struct {
	Types []Type `json:"types"`
	// Attributes are those that any event may have, sorted by name.
	Attributes []Attribute `json:"attributes,omitempty"`
	// BySentence says that events were learned within single sentences, so text is read one at a time.
	BySentence bool `json:"bySentence,omitempty"`
}

// Type is one event type, as the training data uses it.
type Type struct {
	Name string `json:"name"`
	// Words is the text that ODEE makes the type's vector from.
	Words string   `json:"words"`
	Roles []string `json:"roles"`
	// EventRoles are the roles that another event may fill.
	EventRoles []string `json:"eventRoles,omitempty"`
	// Triggered and Triggerless say whether events of this type occur with and without a trigger.
	Triggered   bool `json:"triggered"`
	Triggerless bool `json:"triggerless"`
}

// InferSchema collects the types, roles and attributes that docs use.
func InferSchema(docs []Document) Schema {
	types := map[string]*Type{}
	for _, doc := range docs {
		for _, e := range doc.Events {
			t := types[e.Type]
			if t == nil {
				t = &Type{Name: e.Type, Words: verbalise(e.Type), Roles: []string{}}
				types[e.Type] = t
			}
			t.Triggered = t.Triggered || e.Trigger != nil
			t.Triggerless = t.Triggerless || e.Trigger == nil
			for _, a := range e.Arguments {
				t.Roles = insertSorted(t.Roles, a.Role)
				if a.Event != "" {
					t.EventRoles = insertSorted(t.EventRoles, a.Role)
				}
			}
		}
	}
	schema := Schema{Attributes: inferAttributes(docs)}
	for _, name := range slices.Sorted(maps.Keys(types)) {
		schema.Types = append(schema.Types, *types[name])
	}
	return schema
}

// Index is the position of the named type, or -1.
func (s Schema) Index(name string) int {
	return slices.IndexFunc(s.Types, func(t Type) bool { return t.Name == name })
}

// TypeNames lists the types' names, in order.
func (s Schema) TypeNames() []string {
	names := make([]string, len(s.Types))
	for i, t := range s.Types {
		names[i] = t.Name
	}
	return names
}

// Union has the types of both schemas, each with the roles and kinds of event that either gives it.
func (s Schema) Union(other Schema) Schema {
	var union Schema
	for _, t := range slices.Concat(s.Types, other.Types) {
		at, found := slices.BinarySearchFunc(union.Types, t.Name, func(u Type, name string) int { return strings.Compare(u.Name, name) })
		if !found {
			union.Types = slices.Insert(union.Types, at, Type{Name: t.Name, Words: t.Words, Roles: []string{}})
		}
		u := &union.Types[at]
		u.Triggered, u.Triggerless = u.Triggered || t.Triggered, u.Triggerless || t.Triggerless
		for _, role := range t.Roles {
			u.Roles = insertSorted(u.Roles, role)
		}
		for _, role := range t.EventRoles {
			u.EventRoles = insertSorted(u.EventRoles, role)
		}
	}
	return union
}

// Roles lists every role of every type once, sorted.
func (s Schema) Roles() []string {
	var roles []string
	for _, t := range s.Types {
		for _, role := range t.Roles {
			roles = insertSorted(roles, role)
		}
	}
	return roles
}

// MaxRoles is the largest number of roles that one type has.
func (s Schema) MaxRoles() int {
	most := 0
	for _, t := range s.Types {
		most = max(most, len(t.Roles))
	}
	return most
}

// HasTriggers reports whether any type occurs with a trigger.
func (s Schema) HasTriggers() bool {
	return slices.ContainsFunc(s.Types, func(t Type) bool { return t.Triggered })
}

func insertSorted(list []string, item string) []string {
	at, found := slices.BinarySearch(list, item)
	if found {
		return list
	}
	return slices.Insert(list, at, item)
}

// verbalise turns a label such as "Gene_expression" or "HospitalVisit" into plain words.
func verbalise(name string) string {
	var words strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsPunct(r) {
			r = ' '
		}
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			words.WriteByte(' ')
		}
		words.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.Join(strings.Fields(words.String()), " ")
}
