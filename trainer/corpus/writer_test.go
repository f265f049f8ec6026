package corpus_test

import (
	"bytes"
	"encoding/json"
	"encoding/xml"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/internal/sharedtest"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
)

// randomCorpus draws texts, ids and labels from those that formats find hard.
func randomCorpus(seed uint64) []event.Document {
	random := rand.New(rand.NewPCG(seed, 0))
	pick := func(from ...string) string { return from[random.IntN(len(from))] }
	label := func() string {
		return pick("Theme", "Theme2", "ARG1", "A", "7", "new cases", "Life:Die", "收购", "a_x0020_b", "_x0041 b", "T#2", "a=b", `<"&>`, "😷")
	}
	docs := make([]event.Document, 8)
	for i := range docs {
		var text []rune
		for range 1 + random.IntN(12) {
			text = append(text, []rune(pick("ran", " ", "\n", "\r\n", "\t", "😷", "é", "e\u0301", "甲", `\n`, `"`, "\uFEFF", "\u2028", "1 2;3"))...)
		}
		mention := func() event.Mention {
			start := random.IntN(len(text))
			end := start + 1 + random.IntN(min(6, len(text)-start))
			return event.Mention{Start: start, End: end, Text: string(text[start:end])}
		}
		events := make([]event.Event, random.IntN(6))
		for j := range events {
			e := event.Event{ID: fmt.Sprint("v", j), Type: label(), Arguments: []event.Argument{}}
			if random.IntN(4) > 0 {
				if e.Trigger = new(mention()); j > 0 && events[j-1].Trigger != nil && random.IntN(3) == 0 {
					e.Type, e.Trigger = events[j-1].Type, events[j-1].Trigger
				}
				if random.IntN(3) == 0 {
					e.Attributes = map[string]string{label(): pick("true", "very low", "a=b")}
				}
			}
			events[j] = e
		}
		for j, e := range events {
			for range random.IntN(4) {
				argument := event.Argument{Role: label(), Mention: mention()}
				if child := events[random.IntN(len(events))]; e.Trigger != nil && child.Trigger != nil && random.IntN(3) == 0 {
					argument.Mention, argument.Event = *child.Trigger, child.ID
				}
				events[j].Arguments = append(events[j].Arguments, argument)
			}
		}
		id := pick("d", "a/b", "../up", "/abs", ".hidden", "Zoë: 1?", "x.txt", "_x002F_") + fmt.Sprint(i)
		docs[i] = event.Document{ID: id, Text: string(text), Events: events}
	}
	return docs
}

// meaning gives each document's text and events, without their order and the events' ids.
func meaning(docs []event.Document) map[string][]string {
	all := map[string][]string{}
	for _, doc := range docs {
		describe := func(e event.Event, children map[string]string) string {
			var arguments []string
			for _, a := range e.Arguments {
				arguments = append(arguments, fmt.Sprintf("%q %+v {%s}", a.Role, a.Mention, children[a.Event]))
			}
			slices.Sort(arguments)
			return fmt.Sprintf("%q %+v %v %s", e.Type, e.Trigger, e.Attributes, arguments)
		}
		children := map[string]string{}
		for _, e := range doc.Events {
			if e.ID != "" {
				children[e.ID] = describe(e, nil)
			}
		}
		all[doc.ID] = append(all[doc.ID], doc.Text)
		for _, e := range doc.Events {
			all[doc.ID] = append(all[doc.ID], describe(e, children))
		}
		slices.Sort(all[doc.ID])
	}
	return all
}

// through writes docs in a format and reads them back.
func through(t *testing.T, format string, docs []event.Document) []event.Document {
	t.Helper()
	path := t.TempDir() + "/out"
	var out bytes.Buffer
	switch format {
	case "brat":
		w, err := corpus.NewBratWriter(path)
		must(t, err)
		must(t, corpus.WriteAll(w, docs))
	case "labelstudio":
		must(t, corpus.WriteAll(corpus.NewLabelStudioWriter(&out, corpus.LabelStudioOptions{}), docs), os.WriteFile(path, out.Bytes(), 0o600))
	default:
		must(t, corpus.Write(&out, docs), os.WriteFile(path, out.Bytes(), 0o600))
	}
	read, source := load(t, path, corpus.Options{})
	equal(t, source.Formats, []string{format})
	return read
}

func wantSameMeaning(t *testing.T, got, want []event.Document) {
	t.Helper()
	equal(t, len(got), len(want))
	read := meaning(got)
	for id, events := range meaning(want) {
		if !slices.Equal(read[id], events) {
			t.Fatalf("%s:\ngot  %q\nwant %q", id, read[id], events)
		}
	}
}

func TestRoundTripsKeepEveryEvent(t *testing.T) {
	for _, format := range []string{"native", "brat", "labelstudio"} {
		for seed := range uint64(40) {
			t.Run(fmt.Sprint(format, seed), func(t *testing.T) {
				docs := randomCorpus(seed)
				wantSameMeaning(t, through(t, format, docs), docs)
			})
		}
	}
}

func TestPublicCorporaSurviveRoundTrips(t *testing.T) {
	for _, path := range []string{"ecr-covid19/test.txt", "genia13/devel", "brat-news"} {
		docs, _ := load(t, sharedtest.Path(t, "data/"+path), corpus.Options{})
		wantSameMeaning(t, through(t, "labelstudio", through(t, "brat", docs)), docs)
	}
}

func TestTheNativeWriterAgreesWithTheTagsOfDocuments(t *testing.T) {
	for _, doc := range randomCorpus(1) {
		doc.Group = "g"
		doc.Events = append(doc.Events, event.Event{Type: "T", Confidence: 0.1, Arguments: []event.Argument{{Role: "R", Confidence: 0.75}}})
		var got, want strings.Builder
		encoder := json.NewEncoder(&want)
		encoder.SetEscapeHTML(false)
		must(t, corpus.Write(&got, []event.Document{doc}), encoder.Encode(doc))
		equal(t, got.String(), want.String())
	}
}

func TestBratOverwritesNothing(t *testing.T) {
	dir := t.TempDir()
	w, err := corpus.NewBratWriter(dir)
	must(t, err)
	must(t, corpus.WriteAll(w, []event.Document{{ID: "a", Text: "1"}, {ID: "A", Text: "2"}, {ID: "A~2", Text: "3"}, {Text: "4"}}))
	docs, _ := load(t, dir, corpus.Options{})
	equal(t, []int{len(docs), w.Notes()[0].Count}, []int{4, 3})
	_, err = corpus.NewBratWriter(dir)
	wantError(t, err, "is not empty")
}

func TestPredictionsAreNotReadBackAsAnnotations(t *testing.T) {
	var out strings.Builder
	must(t, corpus.WriteAll(corpus.NewLabelStudioWriter(&out, corpus.LabelStudioOptions{Predictions: true}), randomCorpus(1)))
	_, err := corpus.Read(files{"x.json": out.String()}.write(t), corpus.Options{})
	wantError(t, err, "texts left out: not annotated: 8")
}

func TestTheLabellingConfigOffersEveryLabel(t *testing.T) {
	type list struct {
		Name  string `xml:"name,attr"`
		Items []struct {
			Value string `xml:"value,attr"`
		} `xml:",any"`
	}
	var config struct{ Labels, Choices, Relations []list }
	must(t, xml.Unmarshal([]byte(corpus.LabelStudioConfig(event.Schema{Types: []event.Type{
		{Name: `R&"D"`, Roles: []string{"who"}, Triggered: true}, {Name: "Case", Roles: []string{"age"}, Triggerless: true},
	}})), &config))
	equal(t, fmt.Sprint(config), `{[{trigger [{R&"D"}]} {argument [{age} {who}]}] [{event [{Case}]}] [{ [{age} {who}]}]}`)
}

func TestCSVKeepsFormulasAsText(t *testing.T) {
	argument := func(role, text string) event.Argument {
		return event.Argument{Role: role, Start: 1, End: 2, Text: text}
	}
	docs := []event.Document{{ID: "none"}, {ID: "@d", Events: []event.Event{
		{Type: "Sum", Arguments: []event.Argument{argument("of", "=1+1"), argument("of", "a,b"), argument("type", " -2")}},
		{ID: "E2", Type: "Run", Trigger: new(argument("", "ran").Mention), Attributes: map[string]string{"Negation": "true"}, Confidence: 0.5},
	}}}
	var byArgument, byEvent strings.Builder
	w, err := corpus.NewEventCSVWriter(&byEvent)
	must(t, err)
	must(t, corpus.WriteAll(w, docs), corpus.WriteAll(corpus.NewArgumentCSVWriter(&byArgument), docs))
	const header = "\uFEFFdocument,event,type,trigger,trigger_start,trigger_end,attributes,confidence,"
	equal(t, byEvent.String(), header+`of,role:type
'@d,#1,Sum,,,,,,"'=1+1 | a,b",' -2
'@d,E2,Run,ran,1,2,Negation=true,0.5,,
`)
	equal(t, byArgument.String(), header+`role,argument,argument_start,argument_end,argument_event,argument_confidence
'@d,#1,Sum,,,,,,of,'=1+1,1,2,,
'@d,#1,Sum,,,,,,of,"a,b",1,2,,
'@d,#1,Sum,,,,,,type,' -2,1,2,,
'@d,E2,Run,ran,1,2,Negation=true,0.5,,,,,,
`)
	equal(t, w.Notes(), []corpus.Note{{What: "documents without events, which get no row", Count: 1, First: "none"}})
}
