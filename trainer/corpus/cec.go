package corpus

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"eventsmith.dev/eventsmith/trainer/event"
)

// cec is the inline XML of the Chinese Emergency Corpus, one document a file.
var cec = &format{name: "cec"}

var cecRoles = []string{"Time", "Location", "Participant", "Object", "Means"}

// cecReader builds a document's text and events as its tags go by.
type cecReader struct {
	*draft
	text strings.Builder
	// length counts the text's code points.
	length int
	// gap is the white space that stood since the last text: none, " " or "\n".
	gap    string
	open   []cecTag
	events []event.Event
}

type cecTag struct {
	xml.StartElement
	// start and startByte are where its text starts; start is -1 until there is some.
	start, startByte int
	// event is the position of the event that the tag is, or lies in; -1 outside any.
	event int
}

// readCEC reads an XML file, and reports false, having done nothing, if its root is not CEC's.
func (s *scanner) readCEC(f file, content string) bool {
	r := cecReader{draft: &draft{scanner: s, at: s.placeOf(f.path), doc: event.Document{ID: f.name}}}
	decoder := xml.NewDecoder(strings.NewReader(content))
	decoder.CharsetReader = func(_ string, in io.Reader) (io.Reader, error) { return in, nil } // it is UTF-8 by now
	rooted := false
	for !r.silenced {
		token, err := decoder.Token()
		r.at.line, _ = decoder.InputPos()
		if errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
				err = fmt.Errorf("%.100q", syntax.Msg) // it may quote the text
			}
			r.fault("is not valid XML: %v; close every tag, and write & as &amp; and < as &lt;", err)
			return true
		}
		switch token := token.(type) {
		case xml.StartElement:
			if !rooted && !strings.EqualFold(token.Name.Local, "Body") {
				return false
			}
			if rooted = true; len(r.open) == maxXMLDepth {
				r.fault("nests more than %d tags deep, which is the limit; close the tags above", maxXMLDepth)
				return true
			}
			r.start(token)
		case xml.EndElement:
			r.end()
		case xml.CharData:
			r.write(string(token))
		}
	}
	if rooted {
		s.using(cec)
		r.doc.Text, r.at.line = r.text.String(), 0
		for i := 0; i < len(r.events) && !s.textsOnly && !r.faulty; i++ {
			r.add(r.events[i])
		}
		r.finish(nil)
	}
	return rooted
}

func (t cecTag) is(name string) bool { return strings.EqualFold(t.Name.Local, name) }

func (t cecTag) attribute(name string) string {
	for _, attr := range t.Attr {
		if strings.EqualFold(attr.Name.Local, name) {
			return attr.Value
		}
	}
	return ""
}

func (r *cecReader) start(element xml.StartElement) {
	tag := cecTag{StartElement: element, start: -1, event: -1}
	if tag.is("Event") {
		tag.event = len(r.events)
		r.events = append(r.events, event.Event{ID: event.IDAt(tag.event)})
	} else if len(r.open) > 0 {
		tag.event = r.open[len(r.open)-1].event
	}
	r.open = append(r.open, tag)
}

// write adds text without the indentation around it. Between Latin words, a space stays.
func (r *cecReader) write(data string) {
	words := strings.TrimSpace(data)
	if r.gap == "" && (words == "" || !strings.HasPrefix(data, words)) {
		r.gap = " "
	}
	if words == "" {
		return
	}
	last, _ := utf8.DecodeLastRuneInString(r.text.String())
	next, _ := utf8.DecodeRuneInString(words)
	if r.length > 0 && (r.gap == "\n" || max(last, next) <= unicode.MaxLatin1) {
		r.text.WriteString(r.gap)
		r.length += len(r.gap)
	}
	for i := len(r.open) - 1; i >= 0 && r.open[i].start < 0; i-- {
		r.open[i].start, r.open[i].startByte = r.length, r.text.Len()
	}
	r.text.WriteString(words)
	r.length += utf8.RuneCountInString(words)
	if r.gap = ""; !strings.HasSuffix(data, words) {
		r.gap = " "
	}
}

func (r *cecReader) end() {
	tag := r.open[len(r.open)-1]
	r.open = r.open[:len(r.open)-1]
	var mention event.Mention
	if tag.start >= 0 {
		mention = event.Mention{Start: tag.start, End: r.length, Text: r.text.String()[tag.startByte:]}
	}
	role := slices.IndexFunc(cecRoles, tag.is)
	switch {
	case tag.is("eRelation"):
		r.note(leftOut['R'])
	case tag.event < 0 && (role >= 0 || tag.is("Denoter")):
		r.note("entities left out: in no event")
	case tag.event < 0:
		if tag.is("Title") || tag.is("ReportTime") || tag.is("Paragraph") {
			r.gap = "\n"
		}
	case r.scanner.textsOnly: // a faulty label is no reason to refuse its text
	case tag.is("Event"):
		r.endEvent(tag, &r.events[tag.event])
	case tag.is("Denoter"):
		r.endDenoter(tag, &r.events[tag.event], mention)
	case role < 0:
		r.note("tags inside an event left out: not a role")
	case mention.Empty():
		r.note("arguments left out: empty")
	case r.mark(mention.Text):
		e := &r.events[tag.event]
		e.Arguments = append(e.Arguments, event.Argument{Role: cecRoles[role], Mention: mention})
		for _, attr := range tag.Attr {
			if !strings.HasSuffix(strings.ToLower(attr.Name.Local), "id") { // tid, lid and the like only number the tags
				r.note("attributes left out: not of an event")
			}
		}
	}
}

func (r *cecReader) endDenoter(tag cecTag, e *event.Event, mention event.Mention) {
	if e.Type != "" {
		r.fault("an Event has two Denoters; give each its own Event")
	}
	if e.Type = tag.attribute("type"); mention.Empty() {
		r.note("events read without a trigger, since theirs is empty")
	} else if r.mark(mention.Text) {
		e.Trigger = &mention
	}
	if polarity := tag.attribute("polarity"); polarity != "" {
		setAttribute(e, "polarity", polarity)
	}
}

func (r *cecReader) endEvent(tag cecTag, e *event.Event) {
	if e.Type == "" {
		r.fault(`an Event has no type; mark its trigger as <Denoter type="...">`)
	}
	for _, name := range []string{"type", "polarity"} {
		if value := tag.attribute(name); value != "" {
			setAttribute(e, name, value)
		}
	}
}
