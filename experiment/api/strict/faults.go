package strict

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Fault is one thing that is wrong with a file.
type Fault struct {
	// Path names the field, as in spec.models[0].kind.
	Path    string
	Message string
}

// Faults lists all that is wrong with a file, so that one edit can mend it.
type Faults []Fault

// Add records a fault of the field at path.
func (f *Faults) Add(path, format string, args ...any) {
	*f = append(*f, Fault{Path: path, Message: fmt.Sprintf(format, args...)})
}

// AtLeast records a fault if value is given and too small.
func (f *Faults) AtLeast(path string, value *int, least int) {
	if value != nil && *value < least {
		f.Add(path, "must be at least %d, not %d", least, *value)
	}
}

// AtMost records a fault if a list holds too many things.
func (f *Faults) AtMost(path, things string, count, most int) {
	if count > most {
		f.Add(path, "may have at most %d %s, not %d", most, things, count)
	}
}

// Required records a fault if value is empty.
func (f *Faults) Required(path, value string) {
	if value == "" {
		f.Add(path, "is required")
	}
}

// OneOf records a fault, with a suggestion, unless value is allowed.
func (f *Faults) OneOf(path, value string, allowed ...string) {
	switch {
	case slices.Contains(allowed, value):
	case value == "":
		f.Add(path, "is required; %s", Suggest(value, allowed))
	default:
		f.Add(path, "unknown value %q; %s", value, Suggest(value, allowed))
	}
}

// Suggest tells a user who wrote an unknown word what to write: its near miss, or else all choices.
func Suggest(word string, known []string) string {
	if near := NearMiss(word, known); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	if len(known) == 1 {
		return "write " + known[0]
	}
	return "choose from " + strings.Join(known, ", ")
}

// NearMiss is the known word that is fewest edits away, case aside, or "" if none is near. In three
// letters one edit makes another word: gpu is no slip for cpu.
func NearMiss(word string, known []string) string {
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
