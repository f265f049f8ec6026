package dashboard

import (
	"cmp"
	"maps"
	"slices"

	"eventsmith.dev/eventsmith/trainer/analysis"
)

// commonMistakes is the length of the list of the most common.
const commonMistakes = 8

// facet is one choice of a filter, with the number of mistakes that choosing it would leave.
type facet struct {
	Name, Kind, Link string
	Count, Most      int
	Chosen           bool
}

func (f *findings) count(passes func(analysis.Tally) bool) (n int) {
	for tally, count := range f.tallies {
		if passes(tally) {
			n += count
		}
	}
	return n
}

func (f *findings) facet(name string, filter analysis.Filter) facet {
	link := query{Model: f.Query.Model, Filter: filter, All: f.Query.All}.String()
	return facet{Name: name, Link: link, Count: f.count(filter.Counts), Chosen: filter == f.Query.Filter}
}

// Right counts the items of the chosen type and role that the model has right.
func (f *findings) Right() int {
	return f.count(func(t analysis.Tally) bool { return t.Kind == analysis.Right && f.Query.Covers(t) })
}

// Kinds gives the choice of all errors, and then of each kind.
func (f *findings) Kinds() []facet {
	filter := f.Query.Filter
	filter.Kind = analysis.Right
	all := []facet{f.facet("all errors", filter)}
	for _, filter.Kind = range analysis.Mistakes {
		c := f.facet(filter.Kind.String(), filter)
		c.Kind, c.Most = c.Name, max(1, all[0].Count)
		all = append(all, c)
	}
	return all
}

// Types gives the choice of each event type.
func (f *findings) Types() []facet {
	return f.choices(f.Query.Type, func(l analysis.Label) string { return l.Type }, func(to *analysis.Filter, name string) { to.Type = name })
}

// Roles gives the choice of each role in the chosen type.
func (f *findings) Roles() []facet {
	role := func(l analysis.Label) string {
		if f.Query.Type != "" && l.Type != f.Query.Type {
			return ""
		}
		return l.Role
	}
	return f.choices(f.Query.Role, role, func(to *analysis.Filter, name string) { to.Role = name })
}

func (f *findings) choices(chosen string, nameOf func(analysis.Label) string, set func(*analysis.Filter, string)) (all []facet) {
	names := map[string]bool{chosen: true}
	for tally := range f.tallies {
		names[nameOf(tally.Gold)], names[nameOf(tally.Predicted)] = true, true
	}
	delete(names, "")
	for _, name := range slices.Sorted(maps.Keys(names)) {
		filter := f.Query.Filter
		set(&filter, name)
		all = append(all, f.facet(name, filter))
	}
	return all
}

// Common gives the most frequent mistakes among those chosen.
func (f *findings) Common() []facet {
	var all []facet
	for t, n := range f.tallies {
		if !f.Query.Counts(t) {
			continue
		}
		name := labelText(t.Gold)
		switch t.Kind {
		case analysis.WrongType:
			name += " as " + t.Predicted.Type
		case analysis.WrongRole:
			name += " as " + t.Predicted.Role
		}
		link := query{Model: f.Query.Model, Kind: t.Kind, Type: t.Gold.Type, Role: t.Gold.Role}.String()
		all = append(all, facet{Name: name, Kind: t.Kind.String(), Count: n, Link: link})
	}
	slices.SortFunc(all, func(a, b facet) int {
		return cmp.Or(b.Count-a.Count, cmp.Compare(a.Name, b.Name), cmp.Compare(a.Kind, b.Kind))
	})
	return all[:min(commonMistakes, len(all))]
}

// First is the place of the page's first document among the matching ones, from 1.
func (f *findings) First() int { return f.Before + 1 }

// Last is the place of its last.
func (f *findings) Last() int { return f.Before + len(f.Documents) }
