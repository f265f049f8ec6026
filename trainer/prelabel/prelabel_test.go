package prelabel_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/prelabel"
)

type faults []string

func (f *faults) Add(path, format string, args ...any) {
	*f = append(*f, path+": "+fmt.Sprintf(format, args...))
}

func (f *faults) OneOf(path, value string, allowed ...string) {
	if !slices.Contains(allowed, value) {
		f.Add(path, "unknown value %q", value)
	}
}

func compile(t testing.TB, rules prelabel.Rules, dir string) *prelabel.Labeller {
	t.Helper()
	var f faults
	labeller := prelabel.Compile(rules, dir, &f)
	if f != nil {
		t.Fatal(f)
	}
	return labeller
}

// show writes events as Type(trigger role=text ...), with the text that their offsets give.
func show(t testing.TB, doc event.Document) string {
	t.Helper()
	chars := []rune(doc.Text)
	text := func(m event.Mention) string {
		if m.Empty() || string(chars[m.Start:m.End]) != m.Text {
			t.Errorf("%+v is not in %q", m, doc.Text)
		}
		return m.Text
	}
	var events []string
	for _, e := range doc.Events {
		var parts []string
		if e.Trigger != nil {
			parts = append(parts, text(*e.Trigger))
		}
		for _, a := range e.Arguments {
			parts = append(parts, a.Role+"="+text(a.Mention))
		}
		events = append(events, e.Type+"("+strings.Join(parts, " ")+")")
	}
	return strings.Join(events, " ")
}

func words(keywords ...string) prelabel.Finder { return prelabel.Finder{Keywords: keywords} }

var travel = prelabel.Rules{
	Entities: map[string]prelabel.Finder{
		"city":    {Keywords: []string{"Bath", "Port Ossery", "岚溪"}, MatchCase: true},
		"station": words("Bath Spa", "King's Cross"),
		"age":     {Patterns: []string{`aged (?<span>\d+)|(?<span>\d+)岁|ageless`}},
		"day":     {Patterns: []string{` (Mon|Fri)day`}},
	},
	Types: map[string]prelabel.Type{
		"Visit":  {Finder: words("visited", "went", "went to", "前往"), Roles: map[string][]string{"city": {"city"}, "stop": {"station"}, "time": {"day"}}},
		"Person": {Finder: words("aged", "ageless", "岁"), Trigger: new(false), Roles: map[string][]string{"age": {"age"}, "name": nil}},
	},
}

func TestRulesProposeEvents(t *testing.T) {
	labeller := compile(t, travel, "")
	for _, c := range []struct{ name, text, want string }{
		{"offsets count code points", "😀 Zoë VISITED Bath on Monday.", "Visit(VISITED city=Bath time=Monday)"},
		{"keywords are whole words", "She revisited Bath. She visited Bathurst.", "Visit(visited)"},
		{"Chinese has no word ends", "张某前往岚溪市,35岁。", "Visit(前往 city=岚溪) Person(age=35)"},
		{"case can matter", "She visited a bath.", "Visit(visited)"},
		{"any space is one space", "He went  to Port\u00a0Ossery.", "Visit(went  to city=Port\u00a0Ossery)"},
		{"a curled apostrophe is one", "He visited King’s Cross.", "Visit(visited stop=King’s Cross)"},
		{"the longer entity wins", "He visited Bath Spa.", "Visit(visited stop=Bath Spa)"},
		{"the nearest trigger gets it", "On Monday he visited Bath, and then went to Port Ossery.", "Visit(visited time=Monday city=Bath) Visit(went to city=Port Ossery)"},
		{"arguments stay in their sentence", "Bath is old. He went.", "Visit(went)"},
		{"one event without a trigger a text", "Ann, aged 30, came. Bo, aged 4, too.", "Person(age=30 age=4)"},
		{"an unused span group marks nothing", "She is ageless.", "Person()"},
		{"no cue, no event", "Bath, Monday.", ""},
	} {
		if got := show(t, labeller.Propose(event.Document{Text: c.text})); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestAModelsEventWinsOverTheSameFromRules(t *testing.T) {
	doc := event.Document{Text: "He went. She visited Bath.", Events: []event.Event{
		{Type: "Visit", Trigger: &event.Mention{Start: 13, End: 20, Text: "visited"}},
	}}
	if got := show(t, compile(t, travel, "").Propose(doc)); got != "Visit(visited) Visit(went)" {
		t.Errorf("got %s", got)
	}
}

func gazetteer(t *testing.T, content string) (prelabel.Rules, string) {
	t.Helper()
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "names.txt"), []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return prelabel.Rules{Types: map[string]prelabel.Type{"X": {Finder: prelabel.Finder{Gazetteers: []string{"names.txt"}}}}}, dir
}

func TestGazetteersReadAlikeHoweverTheyAreSaved(t *testing.T) {
	for _, content := range []string{
		"é\nb c", "\ufeffé\r\n\r\n# d\r\n b  c \r\n", "é\rb c\r", "\xff\xfe\xe9\x00\n\x00b\x00 \x00c\x00",
	} {
		rules, dir := gazetteer(t, content)
		if got := show(t, compile(t, rules, dir).Propose(event.Document{Text: "É, b c, # d"})); got != "X(É) X(b c)" {
			t.Errorf("%q: got %s", content, got)
		}
	}
}

func TestUselessGazetteersAreRefused(t *testing.T) {
	for content, want := range map[string]string{
		"a\n\xe9\n": "names.txt:2 is not UTF-8", "a\tcity\n": "names.txt:1 has columns", "# a\n": "has no entries",
	} {
		var f faults
		rules, dir := gazetteer(t, content)
		if prelabel.Compile(rules, dir, &f); len(f) != 1 || !strings.Contains(f[0], want) {
			t.Errorf("got %q, want %s", f, want)
		}
	}
}

func FuzzProposalsLieInTheirText(f *testing.F) {
	f.Add("😀 went to Bath Spa\xff on Monday, aged 3。前往岚溪", `(?<span>\s*)\S`)
	f.Add("a b", `\b`)
	f.Fuzz(func(t *testing.T, text, pattern string) {
		rules := prelabel.Rules{Entities: travel.Entities, Types: map[string]prelabel.Type{
			"Visit": travel.Types["Visit"], "Any": {Finder: prelabel.Finder{Patterns: []string{pattern}}, Roles: travel.Types["Visit"].Roles},
		}}
		var refused faults
		if labeller := prelabel.Compile(rules, "", &refused); refused == nil {
			show(t, labeller.Propose(event.Document{Text: text}))
		}
	})
}
