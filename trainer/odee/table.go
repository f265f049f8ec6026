package odee

import (
	"cmp"
	"slices"

	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/window"
)

// The vertices of a box, whose rows are a trigger and whose columns are an argument.
const (
	upperLeft = iota
	upperRight
	lowerLeft
	lowerRight
	vertices
)

// ownRow stands for a token in the row of an event without a trigger, which is its type's own.
const ownRow = -1

// row is a row of the table of one window and type.
type row struct{ window, token, typ int }

func (r row) compare(other row) int {
	return cmp.Or(cmp.Compare(r.window, other.window), cmp.Compare(r.typ, other.typ), cmp.Compare(r.token, other.token))
}

// cell is one logit. A slot is a relation and a vertex.
type cell struct {
	row          row
	column, slot int
}

// layout says what the table's slots mean. A type's relations are its roles in order, and, in the
// last place, the relation of a trigger to itself.
type layout struct {
	schema event.Schema
	// self is the number of that last relation, which the printed recipe lacks.
	self    int
	printed bool
	slots   int
}

func newLayout(schema event.Schema, printed bool) layout {
	self := schema.MaxRoles()
	return layout{schema: schema, self: self, printed: printed, slots: vertices * (self + 1)}
}

// relations lists those that a type has.
func (l layout) relations(typ int) []int {
	relations := tokensOf(event.Span{End: len(l.schema.Types[typ].Roles)})
	if !l.printed {
		relations = append(relations, l.self)
	}
	return relations
}

// corners gives the rows and columns of a box's vertices, in their order.
func corners(rows, columns event.Span) [vertices][2]int {
	top, bottom, left, right := rows.Start, rows.End-1, columns.Start, columns.End-1
	return [vertices][2]int{{top, left}, {top, right}, {bottom, left}, {bottom, right}}
}

// ownRows gives each window the rows of the types that occur without a trigger.
func (l layout) ownRows(batch []window.Window) []row {
	var rows []row
	for i := range batch {
		for typ, t := range l.schema.Types {
			if t.Triggerless {
				rows = append(rows, row{i, ownRow, typ})
			}
		}
	}
	return rows
}

// goldRows gives the own rows and those of every token of a gold trigger.
func (l layout) goldRows(batch []window.Window) []row {
	rows := l.ownRows(batch)
	for i, w := range batch {
		for _, e := range w.Events {
			for _, token := range tokensOf(e.Trigger) {
				rows = append(rows, row{i, token, e.Type})
			}
		}
	}
	slices.SortFunc(rows, row.compare)
	return slices.Compact(rows)
}

// goldCells tags the vertices of every gold box (section 3.2). Cells may repeat.
func (l layout) goldCells(batch []window.Window) []cell {
	var cells []cell
	for i, w := range batch {
		for _, e := range w.Events {
			rows, itself := e.Trigger, e.Trigger
			if rows.Empty() {
				rows, itself = event.Span{Start: ownRow, End: ownRow + 1}, closingColumn(w)
			}
			tag := func(relation int, columns event.Span) {
				for vertex, at := range corners(rows, columns) {
					cells = append(cells, cell{row{i, at[0], e.Type}, at[1], vertices*relation + vertex})
				}
			}
			if !l.printed {
				tag(l.self, itself)
			}
			for _, a := range e.Arguments {
				tag(a.Role, a.Span)
			}
		}
	}
	return cells
}

func closingColumn(w window.Window) event.Span {
	return event.Span{Start: len(w.IDs), End: len(w.IDs) + 1}
}

// positions finds cells in a flattened table of these rows, [R, width, slots].
func (l layout) positions(cells []cell, rows []row, width int, column func(window, token int) int) []int {
	places := make(map[row]int, len(rows))
	for i, r := range rows {
		places[r] = i
	}
	var positions []int
	for _, c := range cells {
		if place, ok := places[c.row]; ok {
			positions = append(positions, (place*width+column(c.row.window, c.column))*l.slots+c.slot)
		}
	}
	return distinct(positions)
}
