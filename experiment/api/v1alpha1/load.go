package v1alpha1

import (
	"os"

	"eventsmith.dev/eventsmith/experiment/api/strict"
)

// Load reads an experiment file, and returns it defaulted and valid.
func Load(path string) (*Experiment, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// Parse is Load for text that is already in memory. Errors name the file and the line.
func Parse(file string, text []byte) (*Experiment, error) {
	return strict.Parse(file, text, "an Experiment", func(e *Experiment, faults *strict.Faults) {
		e.Default()
		*faults = e.Validate()
	})
}
