package dashboard

import (
	"fmt"
	"html/template"
	"net/url"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/redact"
)

var helpers = template.FuncMap{
	"state": func(state any) string { return strings.ToLower(fmt.Sprint(state)) },
	"took":  took,
	"left":  func(seconds int) string { return duration(time.Duration(seconds) * time.Second) },
	"fixed": func(decimals int, value *float64) string { return fmt.Sprintf("%.*f", decimals, *value) },
	"why":   why,
	"safe":  redact.Credentials,
	"model": plan.Trains,
	"join":  strings.Join,
}

// Path is the address of the experiment's first page.
func (e Experiment) Path() string { return "/experiments/" + url.PathEscape(e.Name) }

func duration(d time.Duration) string {
	switch s := max(0, int(d.Seconds())); {
	case s < 60:
		return fmt.Sprintf("%d s", s)
	case s < 3600:
		return fmt.Sprintf("%d min %02d s", s/60, s%60)
	default:
		return fmt.Sprintf("%d h %02d min", s/3600, s/60%60)
	}
}

// took gives the time from a start to its end, or until now while the work goes on.
func took(start, end *metav1.Time, going bool) string {
	switch {
	case start != nil && end != nil:
		return duration(end.Sub(start.Time))
	case start != nil && going:
		return duration(time.Since(start.Time))
	}
	return ""
}

// why says in plain words what a step is doing or waiting for, or why it failed.
func why(s v1alpha1.Status, step v1alpha1.StepStatus) string {
	switch {
	case step.Message != "":
		return redact.Credentials(step.Message)
	case step.State == bus.Cached:
		return "Reused from an earlier run."
	case step.State != bus.Waiting:
		return ""
	}
	var unmet []string
	for _, name := range step.Needs {
		if need := s.Step(name); need != nil && !need.State.Final() {
			unmet = append(unmet, name)
		}
	}
	switch {
	case s.Phase.Finished() || s.Phase == v1alpha1.Suspended:
		return "The run stopped before this step."
	case len(unmet) == 0:
		return "Waits for its turn."
	case len(unmet) <= 2:
		return "Waits for " + strings.Join(unmet, " and ") + "."
	}
	return fmt.Sprintf("Waits for %s and %d other steps.", unmet[0], len(unmet)-1)
}
