package corpus_test

import (
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
)

// linesOf gives each text of a path in the native format, without its empty events, and each fault.
func linesOf(path string, opts corpus.Options) string {
	var lines []string
	for doc, err := range corpus.Texts(path, opts) {
		line, _ := corpus.AppendDocument(nil, doc)
		if err != nil {
			line = []byte(err.Error())
		}
		lines = append(lines, strings.Replace(string(line), `,"events":[]`, "", 1))
	}
	return strings.Join(lines, "\n")
}

func TestATableReadsTheSameHoweverItWasSaved(t *testing.T) {
	const want = `{"id":"a","text":"One, \"two\".\r\nThree","source":"wire"}` + "\n" + `{"id":"#2","text":"Four; five","source":""}`
	saved := files{
		"clean.csv":  "id,body,source\na,\"One, \"\"two\"\".\r\nThree\",wire\n,Four; five,\n",
		"excel.csv":  "\uFEFFsep=;\r\nID;Body ;source;\r\na;\"One, \"\"two\"\".\r\nThree\";wire;\r\n;;;\r\n;\"Four; five\";;\r\n;;;\r\n",
		"titled.tsv": "Reports of May\n\nsource\tid\tbody\nwire\ta\t\"One, \"\"two\"\".\r\nThree\"\n\n\t\tFour; five",
		"short.CSV":  "id,body,source\na,\"One, \"\"two\"\".\r\nThree\",wire\n,Four; five\n",
	}
	saved.enter(t)
	for name := range saved {
		if got := linesOf(name, corpus.Options{TextField: "body"}); got != want {
			t.Errorf("%s:\n%s\nwant\n%s", name, got, want)
		}
	}
}

func TestTextsKeepTheirFieldsAndFaultsSayWhereAndWhat(t *testing.T) {
	files{
		"fields.json":   "[{\"body\": \"a\", \"text\": 1, \"events\": [{}], \"doc_id\": 5, \"tags\": [\n1,\n2]}]",
		"clash.csv":     "body,text,events,x,x,\na,b,c,d,e,f\n",
		"lines.log":     "one\r\n\r\n {\"text\": \"two\"}\n",
		"folder/a.csv":  "text\nb\n",
		"folder/b.txt":  "c",
		"mac.csv":       "id,text,x\r1,a,b\r",
		"other.csv":     "id,body\n1,a\n",
		"comma.csv":     "id,text\n1,a, b\n2,c\n",
		"unclosed.csv":  "id,text\n1,a\n2,\"b\n3,c\n",
		"prose.tsv":     "text\tn\nA 5\" disk\t1\r\nShe said \"yes\", twice.\t2\"\n\"Two\r\nlines\t\"\"\"\t3",
		"opening.csv":   "id,text\n1,\"Yes\" she said\n",
		"encoded.csv":   "text\na\ncaf\xe9\n",
		"unlabelled.js": `{"text": "a"}`,
	}.enter(t)
	for _, c := range []struct {
		path string
		opts corpus.Options
		want string
	}{
		{"fields.json", corpus.Options{TextField: "body"}, `{"id":"5","text":"a","input_text":1,"tags":[1,2]}`},
		{"clash.csv", corpus.Options{TextField: "body"}, `{"id":"#1","text":"a","input_text":"b","input_events":"c","x":"d","x_2":"e","#6":"f"}`},
		{"lines.log", corpus.Options{Format: corpus.Lines}, `{"id":"#1","text":"one"}` + "\n" + `{"id":"#3","text":" {\"text\": \"two\"}"}`},
		{"unlabelled.js", corpus.Options{Format: corpus.Plain}, `{"id":"unlabelled","text":"{\"text\": \"a\"}"}`},
		{"folder", corpus.Options{}, `{"id":"a#1","text":"b"}` + "\n" + `{"id":"b","text":"c"}`},
		{"other.csv", corpus.Options{}, `other.csv: has no column "text", as it starts with "id,body"; name`},
		{"mac.csv", corpus.Options{}, "mac.csv: ends its lines with CR alone"},
		{"comma.csv", corpus.Options{}, "comma.csv:2: has 3 cells, but the header has 2; put a text that holds ',' in quotes\n" + `{"id":"2"`},
		{"unclosed.csv", corpus.Options{}, `{"id":"1","text":"a"}` + "\nunclosed.csv:3: has a quote"},
		{"prose.tsv", corpus.Options{}, `{"id":"#1","text":"A 5\" disk","n":"1"}` + "\n" + `{"id":"#2","text":"She said \"yes\", twice.","n":"2\""}` +
			"\n" + `{"id":"#3","text":"Two\r\nlines\t\"","n":"3"}`},
		{"opening.csv", corpus.Options{}, "opening.csv:2: has a quote that opens a cell, but none that ends it, so the rest"},
		{"encoded.csv", corpus.Options{}, `{"id":"#1","text":"a"}` + "\nencoded.csv:3: is not UTF-8"},
	} {
		if got := linesOf(c.path, c.opts); !strings.HasPrefix(got, c.want) {
			t.Errorf("%s:\n%s\nwant\n%s", c.path, got, c.want)
		}
	}
}

func TestASeriesKeepsIdsApartAndCountsTheFilesThatItPassesOver(t *testing.T) {
	files{
		"a/r.txt": "1", "a/n.csv": "text\n2\n", "a/n.jsonl": `{"text": "3"}`, "a/x.md": "4", "a/y.pdf": "5",
		"b/r.txt": "6", "one.jsonl": `{"text": "7"}`, "two.jsonl": `{"text": "8"}`, "logs/app.log": "9",
	}.enter(t)
	var ids []string
	series := &corpus.Series{Several: true}
	for _, path := range []string{"a", "b/r.txt", "one.jsonl", "two.jsonl"} {
		for doc, err := range corpus.Texts(path, corpus.Options{Series: series}) {
			if err != nil {
				t.Fatal(err)
			}
			ids = append(ids, doc.ID)
		}
	}
	if got := strings.Join(ids, " "); got != "n#1 a/n.jsonl#1 r b/r.txt one#1 two#1" {
		t.Errorf("ids = %s", got)
	}
	if notes := series.Notes(); len(notes) != 1 || notes[0].Count != 2 || notes[0].First != "a/x.md" {
		t.Errorf("notes = %+v", notes)
	}
	if got := linesOf("logs", corpus.Options{Format: corpus.Lines}); got != `{"id":"app#1","text":"9"}` {
		t.Errorf("a folder of logs gives %s", got)
	}
}

func TestCSVRepeatsTheFieldsOfTheFirstDocumentAsText(t *testing.T) {
	events := []event.Event{{ID: "E1", Type: "A"}}
	var out strings.Builder
	w := corpus.NewArgumentCSVWriter(&out)
	err := corpus.WriteAll(w, []event.Document{
		{ID: "a", Events: events, Extra: []event.Field{{Name: "type", JSON: `"=1+1"`}, {Name: "n", JSON: "-5"}}},
		{ID: "b", Events: events, Extra: []event.Field{{Name: "n", JSON: "null"}, {Name: "late", JSON: "1"}, {Name: "type", JSON: "[1]"}}},
	})
	rows := strings.Split(out.String(), "\n")
	for i, end := range []string{",argument_confidence,input_type,n", ",'=1+1,-5", ",[1],"} {
		if err != nil || !strings.HasSuffix(rows[i], end) {
			t.Errorf("row %q, %v; want it to end in %q", rows[i], err, end)
		}
	}
	if notes := w.Notes(); len(notes) != 1 || notes[0].First != "b" {
		t.Errorf("notes = %+v", notes)
	}
}
