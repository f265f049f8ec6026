// Command fields fills in the tables of an experiment's fields on a Markdown page, from the comments and
// markers of the Go types. A table stands between "<!-- fields of TYPE -->" and "<!-- end of fields -->".
// A nested type that has no table of its own is listed in its parent's, so no field can be missed.
package main

//go:generate go run . ../../experiment/api/v1alpha1 ../../docs/experiment.md

import (
	"fmt"
	"log"
	"os"
	"regexp"
)

var table = regexp.MustCompile(`(?s)(<!-- fields of (\w+) -->\n).*?(<!-- end of fields -->)`)

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: fields PACKAGE_FOLDER PAGE")
	}
	if err := rewrite(os.Args[1], os.Args[2]); err != nil {
		log.Fatal(err)
	}
}

func rewrite(source, file string) error {
	types, err := readTypes(source)
	if err != nil {
		return err
	}
	page, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	r := reference{types: types, tabled: map[string]bool{}}
	for _, match := range table.FindAllStringSubmatch(string(page), -1) {
		if r.tabled[match[2]] = true; types[match[2]] == nil {
			return fmt.Errorf("%s asks for the fields of %s, and %s has no such struct", file, match[2], source)
		}
	}
	filled := table.ReplaceAllStringFunc(string(page), func(old string) string {
		match := table.FindStringSubmatch(old)
		return match[1] + "\n" + r.table(match[2]) + "\n" + match[3]
	})
	return os.WriteFile(file, []byte(filled), 0o666)
}
