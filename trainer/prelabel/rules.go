// Package prelabel proposes events from keywords, regular expressions and gazetteers, for annotators
// to correct (section 3.2 of the MFHEE paper). It needs no cgo.
package prelabel

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"eventsmith.dev/eventsmith/trainer/event"
)

// Rules is a rules file.
type Rules struct {
	// Entities says how to find each kind of thing that can be an argument.
	Entities map[string]Finder `json:"entities"`
	Types    map[string]Type   `json:"types"`
}

// Finder lists ways to find spans.
type Finder struct {
	// Keywords match whole words, whatever their case unless MatchCase is set.
	Keywords []string `json:"keywords"`
	// Gazetteers are text files with a keyword on each line, relative to the rules file.
	Gazetteers []string `json:"gazetteers"`
	MatchCase  bool     `json:"matchCase"`
	// Patterns are regular expressions. One that has a group named "span" marks only that.
	Patterns []string `json:"patterns"`
}

// Type is an event type. What its Finder finds are its triggers.
type Type struct {
	Finder `json:",inline"`
	// Trigger false proposes one event without a trigger, for a text in which the Finder finds something.
	Trigger *bool `json:"trigger"`
	// Roles lists the entities that can fill each role. A role with none is left to the annotators.
	Roles map[string][]string `json:"roles"`
}

// Faults hears what is wrong with the field at a path such as types.Visit.patterns[0].
type Faults interface {
	Add(path, format string, args ...any)
	// OneOf adds a fault unless value is allowed.
	OneOf(path, value string, allowed ...string)
}

// Labeller is compiled Rules. It is safe for concurrent use.
type Labeller struct {
	entities map[string]*finder
	types    []eventType
}

type eventType struct {
	event.Type
	cues *finder
	// fillers has the names of the entities for each of Roles.
	fillers [][]string
}

// Compile checks rules and reads their gazetteers, whose paths start from dir. The Labeller is of
// use only if it added no faults.
func Compile(rules Rules, dir string, faults Faults) *Labeller {
	if len(rules.Types) == 0 {
		faults.Add("types", "is required: name at least one event type")
	}
	l := &Labeller{entities: map[string]*finder{}}
	entities := slices.Sorted(maps.Keys(rules.Entities))
	for _, name := range entities {
		path, f := "entities."+name, rules.Entities[name]
		if len(f.Keywords)+len(f.Gazetteers)+len(f.Patterns) == 0 {
			faults.Add(path, "finds nothing; give it keywords, gazetteers or patterns")
		}
		l.entities[name] = f.compile(path, dir, faults)
	}
	for _, name := range slices.Sorted(maps.Keys(rules.Types)) {
		l.types = append(l.types, rules.Types[name].compile(name, entities, dir, faults))
	}
	return l
}

func (t Type) compile(name string, entities []string, dir string, faults Faults) eventType {
	path, triggered := "types."+name, t.Trigger == nil || *t.Trigger
	checkLabel(path, name, faults)
	compiled := eventType{
		Name: name, Roles: slices.Sorted(maps.Keys(t.Roles)), Triggered: triggered, Triggerless: !triggered,
		cues: t.Finder.compile(path, dir, faults),
	}
	for _, role := range compiled.Roles {
		checkLabel(path+".roles."+role, role, faults)
		for i, entity := range t.Roles[role] {
			if at := fmt.Sprintf("%s.roles.%s[%d]", path, role, i); len(entities) == 0 {
				faults.Add(at, "there is no entity %q; say under entities how to find it", entity)
			} else {
				faults.OneOf(at, entity, entities...)
			}
		}
		compiled.fillers = append(compiled.fillers, t.Roles[role])
	}
	return compiled
}

func checkLabel(path, name string, faults Faults) {
	if name == "" || name != strings.TrimSpace(name) {
		faults.Add(path, "%q cannot be a label; write a name without spaces around it", name)
	}
}

// Schema has every type and role of the rules, also those that no rule finds.
func (l *Labeller) Schema() event.Schema {
	var schema event.Schema
	for _, t := range l.types {
		schema.Types = append(schema.Types, t.Type)
	}
	return schema
}
