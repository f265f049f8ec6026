package corpus

import (
	"fmt"
	"regexp"
	"strings"
)

// format is one way to write a corpus down: as JSON records, as standoff files or, with
// neither, as inline XML.
type format struct {
	name     string
	records  *recordFormat
	standoff *standoffFormat
}

// recordFormat has one JSON object for each document. The scanner handles the framing, the id, the
// text and the group; the format reads the labels.
type recordFormat struct {
	// matches says whether a file that starts with this record has the format.
	matches func(record) bool
	// unwrap, if set, gives the record that the names below refer to.
	unwrap func(*draft, record) record
	// ids are the fields that may hold the id; the first one present does.
	ids []string
	// text and labels are the fields that every record needs. Others but the optional ones are left
	// out, with a note.
	text             string
	labels, optional []string
	// read adds the record's events to the draft.
	read func(*draft, record)
}

// standoffFormat keeps the labels of NAME.txt in files beside it.
type standoffFormat struct {
	// events is the extension of the file with the events, and entities that of an optional file with
	// more spans for them to refer to.
	events, entities string
	// group, if set, finds the group key in a document's name.
	group *regexp.Regexp
}

// formats is tried in order, so the most general of a kind comes last.
var formats = []*format{
	{name: "duee", records: &duee},
	{name: "textee", records: &textee},
	{name: "labelstudio", records: &labelStudio},
	{name: "doccano", records: &doccano},
	{name: "fewfc", records: &fewfc},
	{name: "ecr", records: &ecr},
	{name: "native", records: &native},
	{name: "brat", standoff: &standoffFormat{events: ".ann"}},
	// The shared tasks name the sections of a full article SOURCE-NUMBER-NN-TITLE.
	{name: "bionlp", standoff: &standoffFormat{events: ".a2", entities: ".a1", group: regexp.MustCompile(`^([A-Z]+-?\d+)-\d\d-`)}},
	cec,
}

// Formats names the values of Options.Format.
var Formats = formatNames()

func formatNames() []string {
	names := make([]string, len(formats))
	for i, f := range formats {
		names[i] = f.name
	}
	return names
}

func formatNamed(name string) (*format, error) {
	for _, f := range formats {
		if f.name == name {
			return f, nil
		}
	}
	return nil, fmt.Errorf("unknown format %q; use one of %s or, for texts without labels, %s, %s or %s",
		name, strings.Join(Formats, ", "), CSV, Lines, Plain)
}

// recognise gives the first of the formats allowed that matches, or nil.
func (s *scanner) recognise(matches func(*format) bool) *format {
	for _, f := range formats {
		if (s.format == nil || s.format == f) && matches(f) {
			return f
		}
	}
	return nil
}
