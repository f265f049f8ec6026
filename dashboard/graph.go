package dashboard

import (
	"cmp"
	"maps"
	"slices"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/plan"
)

// Box is a node of the step graph. It holds the steps that stand in the same place of the plan, so that a
// study of hundreds has as few edges as a run with one seed. One without steps carries an edge across its column.
type Box struct {
	Steps []v1alpha1.StepStatus
	// Needs are boxes of the column before.
	Needs []*Box
	// Row is the box's place in its column.
	Row int
}

// State is that of the edges that leave the box: done once every step has its result.
func (b *Box) State() bus.State {
	has := func(test func(v1alpha1.StepStatus) bool) bool { return slices.ContainsFunc(b.Steps, test) }
	switch {
	case b.Steps == nil:
		return b.Needs[0].State()
	case has(func(s v1alpha1.StepStatus) bool { return s.State == bus.Running }):
		return bus.Running
	case has(func(s v1alpha1.StepStatus) bool { return s.State == bus.Failed }):
		return bus.Failed
	case has(func(s v1alpha1.StepStatus) bool { return !s.HasResult() }):
		return bus.Waiting
	}
	return bus.Done
}

// family is the steps that differ only in seed and grid point. Families are known by their position.
type family struct {
	steps []v1alpha1.StepStatus
	// needs and neededBy leave out what a longer path implies.
	needs, neededBy []int
	depth           int
}

func familiesOf(steps []v1alpha1.StepStatus) (families []family) {
	position := map[string]int{}
	for _, step := range steps {
		name := plan.Family(step.Name)
		if _, known := position[name]; !known {
			position[name], families = len(families), append(families, family{})
		}
		f := &families[position[name]]
		f.steps = append(f.steps, step)
		for _, need := range step.Needs {
			if at, known := position[plan.Family(need)]; known && at < position[name] && !slices.Contains(f.needs, at) {
				f.needs = append(f.needs, at)
			}
		}
	}
	ancestors := make([]map[int]bool, len(families))
	for i := range families {
		f := &families[i]
		ancestors[i] = map[int]bool{}
		for _, need := range f.needs {
			maps.Copy(ancestors[i], ancestors[need])
		}
		f.needs = slices.DeleteFunc(f.needs, func(need int) bool { return ancestors[i][need] })
		slices.Sort(f.needs)
		for _, need := range f.needs {
			ancestors[i][need] = true
			f.depth, families[need].neededBy = max(f.depth, families[need].depth+1), append(families[need].neededBy, i)
		}
	}
	return families
}

// Graph arranges the steps in columns of boxes, by how many must come before them.
func (e Experiment) Graph() (columns [][]*Box) {
	families := familiesOf(e.Status.Steps)
	add := func(column int, b *Box) *Box {
		if column == len(columns) {
			columns = append(columns, nil)
		}
		columns[column] = append(columns[column], b)
		return b
	}
	// trails holds, for each family, its box and then those that carry its edges onwards.
	trails := make([]*[]*Box, len(families))
	for i, f := range families {
		twin := slices.IndexFunc(families, func(other family) bool {
			return slices.Equal(other.needs, f.needs) && slices.Equal(other.neededBy, f.neededBy)
		})
		if twin < i {
			trails[i] = trails[twin]
			shared := (*trails[i])[0]
			shared.Steps = append(shared.Steps, f.steps...)
			continue
		}
		b := add(f.depth, &Box{Steps: f.steps})
		trails[i] = &[]*Box{b}
		for _, need := range f.needs {
			trail, start := trails[need], families[need].depth
			for start+len(*trail) < f.depth {
				*trail = append(*trail, add(start+len(*trail), &Box{Needs: []*Box{(*trail)[len(*trail)-1]}}))
			}
			if from := (*trail)[f.depth-1-start]; !slices.Contains(b.Needs, from) {
				b.Needs = append(b.Needs, from)
			}
		}
	}
	for _, column := range columns {
		slices.SortStableFunc(column, func(a, b *Box) int { return cmp.Compare(a.pull(), b.pull()) })
		for row, b := range column {
			b.Row = row
		}
	}
	return columns
}

// pull is the mean row of what a box needs. Boxes in that order have few edges that cross.
func (b *Box) pull() (mean float64) {
	for _, need := range b.Needs {
		mean += float64(need.Row) / float64(len(b.Needs))
	}
	return mean
}
