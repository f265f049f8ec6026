// Command finishcrds completes the CRDs that controller-gen has written into its first folder, and
// copies them to the others.
package main

import (
	"log"
	"os"
	"path/filepath"
	"regexp"
)

// No marker reaches the values of a map of quantities, and Kubernetes' own pattern takes exponents
// that its parser refuses or never finishes with. One such object would stop the operator from
// reading any, so the pattern is replaced by one for amounts that are not negative.
var quantity = regexp.MustCompile(`(?m)^( *)pattern: \^\(\\\+\|-\)\?.*KMGTPE.*$`)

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
		for _, target := range targets {
			if err := os.WriteFile(filepath.Join(target, file.Name()), quantity.ReplaceAll(text, []byte(amount)), 0o666); err != nil {
				return err
			}
		}
	}
	return nil
}
