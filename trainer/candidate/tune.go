package candidate

import (
	"cmp"
	"slices"
	"unicode/utf8"

	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/score"
)

// grid is finer at the low end, where a model that has seen few positives is at its best.
var grid = []float32{0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9}

// Tune chooses thresholds for sets, which holds one set for each gold document, and gives the
// scores that they reach. Trigger and Argument maximise metric, one of score.Metrics, with ties going
// to score.Best. Link maximises Event, Type ETI, and Attribute the score of that name. A threshold
// that no candidate needs is 0.5.
func Tune(gold []event.Document, sets []Set, schema event.Schema, metric string) (Thresholds, score.Scores) {
	s := search{
		schema: schema,
		gold:   score.NewGold(gold),
		pred:   slices.Clone(gold),
		sets:   make([]Set, len(gold)),
		now:    Even,
		seen:   map[Thresholds]score.Scores{},
	}
	var types, triggers, arguments, links, attributes bool
	for i, doc := range gold {
		set := sets[i].Clean(schema, utf8.RuneCountInString(doc.Text))
		s.sets[i] = set
		types, triggers = types || len(set.Types) > 0, triggers || len(set.Triggers) > 0
		arguments, links = arguments || len(set.Arguments) > 0, links || len(set.Links) > 0
		attributes = attributes || len(set.Attributes) > 0
	}
	if triggers {
		s.scan(&s.now.Trigger, metric, score.Best)
	}
	if arguments {
		moved := s.scan(&s.now.Argument, metric, score.Best)
		// The two depend on each other, and a second round almost always settles them.
		if moved && triggers && s.scan(&s.now.Trigger, metric, score.Best) {
			s.scan(&s.now.Argument, metric, score.Best)
		}
	}
	if links {
		s.scan(&s.now.Link, "Event")
	}
	if types {
		s.scan(&s.now.Type, "ETI")
	}
	if attributes {
		s.scanFor(&s.now.Attribute, func(scores score.Scores) []float64 { return []float64{scores.Attributes.Attribute.F1()} })
	}
	return s.now, s.score()
}

// search is a coordinate search over thresholds.
type search struct {
	schema event.Schema
	gold   *score.Gold
	pred   []event.Document
	sets   []Set // clean
	now    Thresholds
	seen   map[Thresholds]score.Scores
}

func (s *search) score() score.Scores {
	scores, known := s.seen[s.now]
	if !known {
		for i, set := range s.sets {
			s.pred[i].Events = set.decode(s.schema, s.now)
		}
		scores = s.gold.Score(s.pred)
		s.seen[s.now] = scores
	}
	return scores
}

// scan sets one field of s.now to its best value on the grid. Later metrics break ties.
func (s *search) scan(threshold *float32, metrics ...string) (moved bool) {
	return s.scanFor(threshold, func(scores score.Scores) (values []float64) {
		for _, name := range metrics {
			// An unknown name scores 0 throughout, which leaves the choice to the next.
			value, _ := scores.Metric(name)
			values = append(values, value)
		}
		return values
	})
}

func (s *search) scanFor(threshold *float32, judge func(score.Scores) []float64) (moved bool) {
	before := *threshold
	values := make([][]float64, len(grid))
	for i, p := range grid {
		*threshold = p
		values[i] = judge(s.score())
	}
	*threshold = grid[middleOfBest(values)]
	return *threshold != before
}

// middleOfBest is the middle of the longest run of highest values. On a small dev set many
// thresholds tie, and the ends of such a plateau are the least likely to hold on other text.
func middleOfBest(values [][]float64) int {
	best := slices.MaxFunc(values, slices.Compare)
	var middle, longest, length int
	for i, value := range values {
		if !slices.Equal(value, best) {
			length = 0
			continue
		}
		length++
		at := i - length/2
		if cmp.Or(length-longest, offCentre(middle)-offCentre(at)) > 0 {
			middle, longest = at, length
		}
	}
	return middle
}

func offCentre(at int) int { return max(at-len(grid)/2, len(grid)/2-at) }
