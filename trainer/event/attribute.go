package event

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

// Attribute is something that may be said of an event, such as that it is negated. An event has at
// most one of its values, which are sorted.
type Attribute struct {
	Name   string   `json:"name"`
	Values []string `json:"values"`
}

// Annotators also keep ids and remarks in attributes. These bounds tell labels from those.
const (
	mostAttributes = 16
	mostValues     = 16
	longestValue   = 64
)

// inferAttributes gives the attributes that can be learned, or the most used of them, sorted by name.
func inferAttributes(docs []Document) []Attribute {
	counts, uses := map[string]map[string]int{}, map[string]int{}
	for _, doc := range docs {
		for _, e := range doc.Events {
			for name, value := range e.Attributes {
				if counts[name] == nil {
					counts[name] = map[string]int{}
				}
				counts[name][value]++
				uses[name]++
			}
		}
	}
	var attributes []Attribute
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		values, covered := recurring(counts[name])
		if len(values) <= mostValues && 2*covered > uses[name] {
			attributes = append(attributes, Attribute{name, values})
		}
	}
	slices.SortStableFunc(attributes, func(a, b Attribute) int { return uses[b.Name] - uses[a.Name] })
	attributes = attributes[:min(len(attributes), mostAttributes)]
	slices.SortFunc(attributes, func(a, b Attribute) int { return strings.Compare(a.Name, b.Name) })
	return attributes
}

// recurring gives the short values that are used more than once, and the sum of their counts.
func recurring(counts map[string]int) (values []string, covered int) {
	for value, count := range counts {
		if count > 1 && utf8.RuneCountInString(value) <= longestValue {
			values, covered = append(values, value), covered+count
		}
	}
	slices.Sort(values)
	return values, covered
}

// Absent stands for the value of an attribute that an event lacks.
const Absent = -1

// NumberValues gives, for each of the schema's attributes, the position of its value in an event's, or Absent.
func (s Schema) NumberValues(attributes map[string]string) []int {
	var values []int
	for _, a := range s.Attributes {
		at := Absent
		if value, has := attributes[a.Name]; has {
			at = slices.Index(a.Values, value)
		}
		values = append(values, at)
	}
	return values
}

// NameValues undoes NumberValues. The result is nil if all are Absent.
func (s Schema) NameValues(values []int) (attributes map[string]string) {
	for i, at := range values {
		if at == Absent {
			continue
		}
		if attributes == nil {
			attributes = map[string]string{}
		}
		attributes[s.Attributes[i].Name] = s.Attributes[i].Values[at]
	}
	return attributes
}
