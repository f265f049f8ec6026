package fusion

import (
	"slices"

	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/gbdt"
)

// kind says how a level may use a column.
type kind uint8

const (
	// A vote is a member's probability for the row. The plain average is that of the votes.
	vote kind = iota
	// Support is another probability that speaks for the row. The stack weighs votes and support, and
	// neither it nor the trees may count them against a row.
	support
	number
	category
)

type column struct {
	name string
	kind kind
}

// table holds one document's rows at one level. Its columns depend on the members alone.
type table struct {
	rows    []row
	columns []column
	values  [][]float32 // by column
}

func (t *table) addValues(name string, k kind, values []float32) {
	t.columns, t.values = append(t.columns, column{name, k}), append(t.values, values)
}

func (t *table) add(name string, k kind, value func(*row) float32) {
	values := make([]float32, len(t.rows))
	for i := range t.rows {
		values[i] = value(&t.rows[i])
	}
	t.addValues(name, k, values)
}

// addAgreement adds how many members would accept the row alone, and how far they are apart.
func (t *table) addAgreement(members []Member, threshold func(Member, *row) float32) {
	t.add("agreement", support, func(r *row) float32 {
		var agreeing float32
		for i, p := range r.votes {
			if p > 0 && p >= threshold(members[i], r) {
				agreeing++
			}
		}
		return agreeing / float32(len(members))
	})
	t.add("mean", support, strength)
	t.add("highest less mean", number, func(r *row) float32 { return slices.Max(r.votes) - r.strength })
}

// addShape adds what the row's span looks like, and where it stands.
func (t *table) addShape(text layout) {
	t.add("length", number, func(r *row) float32 { return float32(r.span().Len()) })
	t.add("position in the sentence", number, func(r *row) float32 { return float32(text.intoSentence(r.span().Start)) })
	t.add("clause ends inside", number, func(r *row) float32 {
		return text.clauseEnds.between(event.Span{End: r.span().Start}, event.Span{Start: r.span().End, End: r.span().End})
	})
	t.add("character before", category, func(r *row) float32 { return text.class(r.span().Start - 1) })
	t.add("first character", category, func(r *row) float32 { return text.class(r.span().Start) })
	t.add("last character", category, func(r *row) float32 { return text.class(r.span().End - 1) })
	t.add("character after", category, func(r *row) float32 { return text.class(r.span().End) })
}

func typeLabel(r *row) float32 { return float32(r.typ) }

// appendTo gives a matrix of the values so far, followed by the table's rows.
func (t *table) appendTo(values []float32) gbdt.Matrix {
	values = slices.Grow(values, len(t.rows)*len(t.columns))
	for i := range t.rows {
		for _, column := range t.values {
			values = append(values, column[i])
		}
	}
	return gbdt.Matrix{Columns: len(t.columns), Values: values}
}

func names(columns []column) []string {
	list := make([]string, len(columns))
	for i, c := range columns {
		list[i] = c.name
	}
	return list
}

// ofKind lists the positions of the columns of these kinds.
func ofKind(columns []column, kinds ...kind) []int {
	var found []int
	for i, c := range columns {
		if slices.Contains(kinds, c.kind) {
			found = append(found, i)
		}
	}
	return found
}
