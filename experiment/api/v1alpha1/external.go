package v1alpha1

import (
	"fmt"
	"slices"

	"eventsmith.dev/eventsmith/experiment/api/strict"
)

const mostExternal = 16

// External is another system, of which there are only predictions.
type External struct {
	// Name labels the system in the report. It follows the rules for a model's name.
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="self.matches('^[a-z0-9]([a-z0-9._-]*[a-z0-9])?$')",message="names a folder: use up to 63 lower-case letters, digits, '-', '_' and '.', starting and ending with a letter or digit"
	// +kubebuilder:validation:XValidation:rule="!(self in ['mfhee', 'ensemble', 'mfee', 'hee', 'combined'])",message="is the name of a fused model; choose another"
	Name string `json:"name"`
	// Dev locates a native file with a prediction for every document of dev, under the same id and text.
	// +kubebuilder:validation:MinLength=1
	Dev string `json:"dev"`
	// Test locates the same for test.
	// +kubebuilder:validation:MinLength=1
	Test string `json:"test"`
	// Fuse says whether the system joins the fusion named combined. The default is true.
	// +optional
	Fuse *bool `json:"fuse,omitempty"`
}

// Locations gives those of the predictions for dev and test.
func (e *External) Locations() []Location {
	return []Location{{Split: "dev", Path: e.Dev}, {Split: "test", Path: e.Test}}
}

func (s *Spec) validateExternal(f *strict.Faults) {
	if f.AtMost("spec.external", "systems", len(s.External), mostExternal); len(s.External) > mostExternal {
		return
	}
	var taken []string
	for _, m := range s.Models {
		taken = append(taken, m.Name)
	}
	for i, e := range s.External {
		path := fmt.Sprintf("spec.external[%d]", i)
		switch {
		case e.Name == "":
			f.Required(path+".name", e.Name)
		case slices.Contains(taken, e.Name):
			f.Add(path+".name", "a model or another system is named %q; give each its own name", e.Name)
		default:
			validateName(f, path+".name", e.Name)
		}
		for _, l := range e.Locations() {
			f.Required(path+"."+l.Split, l.Path)
		}
		taken = append(taken, e.Name)
	}
}
