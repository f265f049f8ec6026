// Package strict reads the YAML files that users write. It refuses unknown, repeated and ill-typed
// fields, and reports all the faults of a file at once, each with its line and a remedy.
package strict

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"
)

// Parse fills a T, by its JSON tags, from the text of a file that should hold what ("an Experiment").
// If the fields fit, check gets the value, to complete it and to add the faults that it finds.
func Parse[T any](file string, text []byte, what string, check func(*T, *Faults)) (*T, error) {
	root, err := onlyDocument(text, what, reflect.TypeFor[T]())
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	// Decoding expands anchors and merges, and refuses repeated keys.
	var tree any
	if err := root.Decode(&tree); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}

	var faults Faults
	faults.checkShape("", tree, reflect.TypeFor[T]())
	if len(faults) > 0 {
		return nil, faults.locate(file, root)
	}
	value := new(T)
	if err := convert(tree, value); err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	if check(value, &faults); len(faults) > 0 {
		return nil, faults.locate(file, root)
	}
	return value, nil
}

func onlyDocument(text []byte, what string, t reflect.Type) (*yaml.Node, error) {
	var root *yaml.Node
	for decoder := yaml.NewDecoder(bytes.NewReader(text)); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		switch {
		case errors.Is(err, io.EOF) && root == nil:
			return nil, fmt.Errorf("the file is empty; it should hold %s", what)
		case errors.Is(err, io.EOF):
			return root, nil
		case err != nil:
			return nil, fmt.Errorf("%w; near there, check the indentation, and look for tabs, no-break spaces and unclosed quotes or brackets", err)
		case document.Content[0].ShortTag() == "!!null": // a stray "---"
		case root != nil:
			return nil, fmt.Errorf("line %d: a second YAML document starts here; keep one in each file", document.Line)
		case document.Content[0].Kind != yaml.MappingNode:
			return nil, fmt.Errorf("this is not %s, which is %s", what, describe(t))
		default:
			root = document.Content[0]
		}
	}
}

// convert fills a Go value through JSON, as the Kubernetes API server does.
func convert(tree, into any) error {
	text, err := json.Marshal(tree)
	if err != nil {
		return err
	}
	return json.Unmarshal(text, into)
}

// locate makes one error of the faults, each with the line of its field or, for a field that the
// file lacks, of the nearest one above it.
func (f Faults) locate(file string, root *yaml.Node) error {
	lines := map[string]int{"": root.Line}
	recordLines(lines, "", root)
	errs := make([]error, len(f))
	for i, fault := range f {
		path := fault.Path
		for lines[path] == 0 {
			path = path[:max(0, strings.LastIndexAny(path, ".["))]
		}
		errs[i] = fmt.Errorf("%s:%d: %s: %s", file, lines[path], fault.Path, fault.Message)
	}
	return errors.Join(errs...)
}

func recordLines(lines map[string]int, path string, node *yaml.Node) {
	for i, item := range node.Content {
		if node.Kind == yaml.SequenceNode {
			lines[itemPath(path, i)] = item.Line
			recordLines(lines, itemPath(path, i), item)
		} else if i%2 == 1 { // a mapping's content is key, value, key, value
			key := node.Content[i-1]
			lines[fieldPath(path, key.Value)] = key.Line
			recordLines(lines, fieldPath(path, key.Value), item)
		}
	}
}

func itemPath(list string, i int) string { return fmt.Sprintf("%s[%d]", list, i) }

func fieldPath(parent, name string) string {
	if parent == "" {
		return name
	}
	return parent + "." + name
}
