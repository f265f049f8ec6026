package fusion

import (
	"cmp"
	"slices"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/score"
	"eventsmith.dev/eventsmith/trainer/settings"
)

// Part is a half of MFHEE that an ablation leaves out (section 5.2).
type Part string

const (
	// Hierarchy is the level of types. Without it, nothing is decided before triggers and arguments.
	Hierarchy Part = "hierarchy"
	// Trees combine the members. Without them, each level takes the word of its one member.
	Trees Part = "trees"
)

// BestOfEachTask gives the positions of the classifier with the highest ETI on dev, and of the tagger
// that is highest in metric. Ties go to the earlier.
func BestOfEachTask(members []Member, schema event.Schema, dev []event.Document, sets [][]candidate.Set, metric string) []int {
	gold := score.NewGold(dev)
	scores := make([]float64, len(members))
	byTask := map[settings.Task][]int{}
	for i, member := range members {
		own := metric
		if member.Task == settings.Classifier {
			own = stages[types].metric
		}
		scores[i], _ = gold.Score(candidate.Documents(dev, sets[i], schema, member.Thresholds)).Metric(own) // Fit checks the name
		byTask[member.Task] = append(byTask[member.Task], i)
	}
	var best []int
	for _, task := range []settings.Task{settings.Classifier, settings.Tagger} {
		if rivals := byTask[task]; rivals != nil {
			best = append(best, slices.MaxFunc(rivals, func(a, b int) int { return cmp.Compare(scores[a], scores[b]) }))
		}
	}
	return best
}

// top is the first level that the model has.
func (m *Model) top() int {
	if m.Without == Hierarchy {
		return triggers
	}
	return types
}

// soleVoter is the member that decides a level when there are no trees: a classifier for types and a
// tagger below. It gives that member's column, and its name.
func (m *Model) soleVoter(at int, columns []column) (voters []int, name string) {
	for _, member := range m.Members {
		if (member.Task == settings.Classifier) == (at == types) {
			return []int{slices.Index(columns, column{member.Name, vote})}, member.Name
		}
	}
	return nil, ""
}
