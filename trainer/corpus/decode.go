package corpus

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"eventsmith.dev/eventsmith/trainer/event"
)

// decode reads a field into target, or reports a fault.
func (d *draft) decode(r record, field string, target any, opts ...json.Options) bool {
	err := json.Unmarshal(r[field], target, opts...)
	if err != nil {
		d.fault("%s", explain("/"+field, err))
	}
	return err == nil
}

// scalar gives a field as a string, or "" if it is absent or null.
func (d *draft) scalar(r record, field string) string {
	var value scalar
	if r.has(field) {
		d.decode(r, field, &value)
	}
	return string(value)
}

// scalar is a string that may be written as a number or a boolean, as ids often are.
type scalar string

// UnmarshalJSONFrom keeps a number's own digits, which a float would round.
func (s *scalar) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if kind := decoder.PeekKind(); kind == '{' || kind == '[' {
		return errors.ErrUnsupported // falls back to decoding a string, which names the mismatch
	}
	token, err := decoder.ReadToken()
	switch {
	case err != nil:
	case token.Kind() == '0':
		*s = scalar(withoutPoint(token.String()))
	case token.Kind() != 'n':
		*s = scalar(token.String())
	}
	return err
}

// offset is a whole number, which spreadsheets and data frames also write as 12.0 or "12".
type offset int

// UnmarshalJSONFrom refuses null, which would pass for 0.
func (o *offset) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	value, err := decoder.ReadValue()
	if err != nil {
		return err
	}
	number, err := strconv.Atoi(withoutPoint(strings.Trim(string(value), `"`)))
	if err != nil {
		return &json.SemanticError{JSONValue: value.Clone(), GoType: reflect.TypeFor[int]()}
	}
	*o = offset(number)
	return nil
}

func withoutPoint(number string) string { return strings.TrimSuffix(number, ".0") }

func spanOf(start, end offset) event.Span { return event.Span{Start: int(start), End: int(end)} }

// explain puts a decoding error in the user's terms. Paths are JSON pointers, and root is that of
// the value that was decoded.
func explain(root string, err error) string {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		cause := syntax.Err.Error()
		if errors.Is(err, io.ErrUnexpectedEOF) {
			cause = "it ends too soon"
		}
		if syntax.JSONPointer != "" {
			cause += " near " + string(syntax.JSONPointer)
		}
		return "is not valid JSON: " + cause + "; write one whole object a line, or one array of objects"
	}
	semantic, ok := errors.AsType[*json.SemanticError](err)
	if !ok || semantic.GoType == nil {
		return err.Error()
	}
	path := root + string(semantic.JSONPointer)
	if errors.Is(err, json.ErrUnknownName) {
		return fmt.Sprintf("%s is not a known field; use %s", path, quoteAll(fieldNames(semantic.GoType)))
	}
	if path == "" {
		path = "the record"
	}
	found := string(semantic.JSONValue)
	if found == "" {
		found = kindNames[semantic.JSONKind]
	}
	return fmt.Sprintf("%s is %.40s, but must be %s", path, found, typeNames[semantic.GoType.Kind()])
}

var kindNames = map[jsontext.Kind]string{
	'"': "a string", '0': "a number", 't': "true", 'f': "false", '[': "a list", '{': "an object",
}

var typeNames = map[reflect.Kind]string{
	reflect.String: "a string", reflect.Int: "a whole number", reflect.Float32: "a number",
	reflect.Slice: "a list", reflect.Struct: "an object", reflect.Map: "an object",
}

func fieldNames(structure reflect.Type) []string {
	var names []string
	for _, field := range reflect.VisibleFields(structure) {
		if name := field.Tag.Get("json"); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func quoteAll(names []string) string {
	if len(names) == 0 {
		return "{}"
	}
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = strconv.Quote(name)
	}
	return strings.Join(quoted, ", ")
}
