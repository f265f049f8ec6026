package odee

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/model"
	"eventsmith.dev/eventsmith/trainer/tensor"
	"eventsmith.dev/eventsmith/trainer/window"
)

// detection is a trigger of one type with its arguments, in a window's tokens. An event without a
// trigger has the zero span.
type detection struct {
	window, typ int
	trigger     event.Span
	p           float32
	arguments   []scored
}

// scored is a span in a relation.
type scored struct {
	candidate.Filler
	p float32
}

// pairBudget is the most values that a pair layer makes at once.
var pairBudget = map[tensor.Device]int{tensor.CPU: 1 << 24, tensor.GPU: 1 << 28}

// detect scores rows, a bounded number at a time, and decodes them. Rows come grouped by window,
// but for the own rows.
func (l layout) detect(r reading, batch []window.Window, rows []row, score func([]row) tensor.Tensor) []detection {
	slices.SortStableFunc(rows, func(a, b row) int { return cmp.Compare(a.window, b.window) })
	var (
		found   []detection
		pending = map[row][]float32{}
		size    = r.text.Width * l.slots
	)
	for start, most := 0, max(16, pairBudget[r.words.Device()]/(r.text.Width*r.words.Size(-1))&^15); start < len(rows); start += most {
		chunk := slices.Clip(rows[start:min(start+most, len(rows))])
		var logits []float32
		tensor.Scratch(func() { logits = score(chunk).Floats() })
		for i, row := range chunk {
			pending[row] = logits[i*size:][:size]
			if next := start + i + 1; next == len(rows) || rows[next].window != row.window {
				found = append(found, l.decode(batch[row.window], pending)...)
				clear(pending)
			}
		}
	}
	return found
}

// decode reads one window's rows of logits, each [columns, slots]. A trigger's rows are neighbours,
// so each run of them is decoded alone.
func (l layout) decode(w window.Window, logits map[row][]float32) []detection {
	var found []detection
	rows := slices.SortedFunc(maps.Keys(logits), row.compare)
	for len(rows) > 0 {
		s := sheet{layout: l, first: rows[0], columns: len(w.IDs), rows: [][]float32{logits[rows[0]]}}
		for n := 1; s.first.token != ownRow && n < len(rows) && rows[n] == (row{s.first.window, s.first.token + n, s.first.typ}); n++ {
			s.rows = append(s.rows, logits[rows[n]])
		}
		found = append(found, s.detections(w)...)
		rows = rows[len(s.rows):]
	}
	return found
}

// sheet is a run of neighbouring rows of one window and type. Its own row numbers count from 0.
type sheet struct {
	layout
	first   row
	rows    [][]float32
	columns int
}

func (s sheet) detections(w window.Window) []detection {
	byTrigger := map[event.Span][]scored{}
	if s.first.token == ownRow {
		byTrigger[event.Span{End: 1}] = nil
	}
	for _, relation := range s.relations(s.first.typ) {
		for _, b := range s.boxes(relation) {
			arguments := byTrigger[b.rows]
			p := s.probability(relation, b)
			if s.printed {
				p = max(p, 0.5) // the three vertices that decoding visited are enough
			}
			if relation != s.self && p >= candidate.Floor {
				arguments = append(arguments, scored{candidate.Filler{Role: relation, Span: b.columns}, p})
			}
			byTrigger[b.rows] = arguments
		}
	}
	var triggers []scored
	for _, rows := range slices.SortedFunc(maps.Keys(byTrigger), event.Span.Compare) {
		triggers = append(triggers, scored{candidate.Filler{Span: rows}, s.triggerProbability(w, rows, byTrigger[rows])})
	}
	var found []detection
	for _, t := range s.suppress(triggers) {
		d := detection{window: s.first.window, typ: s.first.typ, p: t.p, arguments: s.suppress(byTrigger[t.Span])}
		if s.first.token != ownRow {
			d.trigger = s.tokens(t.Span)
		}
		found = append(found, d)
	}
	return found
}

func (s sheet) tokens(rows event.Span) event.Span {
	return event.Span{Start: s.first.token + rows.Start, End: s.first.token + rows.End}
}

// triggerProbability is that of the trigger's box with itself or, as printed, of its best argument.
func (s sheet) triggerProbability(w window.Window, rows event.Span, arguments []scored) float32 {
	if !s.printed && s.first.token != ownRow {
		return s.probability(s.self, box{rows, s.tokens(rows)})
	}
	var p float32
	if !s.printed {
		p = s.probability(s.self, box{rows, closingColumn(w)})
	}
	for _, a := range arguments {
		p = max(p, a.p)
	}
	return p
}

type box struct{ rows, columns event.Span }

// probability is the geometric mean over a box's vertices.
func (s sheet) probability(relation int, b box) float32 {
	product := 1.0
	for vertex, at := range corners(b.rows, b.columns) {
		product *= float64(model.Sigmoid(s.rows[at[0]][at[1]*s.slots+vertices*relation+vertex]))
	}
	return float32(math.Sqrt(math.Sqrt(product)))
}

// point is a cell that may be a vertex.
type point struct {
	row, column int
	logit       float32
}

// levels are the logits at which the table is decoded. Which vertex is nearest depends on the
// threshold, and that is chosen later, so the boxes of all levels become candidates.
func (l layout) levels() []float32 {
	if l.printed {
		return []float32{0}
	}
	return []float32{model.FloorLogit, -3, -2, -1, 0, 1}
}

// mostPoints bounds the work on an untrained model, to which every cell is a vertex.
const mostPoints = 128

// boxes decodes one relation in both directions (section 4.5).
func (s sheet) boxes(relation int) []box {
	var points [vertices][]point
	levels := s.levels()
	for r, logits := range s.rows {
		for c := range s.columns {
			for vertex, logit := range logits[c*s.slots+vertices*relation:][:vertices] {
				if logit >= levels[0] {
					points[vertex] = append(points[vertex], point{r, c, logit})
				}
			}
		}
	}
	var boxes []box
	for vertex, list := range points {
		slices.SortStableFunc(list, func(a, b point) int { return cmp.Compare(b.logit, a.logit) })
		points[vertex] = list[:min(len(list), mostPoints)]
	}
	add := func(from, to point) {
		boxes = append(boxes, box{event.Span{Start: from.row, End: to.row + 1}, event.Span{Start: from.column, End: to.column + 1}})
	}
	for _, level := range levels {
		for vertex := range points {
			points[vertex] = slices.DeleteFunc(points[vertex], func(p point) bool { return p.logit < level })
		}
		for _, start := range points[upperLeft] {
			if end, ok := walk(start, points[upperRight], points[lowerRight], 1); ok {
				add(start, end)
			}
		}
		for _, end := range points[lowerRight] {
			if start, ok := walk(end, points[lowerLeft], points[upperLeft], -1); ok {
				add(start, end)
			}
		}
	}
	slices.SortFunc(boxes, func(a, b box) int { return cmp.Or(a.rows.Compare(b.rows), a.columns.Compare(b.columns)) })
	return slices.Compact(boxes)
}

// walk goes along a row to the nearest of turns, then along that column to the nearest of ends:
// right and down if direction is 1, left and up if it is -1.
func walk(from point, turns, ends []point, direction int) (point, bool) {
	turn, ok := nearest(turns, func(p point) (int, bool) { return direction * (p.column - from.column), p.row == from.row })
	if !ok {
		return point{}, false
	}
	return nearest(ends, func(p point) (int, bool) { return direction * (p.row - turn.row), p.column == turn.column })
}

func nearest(points []point, ahead func(point) (distance int, inLine bool)) (best point, found bool) {
	least := math.MaxInt
	for _, p := range points {
		if distance, inLine := ahead(p); inLine && distance >= 0 && distance < least {
			best, least, found = p, distance, true
		}
	}
	return best, found
}

// suppress discounts a span that overlaps a likelier one in the same relation, as detectors do with
// boxes. Cubing leaves a confident span, which is truly nested, almost as it is. The result is
// sorted by falling probability.
func (l layout) suppress(spans []scored) []scored {
	var kept []scored
	for _, s := range spans {
		if !l.printed && slices.ContainsFunc(spans, func(o scored) bool { return o.Role == s.Role && o.p > s.p && o.Span.Overlaps(s.Span) }) {
			s.p *= s.p * s.p
		}
		if s.p >= candidate.Floor {
			kept = append(kept, s)
		}
	}
	slices.SortStableFunc(kept, func(a, b scored) int { return cmp.Compare(b.p, a.p) })
	return kept
}

// candidates puts detections into the document's code points.
func candidates(batch []window.Window, found []detection) []candidate.Set {
	sets := make([]candidate.Set, len(batch))
	for _, d := range found {
		w, set := batch[d.window], &sets[d.window]
		trigger := w.Chars(d.trigger)
		if d.trigger.Empty() {
			set.Types = append(set.Types, candidate.Type{Type: d.typ, Core: w.Chars(w.Core), P: d.p})
		} else {
			set.Triggers = append(set.Triggers, candidate.Trigger{Type: d.typ, Span: trigger, P: d.p})
		}
		for _, a := range d.arguments {
			set.Arguments = append(set.Arguments, candidate.Argument{Type: d.typ, Filler: inChars(w, a.Filler), Trigger: trigger, P: a.p})
		}
	}
	return sets
}

func inChars(w window.Window, f candidate.Filler) candidate.Filler {
	return candidate.Filler{Role: f.Role, Span: w.Chars(f.Span)}
}
