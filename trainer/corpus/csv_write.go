package corpus

import (
	"cmp"
	"encoding/csv"
	"io"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"encoding/json/jsontext"

	"eventsmith.dev/eventsmith/trainer/event"
)

// cellSeparator stands between several values in one cell.
const cellSeparator = " | "

var eventColumns = []string{"document", "event", "type", "trigger", "trigger_start", "trigger_end", "attributes", "confidence"}

// table is what the two CSV forms share.
type table struct {
	tally
	out *csv.Writer
	// extra names the columns for the documents' own fields, which the first document decides.
	extra   []string
	started bool
}

func newTable(w io.Writer) table {
	buffer := newBuffer(w)
	// Without the mark, Excel takes UTF-8 for the system's code page. An error comes again on flushing.
	_, _ = buffer.WriteString("\uFEFF")
	return table{out: csv.NewWriter(buffer)} // which takes over a bufio.Writer as its own
}

// row writes cells, and after them those of extraCells.
func (t *table) row(cells, extra []string) error {
	for i, cell := range cells {
		cells[i] = asText(cell)
	}
	return t.out.Write(append(cells, extra...))
}

func (t *table) header(names []string) error {
	own := map[string]bool{}
	for _, name := range names {
		own[name] = true
	}
	for _, name := range t.extra {
		if own[name] {
			name = "input_" + name
		}
		names = append(names, name)
	}
	return t.row(names, nil)
}

// start takes the extra columns from the first document, and reports whether this is it.
func (t *table) start(doc event.Document) bool {
	if t.started {
		return false
	}
	for _, f := range doc.Extra {
		t.extra = append(t.extra, f.Name)
	}
	t.started = true
	return true
}

var plainNumber = regexp.MustCompile(`^-\d+(\.\d+)?$`)

// extraCells gives a document's own fields: a string as its text, null as nothing, and all else as JSON.
func (t *table) extraCells(doc event.Document) []string {
	cells := make([]string, len(t.extra))
	for at, f := range doc.Extra {
		if at >= len(t.extra) || t.extra[at] != f.Name {
			at = slices.Index(t.extra, f.Name)
		}
		if at < 0 {
			t.countIn(doc, "fields left out, since the first document lacks them")
			continue
		}
		cell := f.JSON
		if text, err := jsontext.AppendUnquote(nil, f.JSON); err == nil || f.JSON == "null" {
			cell = string(text)
		}
		if cells[at] = cell; !plainNumber.MatchString(cell) {
			cells[at] = asText(cell)
		}
	}
	return cells
}

func (t *table) flush() error {
	t.out.Flush()
	return t.out.Error()
}

// eventCells gives the eventColumns of each of a document's events.
func (t *table) eventCells(doc event.Document) [][]string {
	if len(doc.Events) == 0 {
		t.countIn(doc, "documents without events, which get no row")
	}
	rows := make([][]string, len(doc.Events))
	for i, e := range doc.Events {
		// The sign keeps a number that is made up here from clashing with an id such as E1.
		rows[i] = slices.Concat([]string{doc.ID, cmp.Or(e.ID, "#"+strconv.Itoa(i+1)), e.Type}, mentionCells(e.Trigger),
			[]string{strings.Join(attributePairs(e, unicode.IsControl), cellSeparator), confidenceCell(e.Confidence)})
	}
	return rows
}

// asText puts an apostrophe before a cell that a spreadsheet would run as a formula.
func asText(cell string) string {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeftFunc(cell, unicode.IsSpace))
	if strings.ContainsRune("=+-@＝＋－＠", first) || strings.HasPrefix(cell, "\t") || strings.HasPrefix(cell, "\r") {
		return "'" + cell
	}
	return cell
}

func mentionCells(m *event.Mention) []string {
	if m == nil {
		return make([]string, 3)
	}
	return []string{m.Text, strconv.Itoa(m.Start), strconv.Itoa(m.End)}
}

func confidenceCell(confidence float32) string {
	if confidence == 0 {
		return ""
	}
	return strconv.FormatFloat(float64(confidence), 'f', -1, 32)
}

type argumentTable struct{ table }

var argumentColumns = []string{"role", "argument", "argument_start", "argument_end", "argument_event", "argument_confidence"}

// NewArgumentCSVWriter writes CSV with a row for each argument, and one for an event that has none.
func NewArgumentCSVWriter(w io.Writer) Writer {
	return &argumentTable{newTable(w)}
}

func (t *argumentTable) begin(doc event.Document) error {
	if !t.start(doc) {
		return nil
	}
	return t.header(slices.Concat(eventColumns, argumentColumns))
}

func (t *argumentTable) Write(doc event.Document) error {
	err := t.begin(doc)
	extra := t.extraCells(doc)
	for i, cells := range t.eventCells(doc) {
		arguments := doc.Events[i].Arguments
		if len(arguments) == 0 {
			err = cmp.Or(err, t.row(slices.Concat(cells, make([]string, len(argumentColumns))), extra))
		}
		for _, a := range arguments {
			err = cmp.Or(err, t.row(slices.Concat(cells, []string{a.Role}, mentionCells(&a.Mention), []string{a.Event, confidenceCell(a.Confidence)}), extra))
		}
	}
	return err
}

func (t *argumentTable) Flush() error { return t.flush() }

func (t *argumentTable) Close() error { return cmp.Or(t.begin(event.Document{}), t.flush()) }

// eventTable keeps its rows on disk until the last has shown which columns there are.
type eventTable struct {
	table
	roles map[string]bool
	rows  *spool[eventRow]
}

type eventRow struct {
	Cells, Extra []string
	ByRole       map[string][]string
}

// NewEventCSVWriter writes CSV with a row for each event and a column for each role.
func NewEventCSVWriter(w io.Writer) (Writer, error) {
	rows, err := newSpool[eventRow]()
	if err != nil {
		return nil, err
	}
	return &eventTable{table: newTable(w), roles: map[string]bool{}, rows: rows}, nil
}

func (t *eventTable) Write(doc event.Document) error {
	t.start(doc)
	extra := t.extraCells(doc)
	for i, cells := range t.eventCells(doc) {
		row := eventRow{Cells: cells, Extra: extra, ByRole: map[string][]string{}}
		for _, a := range doc.Events[i].Arguments {
			t.roles[a.Role], row.ByRole[a.Role] = true, append(row.ByRole[a.Role], a.Text)
		}
		if err := t.rows.add(&row); err != nil {
			return err
		}
	}
	return nil
}

func (t *eventTable) Close() error {
	defer t.rows.close()
	roles, header := slices.Sorted(maps.Keys(t.roles)), slices.Clone(eventColumns)
	for _, role := range roles {
		if slices.Contains(eventColumns, role) {
			role = "role:" + role
		}
		header = append(header, role)
	}
	if err := t.header(header); err != nil {
		return err
	}
	err := t.rows.each(func(row *eventRow) error {
		for _, role := range roles {
			row.Cells = append(row.Cells, strings.Join(row.ByRole[role], cellSeparator))
		}
		return t.row(row.Cells, row.Extra)
	})
	if err != nil {
		return err
	}
	return t.flush()
}
