package plan

import (
	"regexp"
	"strings"
)

// ReportStep is the name of the last step.
const ReportStep = "report"

const trainingPrefix = "train-"

// variation is what the name of a step has for its grid point and its seed.
var variation = regexp.MustCompile(`(-P\d+)?(-seed\d+)?$`)

// IsTraining reports whether the step of that name trains a model.
func IsTraining(step string) bool { return strings.HasPrefix(step, trainingPrefix) }

// Trains names the model of a training, with its grid point and its seed if it has several.
func Trains(step string) string { return strings.TrimPrefix(step, trainingPrefix) }

// Family gives a step's name without its grid point and its seed.
func Family(step string) string { return variation.ReplaceAllString(step, "") }
