package candidate

import (
	"cmp"
	"slices"

	"eventsmith.dev/eventsmith/trainer/event"
)

// Clean returns the set sorted, with each candidate once at its highest probability. It leaves out
// whatever lies outside the schema or outside a text of length code points. Types and triggers are
// ordered by type and span; arguments and links by type, trigger and filler. s is not changed.
func (s Set) Clean(schema event.Schema, length int) Set {
	known := func(t int) bool { return 0 <= t && t < len(schema.Types) }
	inText := func(span event.Span) bool { return !span.Empty() && span.Start >= 0 && span.End <= length }
	links := slices.Clone(s.Links)
	for i, l := range links {
		if l.A.Compare(l.B) > 0 {
			links[i].A, links[i].B = l.B, l.A
		}
	}
	return Set{
		Types: distinct(s.Types,
			func(c Type) (float32, bool) { return c.P, known(c.Type) },
			func(a, b Type) int { return cmp.Or(a.Type-b.Type, a.Core.Compare(b.Core)) }),
		Triggers: distinct(s.Triggers,
			func(c Trigger) (float32, bool) { return c.P, known(c.Type) && inText(c.Span) },
			compareTriggers),
		Arguments: distinct(s.Arguments,
			func(c Argument) (float32, bool) {
				return c.P, known(c.Type) && 0 <= c.Role && c.Role < len(schema.Types[c.Type].Roles) && inText(c.Span)
			},
			func(a, b Argument) int { return cmp.Or(compareArguments(a, b), a.Core.Compare(b.Core)) }),
		Links: distinct(links,
			func(c Link) (float32, bool) { return c.P, known(c.Type) && c.A != c.B },
			func(a, b Link) int {
				return cmp.Or(a.Type-b.Type, a.Trigger.Compare(b.Trigger), a.A.Compare(b.A), a.B.Compare(b.B))
			}),
		Attributes: distinct(s.Attributes,
			func(c Attributes) (float32, bool) { return 1, known(c.Type) && c.fits(schema) },
			Attributes.compare),
	}
}

// Compare orders fillers by span, then by role.
func (f Filler) Compare(other Filler) int {
	return cmp.Or(f.Span.Compare(other.Span), f.Role-other.Role)
}

func compareTriggers(a, b Trigger) int { return cmp.Or(a.Type-b.Type, a.Span.Compare(b.Span)) }

func compareArguments(a, b Argument) int {
	return cmp.Or(a.Type-b.Type, a.Trigger.Compare(b.Trigger), a.Compare(b.Filler))
}

// distinct sorts a copy of the valid items and keeps the most probable of those that compare equal.
func distinct[T any](items []T, check func(T) (p float32, valid bool), compare func(a, b T) int) []T {
	kept := make([]T, 0, len(items))
	for _, item := range items {
		if p, valid := check(item); valid && p >= 0 { // false for NaN too
			kept = append(kept, item)
		}
	}
	slices.SortFunc(kept, func(a, b T) int {
		if order := compare(a, b); order != 0 {
			return order
		}
		pa, _ := check(a)
		pb, _ := check(b)
		return cmp.Compare(pb, pa)
	})
	return slices.CompactFunc(kept, func(a, b T) bool { return compare(a, b) == 0 })
}
