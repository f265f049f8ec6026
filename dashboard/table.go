package dashboard

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
)

// section is a titled part of a results page.
type section struct {
	ID, Title, Note string
	// Views are the choices of a switch, which shows the tables that have the chosen one.
	Views  []string
	Heat   bool
	Tables []table
}

// table is shown while its Split and View are chosen, or always if they are empty. The first cell of a
// row names it.
type table struct {
	Split, View, Caption string
	Head                 []string
	Rows                 [][]cell
	// Fixed tables have an order that means something, and so cannot be sorted.
	Fixed bool
}

type cell struct {
	Text, Note, Title, Class, Link string
	// Sort is the number that the cell sorts by, if it has one; Bar draws that out of 100.
	Sort string
	Bar  bool
}

const dash = "–"

var notApplicable = cell{Text: dash, Class: "number quiet"}

func words(text string) cell { return cell{Text: text} }

func number(value float64, format string) cell {
	return cell{Text: fmt.Sprintf(format, value), Class: "number", Sort: strconv.FormatFloat(value, 'f', 2, 64)}
}

func count(n int) cell { return number(float64(n), "%.0f") }

func percent(value float64) cell { return number(value, "%.1f") }

func bar(value float64) cell {
	c := percent(value)
	c.Bar = true
	return c
}

func describeCounts(c score.Counts) string {
	return fmt.Sprintf("%d right of %d predicted and %d gold", c.Right, c.Predicted, c.Gold)
}

// change shows a difference with its sign, and an arrow beside its colour.
func change(by float64) cell {
	c := number(by, "%+.1f")
	switch {
	case math.Abs(by) < 0.05:
		c.Text, c.Class = "0.0", "number quiet"
	case by > 0:
		c.Class += " up"
	default:
		c.Class += " down"
	}
	return c
}

// mean shows the mean, with the standard deviation if there are several seeds.
func mean(s report.Spread) cell {
	c := percentIf(s.Seeds > 0, s.Mean)
	if s.Seeds > 1 {
		c.Note = fmt.Sprintf("± %.1f", s.Deviation)
	}
	return c
}

// median shows the median, with the range if there are several seeds.
func median(s report.Spread) cell {
	c := percentIf(s.Seeds > 0, s.Median)
	if s.Seeds > 1 {
		c.Note = fmt.Sprintf("%.1f–%.1f", s.Min, s.Max)
	}
	return c
}

// markBest marks the highest number among cells, if it has a rival.
func markBest(cells []*cell) {
	top, rivals := 0.0, 0
	value := func(c *cell) float64 { v, _ := strconv.ParseFloat(c.Sort, 64); return v }
	for _, c := range cells {
		if c.Sort != "" {
			top, rivals = max(top, value(c)), rivals+1
		}
	}
	for _, c := range cells {
		if rivals > 1 && top > 0 && value(c) == top {
			c.Class += " best"
		}
	}
}

// markBestInColumns does markBest for each column from the given one on.
func (t table) markBestInColumns(from int) {
	for column := from; column < len(t.Head); column++ {
		var cells []*cell
		for _, row := range t.Rows {
			cells = append(cells, &row[column])
		}
		markBest(cells)
	}
}

// Numeric reports whether a column holds numbers, so that its heading can stand over them.
func (t table) Numeric(column int) bool {
	return len(t.Rows) > 0 && column < len(t.Rows[0]) && strings.HasPrefix(t.Rows[0][column].Class, "number")
}
