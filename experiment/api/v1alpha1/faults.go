package v1alpha1

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Fault is one thing that is wrong with an experiment.
//
// +kubebuilder:object:generate=false
type Fault struct {
	// Path names the field, as in spec.models[0].kind.
	Path    string
	Message string
}

// Faults lists all that is wrong with an experiment, so that one edit can mend it.
//
// +kubebuilder:object:generate=false
type Faults []Fault

func (f *Faults) add(path, format string, args ...any) {
	*f = append(*f, Fault{Path: path, Message: fmt.Sprintf(format, args...)})
}

func (f *Faults) atLeast(path string, value *int, least int) {
	if value != nil && *value < least {
		f.add(path, "must be at least %d, not %d", least, *value)
	}
}

func (f *Faults) oneOf(path, value string, allowed ...string) {
	switch {
	case slices.Contains(allowed, value):
	case value == "":
		f.add(path, "is required; %s", Suggest(value, allowed))
	default:
		f.add(path, "unknown value %q; %s", value, Suggest(value, allowed))
	}
}

// Suggest tells a user who wrote an unknown word what to write: its near miss, or else all choices.
func Suggest(word string, known []string) string {
	if near := nearMiss(word, known); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	if len(known) == 1 {
		return "write " + known[0]
	}
	return "choose from " + strings.Join(known, ", ")
}

// nearMiss is the known word that is fewest edits away, case aside, or "" if none is near. In three
// letters one edit makes another word: gpu is no slip for cpu.
func nearMiss(word string, known []string) string {
	near, least := "", 1
	if len(word) > 3 {
		least = 3
	}
	for _, k := range known {
		if edits := levenshtein.ComputeDistance(strings.ToLower(word), strings.ToLower(k)); edits < least {
			near, least = k, edits
		}
	}
	return near
}
