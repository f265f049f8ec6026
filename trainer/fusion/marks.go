package fusion

import (
	"slices"

	"eventsmith.dev/eventsmith/trainer/event"
)

// marks are weighted positions in a text, added in rising order.
type marks struct {
	at     []int
	totals []float64 // totals[i] is the weight of at[:i+1]
}

func (m *marks) add(at int, weight float32) {
	m.totals = append(m.totals, m.before(at+1)+float64(weight))
	m.at = append(m.at, at)
}

func (m marks) before(position int) float64 {
	n, _ := slices.BinarySearch(m.at, position)
	if n == 0 {
		return 0
	}
	return m.totals[n-1]
}

// between is the weight in the gap between two spans.
func (m marks) between(a, b event.Span) float32 {
	return float32(max(0, m.before(max(a.Start, b.Start))-m.before(min(a.End, b.End))))
}
