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
	// Files holds the checksums that Seal has added.
	Files map[string]string `json:"files,omitempty"`
}

// Write stores config in dir's file of that name, and creates dir if need be.
func Write(dir, name string, config any) error {
	return write(dir, name, versioned{Format: Format, Config: config})
}

func write(dir, name string, file versioned) error {
	data, err := json.MarshalIndent(file, "", "  ")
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
	var raw json.RawMessage
	if _, err := read(dir, name, &raw); err != nil {
		return err
	}
	if err := json.Unmarshal(raw, config); err != nil {
		return fmt.Errorf("%s is damaged: %w", filepath.Join(dir, name), err)
	}
	return nil
}

// read leaves the config undecoded, as that of a newer format could have any shape.
func read(dir, name string, config *json.RawMessage) (versioned, error) {
	path, file := filepath.Join(dir, name), versioned{Config: config}
	data, err := os.ReadFile(path)
	if err != nil {
		return file, err
	}
	switch err := json.Unmarshal(data, &file); {
	case file.Format > Format:
		return file, fmt.Errorf("%s has format %d, and this eventsmith reads up to %d: upgrade it", path, file.Format, Format)
	case err != nil:
		return file, fmt.Errorf("%s is damaged: %w", path, err)
	case file.Format < 1:
		return file, fmt.Errorf("%s has no format version: eventsmith did not write it", path)
	}
	return file, nil
}
