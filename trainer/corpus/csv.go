package corpus

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"io"
	"slices"
	"strconv"
	"strings"

	"encoding/json/jsontext"
	"golang.org/x/text/encoding"

	"eventsmith.dev/eventsmith/trainer/event"
)

const (
	separators = ",;\t|"
	// headerLines is how far down the header may stand, below a title or Excel's "sep=".
	headerLines = 10
	// maxColumns is what a spreadsheet has.
	maxColumns = 16384
)

func (f file) isTable() bool { return f.extension() == ".csv" || f.extension() == ".tsv" }

// header is the first row of a table. id is -1 if it has no such column.
type header struct {
	names     []string
	separator rune
	text, id  int
	line      int
}

func (s *scanner) readTable(f file, in *input) {
	h, ok := s.readHeader(f, in)
	if !ok {
		return
	}
	source := &rowSource{in: in, separator: byte(h.separator)}
	rows := csv.NewReader(source)
	rows.Comma, rows.FieldsPerRecord = h.separator, -1
	for number := 0; !s.stopped; source.size = 0 {
		at := s.lineOf(f.path, h.line+source.lines+1)
		cells, err := rows.Read()
		if syntax, ok := errors.AsType[*csv.ParseError](err); ok {
			// Nothing shows where the next row starts, so this ends the file.
			s.fault(s.lineOf(f.path, h.line+syntax.StartLine),
				`has a quote that opens a cell, but none that ends it, so the rest of the file is not read; `+
					`put the cell in quotes and double those inside it, as in """Yes,"" she said"`)
		} else if err != nil && !errors.Is(err, io.EOF) {
			s.readFault(at, err)
		}
		if err != nil {
			return
		}
		if !slices.ContainsFunc(cells, filled) {
			continue
		}
		number++
		line, _ := rows.FieldPos(0)
		h.read(&draft{scanner: s, at: s.lineOf(f.path, h.line+line), doc: event.Document{ID: f.numbered(number)}}, cells)
	}
}

func filled(cell string) bool { return strings.TrimSpace(cell) != "" }

// readHeader finds the line, and the separator, that give the text's column.
func (s *scanner) readHeader(f file, in *input) (header, bool) {
	wanted := cmp.Or(s.opts.TextField, "text")
	var first string
	for number, tried := 1, 0; tried < headerLines; number++ {
		line, err := in.line(nil)
		if bytes.IndexByte(line, 0) >= 0 {
			err = encoding.ErrInvalidUTF8
		}
		if err != nil && !errors.Is(err, io.EOF) {
			s.readFault(s.lineOf(f.path, number), err)
			return header{}, false
		}
		if bytes.ContainsRune(bytes.TrimSpace(line), '\r') {
			s.fault(s.placeOf(f.path), `ends its lines with CR alone, as "CSV (Macintosh)" does; save it as "CSV UTF-8"`)
			return header{}, false
		}
		if h := parseHeader(line, wanted); len(h.names) > maxColumns {
			s.fault(s.lineOf(f.path, number), "has more than %d columns, which is the limit; remove some", maxColumns)
			return header{}, false
		} else if h.names != nil {
			h.line = number
			return h.named(), true
		}
		if text := strings.TrimSpace(string(line)); text != "" {
			first, tried = cmp.Or(first, text), tried+1
		}
		if err != nil {
			break
		}
	}
	if first != "" {
		s.fault(s.placeOf(f.path), "has no column %q, as it starts with %.200q; name the text's column with --text-field or textField", wanted, first)
	}
	return header{}, false
}

// parseHeader takes the separator that gives the most columns, if the wanted one is among them.
func parseHeader(line []byte, wanted string) (best header) {
	for _, separator := range separators {
		row := csv.NewReader(bytes.NewReader(line))
		row.Comma = separator
		names, err := row.Read()
		if text := column(names, wanted); err == nil && text >= 0 && len(names) > len(best.names) {
			best = header{names: names, separator: separator, text: text, id: column(names, "id")}
			if best.id < 0 {
				best.id = column(names, "doc_id")
			}
		}
	}
	return best
}

// column prefers the exact name to one that differs in case or in the spaces around it.
func column(names []string, wanted string) int {
	if exact := slices.Index(names, wanted); exact >= 0 {
		return exact
	}
	return slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), wanted) })
}

// named gives each column that is carried through a name of its own. Those without one keep none.
func (h header) named() header {
	used := map[string]bool{}
	taken := func(name string) bool { return used[name] }
	for i, name := range h.names {
		if name = strings.TrimSpace(name); name != "" && i != h.text && i != h.id {
			name = freeName(carriedName(name, taken), taken)
			used[name] = true
		}
		h.names[i] = name
	}
	return h
}

// read takes cells that are missing at the end as empty, since spreadsheets leave them out.
func (h header) read(d *draft, cells []string) {
	if len(cells) > len(h.names) && slices.ContainsFunc(cells[len(h.names):], filled) {
		d.fault("has %d cells, but the header has %d; put a text that holds %q in quotes", len(cells), len(h.names), h.separator)
	}
	for i, name := range h.names {
		var cell string
		if i < len(cells) {
			cell = cells[i]
		}
		switch {
		case i == h.text:
			d.doc.Text = cell
		case i == h.id:
			d.doc.ID = cmp.Or(strings.TrimSpace(cell), d.doc.ID)
		case name != "" || filled(cell):
			value, _ := jsontext.AppendQuote(nil, cell) // the input is valid UTF-8
			d.doc.Extra = append(d.doc.Extra, event.Field{Name: cmp.Or(name, "#"+strconv.Itoa(i+1)), JSON: string(value)})
		}
	}
	d.finish(nil)
}
