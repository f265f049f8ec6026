package crf

import (
	"cmp"
	"math"
	"slices"

	"eventsmith.dev/eventsmith/trainer/event"
)

// Viterbi gives the tags of the best path.
func (c Chain) Viterbi(emissions []float32) []int {
	length := len(emissions) / c.Stride
	if length == 0 {
		return nil
	}
	scores, next := c.first(emissions), make([]float64, c.Tags)
	back := make([]int32, length*c.Tags) // the best predecessor of each tag at each position
	for t := 1; t < length; t++ {
		for tag := range c.Tags {
			lowest, highest := 0, c.Tags-1
			if isInside(tag) {
				lowest, highest = tag-1, tag
			}
			from, score := c.bestMove(scores, lowest, highest, tag)
			back[t*c.Tags+tag], next[tag] = int32(from), score+float64(emissions[t*c.Stride+tag])
		}
		scores, next = next, scores
	}
	tags := make([]int, length)
	tags[length-1], _ = c.bestMove(scores, 0, c.Tags-1, c.end())
	for t := length - 1; t > 0; t-- {
		tags[t-1] = int(back[t*c.Tags+tags[t]])
	}
	return tags
}

// bestMove picks the best way to reach to from the tags lowest to highest.
func (c Chain) bestMove(scores []float64, lowest, highest, to int) (from int, score float64) {
	from, score = lowest, math.Inf(-1)
	for tag := lowest; tag <= highest; tag++ {
		if s := scores[tag] + c.transition(tag, to); s > score {
			from, score = tag, s
		}
	}
	return from, score
}

// Spans gives every span whose marginal probability is at least floor, and those of the Viterbi
// path whatever theirs, ordered by position and then label.
func (c Chain) Spans(emissions []float32, floor float32) []Span {
	path := c.Viterbi(emissions)
	if len(path) == 0 {
		return nil
	}
	l := c.forward(emissions)
	l.backward(make([]float64, len(c.Transitions)))

	var spans []Span
	begun := 0 // where the path's latest span starts
	for last, tag := range path {
		if !isInside(tag) {
			begun = last
		}
		closes := tag > 0 && (last+1 == len(path) || !isInside(path[last+1]))
		for label := range c.Tags / 2 {
			best := noStart
			if closes && label == labelOf(tag) {
				best = begun
			}
			spans = l.appendEndingAt(spans, label, last, best, float64(floor))
		}
	}
	slices.SortFunc(spans, func(a, b Span) int { return cmp.Or(a.Span.Compare(b.Span), cmp.Compare(a.Label, b.Label)) })
	return spans
}

const noStart = math.MaxInt

// appendEndingAt adds the spans of label whose last position is last. It walks left until the
// probability that remains for longer spans is under floor, but at least to best, the start of the
// Viterbi path's span.
func (l *lattice) appendEndingAt(spans []Span, label, last, best int, floor float64) []Span {
	begin, inside := beginTag(label), beginTag(label)+1
	p, longer := l.row(l.closing, last)[begin], l.row(l.closing, last)[inside]
	for start := last; ; start-- {
		if p >= floor || start == best {
			span := event.Span{Start: start, End: last + 1}
			spans = append(spans, Span{Label: label, Span: span, P: float32(p), Best: start == best})
		}
		if goOn := longer >= floor || start > best; start == 0 || !goOn {
			return spans
		}
		p = longer * l.row(l.fromBegin, start)[inside]
		longer -= p
	}
}
