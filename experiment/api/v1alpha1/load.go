package v1alpha1

import (
	"errors"
	"fmt"
	"os"

	"go.yaml.in/yaml/v3"

	"eventsmith.dev/eventsmith/experiment/api/strict"
)

// ErrExtraction says that a file holds an Extraction where an Experiment was expected.
var ErrExtraction = errors.New("this is an Extraction, which runs on a cluster with `kubectl apply`; on this machine, use `eventsmith extract`")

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
	// Every field of an Extraction would be a fault. Text that is no YAML is for strict to explain.
	var head struct{ Kind string }
	if yaml.Unmarshal(text, &head) == nil && head.Kind == ExtractionKind {
		return nil, fmt.Errorf("%s: %w", file, ErrExtraction)
	}
	return strict.Parse(file, text, "an Experiment", func(e *Experiment, faults *strict.Faults) {
		e.Default()
		*faults = e.Validate()
	})
}
