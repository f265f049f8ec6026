package corpus

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
)

// record is a JSON object whose fields are not yet decoded.
type record map[string]jsontext.Value

func (r record) has(field string) bool { return r[field] != nil }

func (r record) fields() []string { return slices.Sorted(maps.Keys(r)) }

// readRecords reads a JSON file in the format that its first record has.
func (s *scanner) readRecords(f file, in *input) {
	var (
		found  = s.format
		number int
	)
	s.eachValue(f.path, in, func(at place, value jsontext.Value) bool {
		number++
		var r record
		if err := json.Unmarshal(value, &r); err != nil {
			s.fault(at, "%s", explain("", err))
			return !s.stopped
		}
		if found == nil {
			found = s.recognise(func(c *format) bool { return c.records != nil && c.records.matches(r) })
		}
		switch {
		case found == nil && f.inFolder && !s.textsOnly:
			s.note(place{file: f.path}, "files left out: not of a corpus format")
		case found == nil:
			s.fault(at, `has no "text" field, only %s; a record looks like {"id": "d1", "text": "...", "events": []}`,
				quoteAll(r.fields()))
		default:
			// Numbering records, not lines, gives the same ids however the file is laid out.
			id := "#" + strconv.Itoa(number)
			if f.inFolder {
				id = f.name + id
			}
			s.readRecord(at, found, r, id)
		}
		return found != nil && !s.stopped
	})
}

func (s *scanner) readRecord(at place, f *format, r record, fallbackID string) {
	s.using(f)
	d := &draft{scanner: s, at: at}
	layout := f.records
	required := []string{layout.text}
	if !s.textsOnly {
		required = append(required, layout.labels...)
	}
	for _, field := range required {
		if !r.has(field) {
			d.fault("has no %q field, only %s; every record of the %s format needs one, even if it is empty",
				field, quoteAll(r.fields()), f.name)
		}
	}
	var text *string
	if d.faulty || !d.decode(r, layout.text, &text) {
		return
	}
	if text == nil {
		d.fault("%q is null; give the text, or remove the record", layout.text)
		return
	}
	d.doc.Text = *text
	if d.doc.ID = d.scalar(r, layout.id); d.doc.ID == "" {
		d.doc.ID = fallbackID
	}
	if !s.textsOnly {
		d.chars = []rune(*text)
		d.doc.Group = d.scalar(r, groupField)
		layout.read(d, r)
		d.noteUnused(r, layout)
	}
	d.finish(r)
}

func (d *draft) noteUnused(r record, layout *recordFormat) {
	used := append([]string{layout.id, layout.text, groupField, d.scanner.grouper.field}, layout.labels...)
	for _, field := range r.fields() {
		if !slices.Contains(used, field) {
			d.note(fmt.Sprintf("records with the field %q, which is not used", field))
		}
	}
}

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
	if err == nil && token.Kind() != 'n' {
		*s = scalar(token.String())
	}
	return err
}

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
	return fmt.Sprintf("%s is %s, but must be %s", path, found, typeNames[semantic.GoType.Kind()])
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
