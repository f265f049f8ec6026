package window_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/window"
	"eventsmith.dev/eventsmith/trainer/wordpiece"
)

var schema = event.Schema{Types: []event.Type{
	{Name: "Case", Roles: []string{"Place", "Who"}},
	{Name: "Visit", Roles: []string{"Place", "Who"}},
}}

// story has three sentences of five tokens.
const story = "Ann went to Rome. Bob flew to Oslo. Eve drove to Bern."

func span(start, end int) event.Span { return event.Span{Start: start, End: end} }

// cutter makes one token of each word of text, and of each digit.
func cutter(text string, maxTokens int) window.Cutter {
	return window.Cutter{Tokenizer: wordpiece.Learn([]string{text, text}, 1000), Schema: schema, MaxTokens: maxTokens}
}

// find gives the first mention of words in text.
func find(text, words string) event.Mention {
	before, _, _ := strings.Cut(text, words)
	start := utf8.RuneCountInString(before)
	return event.Mention{Span: span(start, start+utf8.RuneCountInString(words)), Text: words}
}

// gold builds an event of text from its trigger, if any, and pairs of role and words.
func gold(text, kind, trigger string, arguments ...string) event.Event {
	e := event.Event{Type: kind, Arguments: []event.Argument{}}
	if trigger != "" {
		e.Trigger = new(find(text, trigger))
	}
	for pair := range slices.Chunk(arguments, 2) {
		e.Arguments = append(e.Arguments, event.Argument{Role: pair[0], Mention: find(text, pair[1])})
	}
	return e
}

// describe writes each window's events as "Type(trigger) Role=words;", with bars between windows.
func describe(text string, windows []window.Window) string {
	var parts []string
	for _, w := range windows {
		words := func(tokens event.Span) string { return string([]rune(text)[w.Chars(tokens).Start:w.Chars(tokens).End]) }
		var part strings.Builder
		for _, e := range w.Events {
			part.WriteString(schema.Types[e.Type].Name + "(" + words(e.Trigger) + ")")
			for _, a := range e.Arguments {
				part.WriteString(" " + schema.Types[e.Type].Roles[a.Role] + "=" + words(a.Span))
			}
			part.WriteString(";")
		}
		parts = append(parts, part.String())
	}
	return strings.Join(parts, "|")
}

func TestCoresEndAtTheBestJoint(t *testing.T) {
	for _, c := range []struct {
		name      string
		maxTokens int
		cores     string
	}{
		{"a text that just fits", 15, story},
		{"whole sentences", 14, "Ann went to Rome. Bob flew to Oslo.| Eve drove to Bern."},
		{"room for the context", 10, "Ann went to Rome.| Bob flew to Oslo.| Eve drove to Bern."},
		{"several short sentences", 9, "好。好。好。|很好。不好。"},
		{"clauses", 9, "一二三四，|五六七八，|九十。"},
		{"words, not their pieces", 9, "a b c d e f| 1234 g h"},
		{"not the comma of a number", 9, "a b c 1,2 d| e f g"},
		{"a word longer than a core", 6, "12345|6789|012"},
	} {
		text := strings.ReplaceAll(c.cores, "|", "")
		var got []string
		end := 0
		for _, w := range cutter(text, c.maxTokens).Cut(event.Document{Text: text}) {
			got = append(got, string([]rune(text)[end:w.Chars(w.Core).End]))
			end = w.Chars(w.Core).End
		}
		if strings.Join(got, "|") != c.cores {
			t.Errorf("%s: cores %q, want %s", c.name, got, c.cores)
		}
	}
}

func TestATextWithoutTokensHasNoWindows(t *testing.T) {
	doc := event.Document{Text: " \n\u200b", Events: []event.Event{{Type: "Case"}}}
	if windows := cutter(story, 8).Cut(doc); len(windows) != 0 {
		t.Errorf("got %v", windows)
	}
}

func TestCoresTileAnyTextAndHaveContext(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	parts := []string{"Ann", "went", " ", " ", ". ", ",", "。", "\n", "患", "12", "😀", "\"", "\u200b", "\xff", "İ", "?", "”"}
	for range 300 {
		var text strings.Builder
		for range rng.IntN(150) {
			text.WriteString(parts[rng.IntN(len(parts))])
		}
		c := cutter(strings.Join(parts, " "), 1+rng.IntN(30))
		ids, offsets := c.Tokenizer.Encode(text.String())
		done := 0
		for _, w := range c.Cut(event.Document{Text: text.String()}) {
			start, end := done-w.Core.Start, done-w.Core.Start+len(w.IDs)
			if w.Core.Empty() || len(w.IDs) > c.MaxTokens || !slices.Equal(w.IDs, ids[start:end]) || !slices.Equal(w.Offsets, offsets[start:end]) {
				t.Fatalf("%q: window %v is not tokens %d to %d", &text, w, start, end)
			}
			left, right := w.Core.Start, len(w.IDs)-w.Core.End
			if start > 0 && left < c.MaxTokens/4 || end < len(ids) && right < c.MaxTokens/16 {
				t.Fatalf("%q: only %d and %d of %d tokens are context", &text, left, right, c.MaxTokens)
			}
			done += w.Core.Len()
		}
		if done != len(ids) {
			t.Fatalf("%q: the cores hold %d of %d tokens", &text, done, len(ids))
		}
	}
}

func TestWindowsFillUpOnlyWhereASentenceIsCut(t *testing.T) {
	for text, want := range map[string][]int{
		strings.Repeat(strings.Repeat("一", 39)+"。", 3):                {44, 60, 56},
		strings.Repeat("一", 44) + "，" + strings.Repeat("一", 29) + "。": {64, 64},
	} {
		var got []int
		for _, w := range cutter(text, 64).Cut(event.Document{Text: text}) {
			got = append(got, len(w.IDs))
		}
		if !slices.Equal(got, want) {
			t.Errorf("%s: windows of %v tokens, want %v", text, got, want)
		}
	}
}

func TestTextWithoutPunctuationHasAsMuchContextAfterACoreAsBefore(t *testing.T) {
	text := strings.Repeat("一", 200)
	for i, w := range cutter(text, 64).Cut(event.Document{Text: text})[1:4] {
		if w.Core != span(16, 48) || len(w.IDs) != 64 {
			t.Errorf("window %d has %d tokens and the core %v", i+1, len(w.IDs), w.Core)
		}
	}
}

func TestGoldGoesToItsCore(t *testing.T) {
	for _, c := range []struct {
		name string
		gold event.Event
		want string
	}{
		{"arguments in the context stay", gold(story, "Visit", "flew", "Who", "Eve", "Place", "Rome"), "|Visit(flew) Who=Eve Place=Rome;|"},
		{"arguments beyond it go", gold(story, "Visit", "went", "Who", "Ann", "Place", "Bern", "Place", "Oslo."), "Visit(went) Who=Ann;||"},
		{"a trigger counts where it starts", gold(story, "Visit", "Rome. Bob"), "Visit(Rome. Bob);||"},
		{"a leading space is no token", gold(story, "Visit", " Bob"), "|Visit(Bob);|"},
		{"spans snap outward, once", gold(story, "Visit", "rov", "Place", "o Be", "Place", "to Bern"), "||Visit(drove) Place=to Bern;"},
		{"a trigger without tokens", gold(story, "Visit", " ", "Who", "Ann"), "||"},
		{"an unknown type", gold(story, "Flight", "flew"), "||"},
		{"an unknown role", gold(story, "Visit", "flew", "Pilot", "Bob"), "|Visit(flew);|"},
		{"no trigger", gold(story, "Case", "", "Who", "Ann", "Who", "Eve", "Place", "Rome"), "Case() Who=Ann Place=Rome;||Case() Who=Eve;"},
		{"no trigger or arguments", gold(story, "Case", ""), "Case();|Case();|Case();"},
	} {
		windows := cutter(story, 9).Cut(event.Document{Text: story, Events: []event.Event{c.gold}})
		if got := describe(story, windows); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestReachableKeepsWhatWindowsCanHold(t *testing.T) {
	spread := gold(story, "Case", "", "Who", "Ann", "Who", "Eve")
	docs := []event.Document{{ID: "d", Text: story, Events: []event.Event{
		gold(story, "Visit", "wen", "Who", "Ann", "Place", "Bern"), gold(story, "Flight", "flew"), spread,
	}}}
	want := []event.Document{{ID: "d", Text: story, Events: []event.Event{gold(story, "Visit", "went", "Who", "Ann"), spread}}}
	if got := cutter(story, 9).Reachable(docs); !reflect.DeepEqual(got, want) {
		t.Errorf("got %+v, want %+v", got, want)
	}
	if len(docs[0].Events) != 3 {
		t.Error("the gold was changed")
	}
}

func TestAMegabyteDocumentLosesNoEvent(t *testing.T) {
	const sentence, count = "患者 Ann went to Rome. ", 42_000
	doc := event.Document{Text: strings.Repeat(sentence, count)}
	for i := range count {
		e := gold(sentence, "Visit", "went", "Who", "Ann")
		for _, s := range []*event.Span{&e.Trigger.Span, &e.Arguments[0].Span} {
			shift := i * utf8.RuneCountInString(sentence)
			*s = span(s.Start+shift, s.End+shift)
		}
		doc.Events = append(doc.Events, e)
	}
	docs := []event.Document{doc}
	if !reflect.DeepEqual(cutter(sentence, 128).Reachable(docs), docs) {
		t.Error("the events changed")
	}
	if split, lost := window.BySentence(docs); len(split) != count || lost != 0 {
		t.Errorf("%d sentences lost %d arguments", len(split), lost)
	}
}
