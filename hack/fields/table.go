package main

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

// reference writes the tables.
type reference struct {
	types map[string][]field
	// tabled holds the types that have a table of their own.
	tabled map[string]bool
}

// typeWords names types as they are written in YAML.
var typeWords = map[string]string{
	"string": "text", "bool": "true or false", "int": "integer", "int32": "integer", "int64": "integer",
	"float32": "number", "float64": "number", "metav1.Duration": "duration", "corev1.ResourceList": "map of amounts",
}

var plain = strings.NewReplacer("|", `\|`, "<", "&lt;", "*", `\*`)

func (r reference) table(name string) string {
	rows := append([][]string{{"Field", "Takes", "Meaning"}, {"---", "---", "---"}}, r.rows(name, "")...)
	var text strings.Builder
	for i, row := range rows {
		if name == trainingType {
			row = slices.Insert(row, 2, []string{"Default", "---", trainingDefault(strings.Trim(row[0], "`"))}[min(i, 2)])
		}
		fmt.Fprintf(&text, "| %s |\n", strings.Join(row, " | "))
	}
	return text.String()
}

func (r reference) rows(name, prefix string) (rows [][]string) {
	for _, f := range r.types[name] {
		words, inner, path := r.describe(f.typ)
		if f.name == "" { // inline
			rows = append(rows, r.rows(inner, prefix)...)
			continue
		}
		rows = append(rows, []string{"`" + prefix + f.name + "`", takes(f, words), meaning(f)})
		if !r.tabled[inner] {
			rows = append(rows, r.rows(inner, prefix+f.name+path+".")...)
		}
	}
	return rows
}

// describe gives a type in words, the name of its innermost type, and the path that leads to one of those.
func (r reference) describe(typ ast.Expr) (words, inner, path string) {
	switch t := typ.(type) {
	case *ast.StarExpr:
		return r.describe(t.X)
	case *ast.ArrayType:
		words, inner, path = r.describe(t.Elt)
		return "list of " + plural(words), inner, "[]" + path
	case *ast.MapType:
		words, inner, path = r.describe(t.Value)
		return "map of " + plural(words), inner, ".NAME" + path
	}
	inner = types.ExprString(typ)
	return cmp.Or(typeWords[inner], "object"), inner, ""
}

func plural(words string) string {
	first, rest, _ := strings.Cut(words, " ")
	return strings.TrimSpace(first + "s " + rest)
}

// takes is a field's type, with the limits that its markers set.
func takes(f field, words string) string {
	if values := f.markers["Enum"]; values != "" {
		words = "`" + strings.NewReplacer(`"`, "", ";", "`, `").Replace(values) + "`"
		if _, list := f.typ.(*ast.ArrayType); list {
			words = "list of " + words
		}
	}
	parts := []string{words}
	if _, optional := f.markers["optional"]; !optional {
		parts = []string{"**required**", words}
	}
	for _, limit := range []struct{ marker, closed, open string }{
		{"Minimum", "≥ %s", "> %s"}, {"Maximum", "≤ %s", "< %s"}, {"MaxItems", "at most %s", ""}, {"MaxLength", "at most %s characters", ""},
	} {
		format := limit.closed
		if f.markers["Exclusive"+limit.marker] == "true" {
			format = limit.open
		}
		if value, set := f.markers[limit.marker]; set {
			parts = append(parts, fmt.Sprintf(format, value))
		}
	}
	return strings.Join(parts, ", ")
}

// meaning is a field's comment without the Go name that it starts with.
func meaning(f field) string {
	text := f.comment
	for _, start := range []string{f.goName + " ", "is ", "are "} {
		text = strings.TrimPrefix(text, start)
	}
	first, rest, _ := strings.Cut(text, " ")
	// A value, such as auto, keeps its spelling.
	if first != "" && !slices.Contains(strings.Split(f.markers["Enum"], ";"), strings.TrimSuffix(first, ",")) {
		first = strings.ToUpper(first[:1]) + first[1:]
	}
	return plain.Replace(strings.TrimSpace(first + " " + rest))
}
