package corpus

import (
	"regexp"
	"strconv"
	"strings"

	"eventsmith.dev/eventsmith/trainer/event"
)

// annotations are the lines of one text's standoff files, before their references are followed.
type annotations struct {
	ids        map[string]place
	bounds     []textBound
	events     []eventLine
	attributes []attributeLine
}

// textBound is a T line: "T1<tab>Protein 0 3;8 12<tab>its text".
type textBound struct {
	at        place
	id        string
	fragments []event.Span
	text      string
}

// eventLine is an E line: "E1<tab>Binding:T2 Theme:T1 Theme2:E3".
type eventLine struct {
	at        place
	id        string
	trigger   reference
	arguments []reference
}

type reference struct{ name, target string }

// attributeLine is an A or M line: "A1<tab>Confidence E1 High". Without a value, it is "true".
type attributeLine struct {
	at                  place
	name, target, value string
}

// leftOut describes the lines that say nothing about events, by their first character.
var leftOut = map[byte]string{
	'R': "relations left out",
	'*': "equivalences left out",
	'N': "normalisations left out",
	'#': "comments left out",
}

var unixLines = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (a *annotations) parse(d *draft, path string) {
	content, ok := d.scanner.readText(path)
	d.faulty = d.faulty || !ok
	d.at = d.scanner.placeOf(path)
	for line := range strings.Lines(unixLines.Replace(content)) {
		d.at.line++
		if line = strings.TrimSpace(line); line != "" {
			a.parseLine(d, line)
		}
	}
}

func (a *annotations) parseLine(d *draft, line string) {
	fields := strings.Fields(line)
	id := fields[0]
	if what, ok := leftOut[id[0]]; ok {
		a.ids[id] = d.at
		d.note(what)
		return
	}
	if first, repeated := a.ids[id]; repeated {
		d.fault("%.40q is already defined at %s; give each line its own id", id, first)
		return
	}
	a.ids[id] = d.at
	switch id[0] {
	case 'T':
		a.parseBound(d, id, line)
	case 'E':
		a.parseEvent(d, id, fields[1:])
	case 'A', 'M':
		a.parseAttribute(d, id, fields[1:])
	default:
		d.fault("starts with %.20q, which is not an annotation's id; a line starts with T, E, A, M, R, N, * or #", id)
	}
}

var boundLine = regexp.MustCompile(`^\S+\s+\S+ +(\d+ +\d+(?: *; *\d+ +\d+)*)(?:\s(.*))?$`)

func (a *annotations) parseBound(d *draft, id, line string) {
	match := boundLine.FindStringSubmatch(line)
	if match == nil {
		d.fault("%.40q is not a span; write %q", id, id+"\tType START END\ttext")
		return
	}
	bound := textBound{at: d.at, id: id, text: strings.TrimSpace(match[2])}
	for fragment := range strings.SplitSeq(match[1], ";") {
		// These are digits, and Atoi clamps a number that is too large, which then lies outside the text.
		offsets := strings.Fields(fragment)
		start, _ := strconv.Atoi(offsets[0])
		end, _ := strconv.Atoi(offsets[1])
		bound.fragments = append(bound.fragments, event.Span{Start: start, End: end})
	}
	a.bounds = append(a.bounds, bound)
}

func (a *annotations) parseEvent(d *draft, id string, fields []string) {
	var references []reference
	for _, field := range fields {
		// A type may hold colons itself, as in Life:Die.
		if colon := strings.LastIndexByte(field, ':'); colon > 0 && colon < len(field)-1 {
			references = append(references, reference{name: field[:colon], target: field[colon+1:]})
		}
	}
	if len(fields) == 0 || len(references) < len(fields) {
		d.fault("%.40q is not an event; write %q", id, id+"\tType:T1 Role:T2")
		return
	}
	a.events = append(a.events, eventLine{at: d.at, id: id, trigger: references[0], arguments: references[1:]})
}

func (a *annotations) parseAttribute(d *draft, id string, fields []string) {
	if len(fields) < 2 {
		d.fault("%.40q is not an attribute; write %q", id, id+"\tNegation E1")
		return
	}
	attr := attributeLine{at: d.at, name: unescaped(fields[0]), target: fields[1], value: "true"}
	if len(fields) > 2 {
		attr.value = unescaped(strings.Join(fields[2:], " "))
	}
	a.attributes = append(a.attributes, attr)
}
