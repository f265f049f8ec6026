package corpus_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
)

// The emoji is one character, two UTF-16 units and four bytes.
const (
	nested = `{"id":"1","text":"😷 TNF induces ICAM-1 expression <é>","events":[` +
		`{"id":"E1","type":"Expression","trigger":{"start":21,"end":31,"text":"expression"},` +
		`"arguments":[{"role":"Theme","start":14,"end":20,"text":"ICAM-1","confidence":0.25}],"attributes":{"Negation":"true"}},` +
		`{"type":"Regulation","trigger":{"start":6,"end":13,"text":"induces"},` +
		`"arguments":[{"role":"Theme","start":21,"end":31,"text":"expression","event":"E1"}],"confidence":0.9},` +
		`{"type":"Topic","arguments":[]}],"group":"g"}`
	eventless = `{"id":"#2","text":"Nothing.","events":[]}`
	clean     = nested + "\n" + eventless + "\n"
)

func TestNativeFilesAsPeopleSaveThemGiveTheCleanFile(t *testing.T) {
	array := "[" + nested + "," + eventless + "]"
	indent := func(value string) string {
		var out bytes.Buffer
		if err := json.Indent(&out, []byte(value), "", "  "); err != nil {
			t.Fatal(err)
		}
		return out.String()
	}
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	edit := func(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(clean) }
	for name, content := range map[string]string{
		"clean":             clean,
		"BOM":               "\uFEFF" + clean,
		"UTF-16 with BOM":   utf16,
		"CRLF":              edit("\n", "\r\n"),
		"blank lines":       "\n \n" + edit("\n", "\n\t\n\n"),
		"no final newline":  strings.TrimSpace(clean),
		"array":             array,
		"indented array":    "\uFEFF\n" + indent(array),
		"indented records":  indent(nested) + "\n" + indent(eventless),
		"broken over lines": edit(`"events":[`, "\"events\":[\n"),
		"numeric id":        edit(`"id":"1"`, `"id":1`),
		"doc_id":            edit(`"id":"1"`, `"doc_id":1.0`),
		"missing id":        "\n" + edit(`"id":"#2",`, ""),
		"span without text": edit(`,"text":"ICAM-1"`, "", `,"text":"induces"`, ""),
		"offsets retyped":   edit(`"start":14`, `"start":14.0`, `"end":20`, `"end":"20"`),
		"boolean attribute": edit(`"true"`, "true"),
		"nulls":             edit(`"arguments":[]`, `"trigger":null,"arguments":null`, `"events":[]`, `"events":null`),
		"padded labels":     edit(`"Theme"`, `" Theme "`, `"Topic"`, `"Topic "`),
		"escapes":           edit("😷", `\ud83d\ude37`),
		"other fields":      edit(`"group"`, `"url":{"a":1},"group"`),
	} {
		t.Run(name, func(t *testing.T) {
			files{"x.txt": content}.enter(t)
			docs, _ := load(t, "x.txt", corpus.Options{})
			var out strings.Builder
			equal(t, corpus.Write(&out, docs), nil)
			equal(t, out.String(), clean)
		})
	}
}

func TestWriteGivesEmptyListsForNil(t *testing.T) {
	var out strings.Builder
	equal(t, corpus.Write(&out, []event.Document{{ID: "a"}, {ID: "b", Events: []event.Event{{Type: "T"}}}}), nil)
	equal(t, out.String(), `{"id":"a","text":"","events":[]}
{"id":"b","text":"","events":[{"type":"T","arguments":[]}]}
`)
}

const (
	fewfcRecord = `{"id": "f", "content": "甲收购乙和丙", "events": [{"type": "收购", "trigger": {"span": [1, 3], "word": "收购"}, ` +
		`"args": {"obj": [{"span": [5, 6], "word": "丙"}, {"span": [3, 4], "word": "乙"}], "sub": [{"span": [0, 1], "word": "甲"}]}}]}`
	ecrRecord = `{"doc_id": 7, "text": "Ivo, 40, son of Una, fell ill today", "entities": [], "patient": [[5, 7, "Age"]], ` +
		`"relations": [{"type": [9, 12, "SocialRelation"], "tuple": [[16, 19, "Name"]]}], ` +
		`"events": [{"type": [21, 29, "Onset"], "tuple": [[30, 35, "Date"]]}]}`
	dueeRecord = `{"text": "😷甲公司裁员900人", "id": "d", "event_list": [{"event_type": "组织关系-裁员", "trigger": "裁员", "trigger_start_index": 4, ` +
		`"arguments": [{"argument_start_index": 6, "role": "人数", "argument": "900人", "alias": []}], "class": "组织关系"}]}`
	texteeRecord = `{"doc_id": "news", "wnd_id": "news-1", "text": "😷 Ivo's co-pilot  resigned.", "lang": "en", ` +
		`"tokens": ["😷", "Ivo", "'s", "co", "-", "pilot", "resigned", "."], "entity_mentions": [], "event_mentions": [{"id": "V1", ` +
		`"event_type": "Personnel:End", "trigger": {"text": "resigned", "start": 6, "end": 7}, ` +
		`"arguments": [{"entity_id": "N1", "role": "Person", "text": "co - pilot", "start": 3, "end": 6}]}]}`
)

func TestRecordFormatsAreRecognisedFromContent(t *testing.T) {
	for format, c := range map[string]struct{ record, id, events string }{
		"fewfc":  {fewfcRecord, "f", "收购[收购] sub=甲 obj=乙 obj=丙"},
		"ecr":    {ecrRecord, "7", "Patient Age=40; Onset[fell ill] Date=today; SocialRelation[son] Name=Una"},
		"duee":   {dueeRecord, "d", "组织关系-裁员[裁员] 人数=900人"},
		"textee": {texteeRecord, "news-1", "Personnel:End[resigned] Person=co-pilot"},
		"native": {nested, "1", "Expression[expression] Theme=ICAM-1; Regulation[induces] Theme=expression->E1; Topic"},
	} {
		files{"x": c.record}.enter(t)
		docs, source := load(t, "x", corpus.Options{})
		equal(t, []string{source.Formats[0], docs[0].ID, outline(docs[0])}, []string{format, c.id, c.events})
	}
}

func TestAWrongRecordGivesLineCauseAndRemedy(t *testing.T) {
	for _, c := range []struct{ record, old, new, want string }{
		{nested, `"start":14,"end":20`, `"start":15,"end":21`,
			`argument "Theme" says "ICAM-1" but offsets 15-21 hold "CAM-1 "; offsets count characters from 0`},
		{nested, `"end":13`, `"end":99`, `trigger of "Regulation" has offsets 6-99, which mark no part of a text of 35 characters`},
		{nested, `"end":13`, `"end":6`, `trigger of "Regulation" has offsets 6-6`},
		{nested, `"start":6`, `"start":-1`, `trigger of "Regulation" has offsets -1-13`},
		{nested, `"start":6,`, ``, `trigger of "Regulation" needs both "start" and "end"`},
		{nested, `"start":6`, `"start":6.5`, `/events/1/trigger/start is 6.5, but must be a whole number`},
		{nested, `"arguments":[]`, `"arguments":{}`, `/events/2/arguments is an object, but must be a list`},
		{nested, `"id":"1"`, `"id":[1]`, `/id is a list, but must be a string`},
		{nested, `"events"`, `"Events"`, `has no "events" field, only "Events", "group", "id", "text"`},
		{nested, `"arguments"`, `"args"`, `/events/0/args is not a known field; use "id", "type", "trigger", "arguments"`},
		{nested, `"event":`, `"evnt":`, `/events/1/arguments/0/evnt is not a known field; use "role", "start", "end", "text", "event"`},
		{nested, `"type":"Topic",`, ``, `event 3 has no type`},
		{nested, `"role":"Theme",`, ``, `argument 1 of event 1 has no role`},
		{nested, `"event":"E1"`, `"event":"E9"`, `argument "Theme" names the event "E9", which this document lacks`},
		{nested, `"text":"ICAM-1"`, `"event":"E1"`, `argument "Theme" names the event "E1" but has offsets 14-20`},
		{nested, `"type":"Topic"`, `"id":"E1","type":"Topic"`, `two events have the id "E1"`},
		{nested, `"group":"g"`, `"events":[]`, `is not valid JSON: duplicate object member name near /events`},
		{nested, `,"group":"g"}`, ``, `is not valid JSON: it ends too soon`},
		{nested, "é", "\xe9", `is not UTF-8 text; save the file as UTF-8`},
		{eventless, `"Nothing."`, `null`, `"text" is null`},
		{eventless, eventless, `"Nothing."`, `the record is "Nothing.", but must be an object`},
		{fewfcRecord, `"args"`, `"arguments"`, `event 1 needs both "trigger" and "args"`},
		{fewfcRecord, `[0, 1]`, `[0]`, `argument "sub" needs "span": [start, end]`},
		{fewfcRecord, `[0, 1]`, `[null, 1]`, `/events/0/args/sub/0/span/0 is null, but must be a whole number`},
		{fewfcRecord, `[0, 1]`, `[1, 2]`, `argument "sub" says "甲" but offsets 1-2 hold "收"`},
		{ecrRecord, `"patient"`, `"patients"`, `has no "patient" field`},
		{ecrRecord, `"tuple"`, `"tuples"`, `/relations/0 needs both "type" and "tuple"`},
		{ecrRecord, `[5, 7, "Age"]`, `[5, 7]`, `/patient/0 is not a span; write [start, end, "Label"]`},
		{eventless, `[]}`, `[]} {}`, `is not valid JSON: more follows the record on its line`},
		{dueeRecord, `"trigger_start_index": 4`, `"trigger_start_index": 5`, `trigger of "组织关系-裁员" says "裁员" but offsets 5-7 hold "员9"`},
		{dueeRecord, `"argument_start_index": 6, `, ``, `argument "人数" needs both "argument" and "argument_start_index"`},
		{dueeRecord, `"arguments"`, `"args"`, `event 1 needs "arguments"`},
		{texteeRecord, `"start": 3`, `"start": 2`, `argument "Person" says "co - pilot" but tokens 2-6 hold "'s co-pilot"`},
		{texteeRecord, `"end": 7`, `"end": 9`, `trigger of "Personnel:End" needs "start" and "end" within the 8 tokens`},
	} {
		t.Run(c.want, func(t *testing.T) {
			files{"x.jsonl": c.record + "\n\n" + strings.Replace(c.record, c.old, c.new, 1) + "\n"}.enter(t)
			_, err := corpus.Read("x.jsonl", corpus.Options{})
			wantError(t, err, "x.jsonl:3: "+c.want)
		})
	}
}

func TestTextEEGroupsWindowsAndFallsBackOnItsTokens(t *testing.T) {
	files{"x.json": strings.Replace(texteeRecord, "Ivo's", "Ivo’s", 1)}.enter(t)
	docs, source := load(t, "x.json", corpus.Options{})
	equal(t, []string{docs[0].Group, outline(docs[0])}, []string{"news", "Personnel:End[resigned] Person=co - pilot"})
	equal(t, noteCounts(source)["texts replaced by their tokens, joined by spaces, since the two differ"], 1)
}

func TestTheTextFieldCanBeNamed(t *testing.T) {
	files{"x.json": `{"content": "Rain.", "events": [{"type": "Weather"}]}`, "y.json": `{"body": "Fog."}`}.enter(t)
	docs, _ := load(t, "x.json", corpus.Options{TextField: "content"})
	equal(t, []string{docs[0].Text, outline(docs[0])}, []string{"Rain.", "Weather"})
	for doc, err := range corpus.Texts("y.json", corpus.Options{TextField: "body"}) {
		equal(t, []any{doc.Text, err}, []any{"Fog.", nil})
	}
	_, err := corpus.Read("y.json", corpus.Options{})
	wantError(t, err, `has no "text" field, only "body"`, "--text-field")
}

func TestOtherEncodingsAreReadOnceNamed(t *testing.T) {
	gbk, err := simplifiedchinese.GBK.NewEncoder().String(fewfcRecord)
	equal(t, err, nil)
	files{"gbk.json": gbk, "bom.json": "\uFEFF" + fewfcRecord, "latin.json": "{\"text\": \"caf\xe9 \", \"events\": []}"}.enter(t)
	for _, path := range []string{"gbk.json", "bom.json"} {
		docs, _ := load(t, path, corpus.Options{Encoding: "GBK"})
		equal(t, docs[0].Text, "甲收购乙和丙")
	}
	for encoding, want := range map[string]string{
		"": "with the encoding setting", "gbk": "latin.json:1: is not gbk text", "ansi": `unknown encoding "ansi"`,
	} {
		_, err := corpus.Read("latin.json", corpus.Options{Encoding: encoding})
		wantError(t, err, want)
	}
}

func TestSkippingCountsEachFaultyDocumentOnce(t *testing.T) {
	twoFaults := strings.NewReplacer(`"end":13`, `"end":99`, `"end":20`, `"end":99`).Replace(nested)
	files{
		"c/a.jsonl": eventless + "\n" + twoFaults + "\n{\"cut\n" + nested, "c/b.txt": "x", "c/b.ann": "T1\tX 0 5\tx",
		"bad.jsonl": twoFaults, "latin.jsonl": eventless + "\n\xe9",
	}.enter(t)
	skip := corpus.Options{SkipFaulty: true}
	docs, source := load(t, "c", skip)
	equal(t, []int{len(docs), len(source.Notes), source.Notes[0].Count}, []int{2, 1, 3})
	equal(t, strings.HasPrefix(source.Notes[0].First, `c/a.jsonl:2: argument "Theme" has offsets 14-99`), true)
	_, err := corpus.Read("bad.jsonl", skip)
	wantError(t, err, "holds no annotated documents but those left out", "has offsets 14-99")
	_, err = corpus.Read("latin.jsonl", skip) // the rest of the file would be lost uncounted
	wantError(t, err, "is not UTF-8")
}

func TestReadingGoesOnAfterABrokenLine(t *testing.T) {
	files{"x.jsonl": `{"text": "cut` + "\n" + eventless + "\n" + `{"text": "a"}`}.enter(t)
	_, err := corpus.Read("x.jsonl", corpus.Options{})
	wantError(t, err, "x.jsonl:1: is not valid JSON", `x.jsonl:3: has no "events"`)
}

func TestFaultsInAnArrayGiveLineAndRecord(t *testing.T) {
	files{"x.json": "[\n" + eventless + ",\n\n{\"text\":\n\"a\"},\n{oops}]", "cut.json": "[" + eventless + ",\n" + eventless}.enter(t)
	_, err := corpus.Read("x.json", corpus.Options{})
	wantError(t, err, `x.json:4: record 2: has no "events"`, "x.json:6: is not valid JSON")
	_, err = corpus.Read("cut.json", corpus.Options{})
	wantError(t, err, "cut.json:2: is not valid JSON: it ends too soon")
}

// wantSoundSpans fails unless reading either refuses the corpus or gives spans that hold their text.
func wantSoundSpans(t *testing.T, path string) {
	t.Helper()
	docs, err := corpus.Read(path, corpus.Options{})
	if (err == nil) == (len(docs) == 0) {
		t.Fatalf("%d documents, error %v", len(docs), err)
	}
	for _, doc := range docs {
		check := func(m event.Mention) {
			if m.Empty() || string([]rune(doc.Text)[m.Start:m.End]) != m.Text {
				t.Errorf("%+v is not in %q", m, doc.Text)
			}
		}
		for _, e := range doc.Events {
			if e.Trigger != nil {
				check(*e.Trigger)
			}
			for _, a := range e.Arguments {
				check(a.Mention)
			}
		}
	}
}

func FuzzRecordsAreRefusedOrSound(f *testing.F) {
	for _, seed := range []string{clean, "[" + nested + "]", fewfcRecord, ecrRecord, dueeRecord, texteeRecord, "[]]", "null"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, content string) {
		path := files{"x.json": content}.write(t)
		wantSoundSpans(t, path+"/x.json")
	})
}
