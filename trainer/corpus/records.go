package corpus

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"encoding/json/jsontext"
)

// record is a JSON object whose values are valid but not yet decoded.
type record []field

type field struct{ name, value string }

// get gives a field's JSON, or "" if it is absent.
func (r record) get(name string) string {
	for _, f := range r {
		if f.name == name {
			return f.value
		}
	}
	return ""
}

func (r record) has(name string) bool { return r.get(name) != "" }

func (r record) hasList(name string) bool { return strings.HasPrefix(r.get(name), "[") }

func (r record) fields() []string {
	names := make([]string, len(r))
	for i, f := range r {
		names[i] = f.name
	}
	slices.Sort(names)
	return names
}

// splitter checks records and splits them into fields. It keeps its buffers from one to the next.
type splitter struct {
	decoder jsontext.Decoder
	fields  record
}

// split gives a record that is valid until the next call. Its strings stay valid.
func (s *splitter) split(value []byte) (record, error) {
	text := string(value)
	s.decoder.Reset(bytes.NewBuffer(value))
	s.fields = s.fields[:0]
	if text[0] != '{' {
		if _, err := s.decoder.ReadValue(); err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("the record is %.40s, but must be an object", cmp.Or(kindNames[text[0]], text))
	}
	next := func() (string, error) {
		value, err := s.decoder.ReadValue()
		end := int(s.decoder.InputOffset())
		return text[end-len(value) : end], err
	}
	_, err := s.decoder.ReadToken()
	for err == nil && s.decoder.PeekKind() != '}' {
		var name cursor
		var value string
		if name.value, err = next(); err == nil {
			value, err = next()
			s.fields = append(s.fields, field{name.text(), value})
		}
	}
	if err == nil {
		_, err = s.decoder.ReadToken()
	}
	if err == nil && int(s.decoder.InputOffset()) < len(text) {
		err = &jsontext.SyntacticError{Err: errors.New("more follows the record on its line")}
	}
	return s.fields, err
}

// maxJSONDepth is the limit of package jsontext.
const maxJSONDepth = 10000

// explain puts a decoding error in the user's terms.
func explain(err error) string {
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return err.Error()
	}
	if strings.Count(string(syntax.JSONPointer), "/") >= maxJSONDepth-1 {
		return fmt.Sprintf("nests more than %d levels deep, which is the limit; remove the field that does", maxJSONDepth)
	}
	cause := syntax.Err.Error()
	if errors.Is(err, io.ErrUnexpectedEOF) {
		cause = "it ends too soon"
	}
	if syntax.JSONPointer != "" {
		cause += fmt.Sprintf(" near %.100s", syntax.JSONPointer)
	}
	return "is not valid JSON: " + cause + "; write one whole object a line, or one array of objects"
}

// readRecords reads a JSON file in the format that its first record has.
func (s *scanner) readRecords(f file, in *input) {
	var (
		found  = s.format
		number int
		lines  splitter
	)
	s.eachValue(f.path, in, func(at place, value jsontext.Value) bool {
		number++
		d := &draft{scanner: s, at: at}
		r, err := lines.split(value)
		if err != nil {
			d.fault("%s", explain(err))
			return !s.stopped
		}
		if found == nil {
			found = s.recogniseRecord(r)
		}
		switch {
		case found == nil && f.inFolder && !s.textsOnly:
			s.note(s.placeOf(f.path), notOfAFormat)
		case found == nil:
			s.fault(at, `has no %q field, only %s; a record looks like {"id": "d1", "text": "...", "events": []}%s`,
				cmp.Or(s.opts.TextField, "text"), quoteAll(r.fields()), s.textFieldAdvice())
		default:
			// Numbering records, not lines, gives the same ids however the file is laid out.
			d.doc.ID = f.numbered(number)
			s.using(found)
			d.format = found
			d.readRecord(r)
		}
		return found != nil && !s.stopped
	})
}

func (s *scanner) textFieldAdvice() string {
	if s.opts.FixedTextField {
		return ""
	}
	return "; if another field holds the text, name it with textField or --text-field"
}

func (s *scanner) recogniseRecord(r record) *format {
	if name := s.opts.TextField; name != "" && r.has(name) {
		r = append(record{{"text", r.get(name)}}, r...)
	}
	return s.recognise(func(c *format) bool { return c.records != nil && c.records.matches(r) })
}

func (d *draft) readRecord(r record) {
	s, layout := d.scanner, d.format.records
	if layout.unwrap != nil {
		if r = layout.unwrap(d, r); d.faulty {
			return
		}
	}
	textField := cmp.Or(s.opts.TextField, layout.text)
	switch r.get(textField) {
	case "":
		d.fault("has no %q field, only %s; add it%s", textField, quoteAll(r.fields()), s.textFieldAdvice())
	case "null":
		d.fault("%q is null; give the text, or remove the record", textField)
	default:
		d.doc.Text = d.open(r, textField).text()
	}
	for _, name := range layout.labels {
		if !s.textsOnly && !r.has(name) {
			d.fault("has no %q field, only %s; every record of the %s format needs one, even if it is empty",
				name, quoteAll(r.fields()), d.format.name)
		}
	}
	if d.faulty {
		return
	}
	idField := layout.ids[max(0, slices.IndexFunc(layout.ids, r.has))]
	d.doc.ID = cmp.Or(d.scalar(r, idField), d.doc.ID)
	if s.textsOnly {
		d.doc.Extra = extraFields(r, layout, textField, idField)
	} else {
		d.chars, d.arguments = charsIn(&s.spareStarts, d.doc.Text), s.spareArguments
		d.doc.Group = d.scalar(r, groupField)
		layout.read(d, r)
		d.noteUnused(r, layout, textField, idField, groupField, s.grouper.field)
	}
	d.finish(r)
}

// maxUnusedFields is how many unused fields get a note of their own.
const maxUnusedFields = 50

func (d *draft) noteUnused(r record, layout *recordFormat, used ...string) {
	s := d.scanner
	for _, f := range r {
		if slices.Contains(used, f.name) || slices.Contains(layout.labels, f.name) || slices.Contains(layout.optional, f.name) {
			continue
		}
		if s.unusedNotes[f.name] == "" && len(s.unusedNotes) < maxUnusedFields {
			s.unusedNotes[f.name] = fmt.Sprintf("records with the field %.60q, which is not used", f.name)
		}
		d.note(cmp.Or(s.unusedNotes[f.name], "further fields that are not used"))
	}
}
