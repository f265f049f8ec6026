package corpus

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"eventsmith.dev/eventsmith/trainer/event"
)

// noTrigger is the attribute of an event whose trigger is there only because brat needs one.
const noTrigger = "NoTrigger"

type bratWriter struct {
	tally
	root *os.Root
	// taken counts the documents of each name, in lower case as some file systems see it.
	taken map[string]int
	// roles holds each type's roles, and values each attribute's values.
	roles, values labelSets
}

type labelSets map[string]map[string]bool

func (s labelSets) add(name string, members ...string) {
	if s[name] == nil {
		s[name] = map[string]bool{}
	}
	for _, member := range members {
		s[name][member] = true
	}
}

// NewBratWriter writes a brat collection into a new or empty folder.
func NewBratWriter(dir string) (Writer, error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	if entries, err := os.ReadDir(dir); err != nil {
		return nil, err
	} else if len(entries) > 0 {
		return nil, fmt.Errorf("%s is not empty; name a new folder, so that no annotation is overwritten", dir)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	return &bratWriter{root: root, taken: map[string]int{}, roles: labelSets{}, values: labelSets{}}, nil
}

func (w *bratWriter) Write(doc event.Document) error {
	name, text := w.fileName(doc), doc.Text
	if strings.HasPrefix(text, "\uFEFF") {
		text = "\uFEFF" + text // reading drops one
	}
	if doc.Group != "" {
		w.countIn(doc, "documents written without their group")
	}
	if err := w.root.MkdirAll(path.Dir(name), 0o777); err != nil {
		return err
	}
	return errors.Join(
		w.root.WriteFile(name+textExtension, []byte(text), 0o666),
		w.root.WriteFile(name+".ann", []byte(w.annotations(doc)), 0o666))
}

// fileName keeps an id's folders where they make a plain path.
func (w *bratWriter) fileName(doc event.Document) string {
	const maxBytes = 200 // file systems allow 255
	plain := fs.ValidPath(doc.ID) && !strings.Contains(doc.ID, "/.")
	name := escaped(doc.ID, func(r rune) bool { return strings.ContainsRune(`\:*?"<>|`, r) || r == '/' && !plain })
	if rest, hidden := strings.CutPrefix(name, "."); hidden {
		name = codeFor('.') + rest
	}
	wanted := name
	if name == "" || len(name) > maxBytes {
		name = strings.ToValidUTF8(name[:min(len(name), maxBytes)], "") + "~"
	}
	for key := strings.ToLower(name); w.taken[key] > 0; key = strings.ToLower(name) {
		w.taken[key]++
		name = fmt.Sprintf("%s~%d", name, w.taken[key])
	}
	w.taken[strings.ToLower(name)] = 1
	if name != wanted {
		w.countIn(doc, "documents renamed, since their id is repeated, empty or too long")
	}
	return name
}

func (w *bratWriter) annotations(doc event.Document) string {
	type bound struct {
		label string
		span  event.Span
	}
	var (
		bounds, events, attributes strings.Builder
		boundIDs                   = map[bound]string{}
		byID                       = eventsByID(doc.Events)
		attributeCount             int
	)
	mark := func(label string, m event.Mention) string {
		key := bound{label, m.Span}
		if boundIDs[key] == "" {
			boundIDs[key] = fmt.Sprintf("T%d", len(boundIDs)+1)
			fmt.Fprintf(&bounds, "%s\t%s %s\n", boundIDs[key], label, fragments(m))
		}
		return boundIDs[key]
	}
	set := func(position int, name, value string) {
		attributeCount++
		w.values.add(name, value)
		fmt.Fprintf(&attributes, "A%d\t%s %s%s\n", attributeCount, name, event.IDAt(position), strings.TrimSuffix(" "+value, " true"))
	}
	for i, e := range doc.Events {
		if doc.Text == "" {
			w.countIn(doc, "events left out: brat cannot mark an empty text")
			continue
		}
		eventType, trigger := escapedLabel(e.Type), e.Trigger
		if trigger == nil {
			trigger = standIn(doc.Text, e)
			set(i, noTrigger, "true")
		}
		w.roles.add(eventType)
		fmt.Fprintf(&events, "%s\t%s:%s", event.IDAt(i), eventType, mark(eventType, *trigger))
		repeats := map[string]int{}
		for _, a := range e.Arguments {
			var target string
			if child, nested := byID[a.Event]; nested && doc.Events[child].Trigger != nil {
				target = event.IDAt(child)
			} else if target = mark("Entity", a.Mention); nested {
				w.countIn(doc, "events as arguments written as plain spans, since they have no trigger")
			}
			repeats[a.Role]++
			w.roles.add(eventType, numberedRole(a.Role, 1))
			fmt.Fprintf(&events, " %s:%s", numberedRole(a.Role, repeats[a.Role]), target)
		}
		events.WriteByte('\n')
		for _, name := range slices.Sorted(maps.Keys(e.Attributes)) {
			if value := e.Attributes[name]; name == "" || value == "" || name == noTrigger {
				w.countIn(doc, "attributes left out: empty, or named "+noTrigger)
			} else {
				set(i, escapedLabel(name), escapedLabel(value))
			}
		}
	}
	return bounds.String() + events.String() + attributes.String()
}

// standIn is where to hang an event without a trigger: on its first argument, or the text's start.
func standIn(text string, e event.Event) *event.Mention {
	if len(e.Arguments) > 0 {
		return &e.Arguments[0].Mention
	}
	_, size := utf8.DecodeRuneInString(text)
	return &event.Mention{End: 1, Text: text[:size]}
}

// fragments gives a T line's offsets and text. A line cannot hold a line break, so a span is split
// around those inside it, as brat itself does.
func fragments(m event.Mention) string {
	isBreak := func(r rune) bool { return r == '\n' || r == '\r' }
	lines := strings.FieldsFunc(m.Text, isBreak)
	text := strings.Join(lines, " ")
	if strings.TrimFunc(m.Text, isBreak) != m.Text {
		return fmt.Sprintf("%d %d\t%s", m.Start, m.End, text)
	}
	offsets := make([]string, len(lines))
	start, rest := m.Start, m.Text
	for i, line := range lines {
		end := start + utf8.RuneCountInString(line)
		offsets[i] = fmt.Sprintf("%d %d", start, end)
		next := strings.TrimLeftFunc(rest[len(line):], isBreak)
		start, rest = end+len(rest)-len(line)-len(next), next
	}
	return strings.Join(offsets, ";") + "\t" + text
}

// Close writes annotation.conf, which brat needs to offer the labels.
func (w *bratWriter) Close() error {
	var conf strings.Builder
	conf.WriteString("[entities]\nEntity\n\n[relations]\n<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>\n\n[events]\n")
	for _, name := range slices.Sorted(maps.Keys(w.roles)) {
		roles := slices.Sorted(maps.Keys(w.roles[name]))
		for i := range roles {
			roles[i] += "*:<ANY>"
		}
		conf.WriteString(strings.TrimSpace(name+"\t"+strings.Join(roles, ", ")) + "\n")
	}
	conf.WriteString("\n[attributes]\n")
	for _, name := range slices.Sorted(maps.Keys(w.values)) {
		values := ", Value:" + strings.Join(slices.Sorted(maps.Keys(w.values[name])), "|")
		fmt.Fprintf(&conf, "%s\tArg:<EVENT>%s\n", name, strings.TrimSuffix(values, ", Value:true"))
	}
	return errors.Join(w.root.WriteFile("annotation.conf", []byte(conf.String()), 0o666), w.root.Close())
}
