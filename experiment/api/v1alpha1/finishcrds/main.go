// Command finishcrds completes the CRDs that controller-gen has written into its first folder, and
// copies them to the others.
package main

import (
	"bytes"
	"errors"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v3"
)

// One stored object that does not fit the Go types would stop the operator from reading any. No marker
// reaches Kubernetes' own types, whose schemas take exponents that the parser of quantities refuses
// or never finishes with, and numbers too large for an int32.
var (
	quantity = regexp.MustCompile(`(?m)^( *)pattern: \^\(\\\+\|-\)\?.*KMGTPE.*$`)
	small    = regexp.MustCompile(`format: int32\n( *)type: integer`)
)

const bounded = `format: int32
${1}maximum: 2147483647
${1}minimum: -2147483648
${1}type: integer`

const amount = `${1}minimum: 0
${1}pattern: ^\+?([0-9]{1,20}(\.[0-9]{0,20})?|\.[0-9]{1,20})([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,2})?$$`

func main() {
	if err := finish(os.Args[1], os.Args[1:]); err != nil {
		log.Fatal(err) //nolint:forbidigo // this is a main
	}
}

func finish(source string, targets []string) error {
	files, err := os.ReadDir(source)
	if err != nil {
		return err
	}
	for _, file := range files {
		text, err := os.ReadFile(filepath.Join(source, file.Name()))
		if err != nil {
			return err
		}
		if text, err = unwrap(small.ReplaceAll(quantity.ReplaceAll(text, []byte(amount)), []byte(bounded))); err != nil {
			return err
		}
		for _, target := range targets {
			if err := os.WriteFile(filepath.Join(target, file.Name()), text, 0o666); err != nil {
				return err
			}
		}
	}
	return nil
}

// unwrap puts each text on one line. Deep in a schema, the indentation of a line is as long as its words.
func unwrap(text []byte) ([]byte, error) {
	var root yaml.Node
	if err := yaml.Unmarshal(text, &root); err != nil {
		return nil, err
	}
	joinLines(&root)
	out := bytes.NewBufferString("---\n")
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	encoder.CompactSeqIndent()
	err := errors.Join(encoder.Encode(&root), encoder.Close())
	return out.Bytes(), err
}

func joinLines(node *yaml.Node) {
	if node.Style == yaml.LiteralStyle {
		node.Value, node.Style = strings.Join(strings.Fields(node.Value), " "), 0
	}
	for _, inner := range node.Content {
		joinLines(inner)
	}
}
