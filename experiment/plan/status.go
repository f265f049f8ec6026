package plan

import (
	"slices"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
)

// SkippedBecause is the message of a choice or a fusion that failures have taken out of the plan.
const SkippedBecause = "what it needs has failed"

// Outline gives the status of a run that is yet to prepare: every step is waiting, and only the
// first has its key.
func Outline(spec *v1alpha1.Spec, prepare Step) []v1alpha1.StepStatus {
	// Any digests will do that tell the encoders apart.
	assumed := Prepared{Encoders: map[string]string{}}
	for _, encoder := range prepare.Prepare.Encoders {
		assumed.Encoders[encoder] = encoder
	}
	statuses := Statuses(append([]Step{prepare}, For(spec, assumed, nil)...))
	for i := range statuses[1:] {
		statuses[i+1].Key = ""
	}
	return statuses
}

// Statuses gives a waiting status for each of steps, which are prepare and then those of For.
func Statuses(steps []Step) []v1alpha1.StepStatus {
	names := map[string][]string{}
	statuses := make([]v1alpha1.StepStatus, len(steps))
	for i, step := range steps {
		status := v1alpha1.StepStatus{Name: step.Name, Key: step.Key, State: bus.Waiting}
		for _, key := range step.Needs {
			if !slices.Contains(status.Needs, names[key][0]) {
				status.Needs = append(status.Needs, names[key]...)
			}
		}
		if i > 0 && status.Needs == nil {
			status.Needs = []string{steps[0].Name}
		}
		statuses[i], names[step.Key] = status, append(names[step.Key], step.Name)
	}
	return statuses
}
