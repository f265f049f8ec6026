package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"reflect"
	"strings"
)

// field is one field of a struct. The generated CRD would not do as the source: it sorts the fields, and
// cuts their descriptions short.
type field struct {
	name, goName string
	typ          ast.Expr
	comment      string
	// markers holds controller-gen's, by the last part of their names.
	markers map[string]string
}

// readTypes gives the fields of each struct of a package, in the order of the source.
func readTypes(dir string) (map[string][]field, error) {
	files, err := filepath.Glob(filepath.Join(dir, "*.go"))
	if err != nil {
		return nil, err
	}
	types := map[string][]field{}
	for _, name := range files {
		file, err := parser.ParseFile(token.NewFileSet(), name, nil, parser.ParseComments)
		if err != nil {
			return nil, err
		}
		for node := range ast.Preorder(file) {
			if spec, ok := node.(*ast.TypeSpec); ok {
				if s, ok := spec.Type.(*ast.StructType); ok {
					types[spec.Name.Name] = fieldsOf(s)
				}
			}
		}
	}
	return types, nil
}

func fieldsOf(s *ast.StructType) (fields []field) {
	for _, declared := range s.Fields.List {
		if declared.Tag == nil {
			continue
		}
		f := field{typ: declared.Type, markers: map[string]string{}}
		if f.name, _, _ = strings.Cut(reflect.StructTag(strings.Trim(declared.Tag.Value, "`")).Get("json"), ","); f.name == "-" {
			continue
		}
		if len(declared.Names) > 0 {
			f.goName = declared.Names[0].Name
		}
		var words []string
		for line := range strings.Lines(declared.Doc.Text()) {
			if marker, ok := strings.CutPrefix(strings.TrimSpace(line), "+"); ok {
				name, value, _ := strings.Cut(marker, "=")
				f.markers[name[strings.LastIndex(name, ":")+1:]] = value
			} else {
				words = append(words, strings.Fields(line)...)
			}
		}
		f.comment = strings.Join(words, " ")
		fields = append(fields, f)
	}
	return fields
}
