// Package folder reads and writes the JSON file that says what a model or checkpoint folder holds,
// with the version of its format.
package folder

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// Format is the version that this release writes, and the newest that it reads.
const Format = 1

// The describing files.
const (
	Model      = "model.json"
	Checkpoint = "checkpoint.json"
)

type versioned struct {
	Format int `json:"format"`
	Config any `json:"config"`
}

// Write stores config in dir's file of that name, and creates dir if need be.
func Write(dir, name string, config any) error {
	data, err := json.MarshalIndent(versioned{Format, config}, "", "  ")
	if err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, name), append(data, '\n'), 0o644)
}

// Read fills config from dir's file of that name.
func Read(dir, name string, config any) error {
	path := filepath.Join(dir, name)
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var raw json.RawMessage
	file := versioned{Config: &raw}
	if err := json.Unmarshal(data, &file); err != nil {
		return fmt.Errorf("%s is damaged: %w", path, err)
	}
	switch {
	case file.Format > Format:
		return fmt.Errorf("%s has format %d, and this eventsmith reads up to %d: upgrade it", path, file.Format, Format)
	case file.Format < 1:
		return fmt.Errorf("%s has no format version: eventsmith did not write it", path)
	}
	if err := json.Unmarshal(raw, config); err != nil {
		return fmt.Errorf("%s is damaged: %w", path, err)
	}
	return nil
}
