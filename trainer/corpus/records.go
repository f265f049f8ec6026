package corpus

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"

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
	idField := layout.ids[max(0, slices.IndexFunc(layout.ids, r.has))]
	d.doc.ID = cmp.Or(d.scalar(r, idField), fallbackID)
	if !s.textsOnly {
		d.chars = []rune(*text)
		d.doc.Group = d.scalar(r, groupField)
		layout.read(d, r)
		d.noteUnused(r, append(required, idField, groupField, s.grouper.field))
	}
	d.finish(r)
}

func (d *draft) noteUnused(r record, used []string) {
	for _, field := range r.fields() {
		if !slices.Contains(used, field) {
			d.note(fmt.Sprintf("records with the field %q, which is not used", field))
		}
	}
}
