package corpus_test

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/internal/sharedtest"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
)

// files maps names to contents.
type files map[string]string

// write puts the files in a new folder, and gives its path.
func (f files) write(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range f {
		path := filepath.Join(dir, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600))
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// enter makes the files' folder the working directory, so that messages have short paths.
func (f files) enter(t *testing.T) {
	t.Helper()
	t.Chdir(f.write(t))
}

func load(t *testing.T, path string, opts corpus.Options) ([]event.Document, corpus.Source) {
	t.Helper()
	docs, source, err := corpus.Load(path, opts)
	if err != nil {
		t.Fatal(err)
	}
	return docs, source
}

// outline shows events as "Type[trigger] Role=text->event; ...".
func outline(doc event.Document) string {
	var events []string
	for _, e := range doc.Events {
		parts := []string{e.Type}
		if e.Trigger != nil {
			parts[0] += "[" + e.Trigger.Text + "]"
		}
		for _, a := range e.Arguments {
			parts = append(parts, strings.TrimSuffix(a.Role+"="+a.Text+"->"+a.Event, "->"))
		}
		events = append(events, strings.Join(parts, " "))
	}
	return strings.Join(events, "; ")
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error: %v\nwant one with: %s", err, part)
		}
	}
}

func noteCounts(source corpus.Source) map[string]int {
	counts := map[string]int{}
	for _, note := range source.Notes {
		counts[note.What] = note.Count
	}
	return counts
}

func TestPublicCorporaHaveTheirPublishedCounts(t *testing.T) {
	for _, want := range []struct {
		path, format         string
		docs, events, groups int
	}{
		{"fewfc/train.json", "fewfc", 7185, 10277, 0},
		{"fewfc/dev.json", "fewfc", 899, 1281, 0},
		{"fewfc/test.json", "fewfc", 898, 1332, 0},
		{"ecr-covid19/train.txt", "ecr", 1811, 8871, 0},
		{"ecr-covid19/valid.txt", "ecr", 226, 1111, 0},
		{"ecr-covid19/test.txt", "ecr", 227, 1129, 0},
		{"genia11/train", "bionlp", 908, 10310, 5},
		{"genia11/devel", "bionlp", 259, 3250, 5},
		{"genia13/train", "bionlp", 222, 2817, 10},
		{"genia13/devel", "bionlp", 249, 3199, 10},
		{"brat-news", "brat", 13, 23, 0},
		{"cec", "cec", 332, 5954, 0},
	} {
		t.Run(want.path, func(t *testing.T) {
			docs, source := load(t, sharedtest.Path(t, "data/"+want.path), corpus.Options{})
			s := corpus.Inspect(docs)
			equal(t, source.Formats, []string{want.format})
			equal(t, []int{s.Documents, s.Events, s.Groups}, []int{want.docs, want.events, want.groups})

			var native strings.Builder
			if err := corpus.Write(&native, docs); err != nil {
				t.Fatal(err)
			}
			files{"native.jsonl": native.String()}.enter(t)
			if again, _ := load(t, "native.jsonl", corpus.Options{}); !reflect.DeepEqual(again, docs) {
				t.Error("changed on the way through the native format")
			}
		})
	}
}

func TestAFolderIsReadInOrderAndWhatItLeavesOutIsCounted(t *testing.T) {
	files{
		"c/b.jsonl":        `{"text": "second", "events": []}`,
		"c/a/Zoë 1.txt":    "first",
		"c/a/Zoë 1.ann":    "",
		"c/unlabelled.txt": "no .ann beside it",
		"c/README.md":      "about",
		"c/roles.json":     `{"Attack": ["Target"]}`,
		"c/.git/x.json":    "not even JSON",
		"c/._b.jsonl":      "\x00\x05",
	}.enter(t)
	docs, source := load(t, "c", corpus.Options{})
	equal(t, docs, []event.Document{
		{ID: "a/Zoë 1", Text: "first", Events: []event.Event{}},
		{ID: "b#1", Text: "second", Events: []event.Event{}},
	})
	equal(t, noteCounts(source), map[string]int{
		"files left out: not of a corpus format":         2,
		"files left out: no annotation file beside them": 1,
	})
}

func TestWhatIsNoCorpusIsRefused(t *testing.T) {
	files{"empty.jsonl": "\n", "prose.txt": "[Wire] Rain.", "dir/x.md": "", "x.jsonl": `{"text": "", "events": []}`}.enter(t)
	for _, c := range []struct{ path, format, want string }{
		{"absent", "", "absent: "},
		{"empty.jsonl", "", "empty.jsonl: holds no annotated documents"},
		{"dir", "", "dir: holds no annotated documents"},
		{"prose.txt", "", "prose.txt: holds no annotations"},
		{"x.jsonl", "conll", `unknown format "conll"; use one of duee, textee, labelstudio, doccano, fewfc, ecr, native, brat, bionlp, cec`},
		{"x.jsonl", "fewfc", `x.jsonl:1: has no "content" field`},
		{"x.jsonl", "brat", "x.jsonl: is not in the brat format"},
	} {
		_, err := corpus.Read(c.path, corpus.Options{Format: c.format})
		wantError(t, err, c.want)
	}
}

func TestFaultsAreListedUpToACapAndTheRestCounted(t *testing.T) {
	files{"x.jsonl": strings.Repeat(`{"text": "a"}`+"\n", 105)}.enter(t)
	_, err := corpus.Read("x.jsonl", corpus.Options{})
	wantError(t, err, "x.jsonl:1: ", "x.jsonl:100: ", "x.jsonl: and 5 more faults")
	equal(t, strings.Count(fmt.Sprint(err), "\n"), 100)
}

func TestScanEndsWhenItsCallbackFails(t *testing.T) {
	files{"x.jsonl": strings.Repeat(`{"text": "a", "events": []}`+"\n", 3)}.enter(t)
	calls, full := 0, errors.New("disk full")
	_, err := corpus.Scan("x.jsonl", corpus.Options{}, func(event.Document) error {
		calls++
		return full
	})
	if calls != 1 || !errors.Is(err, full) {
		t.Errorf("%d calls, error %v", calls, err)
	}
}

func TestGroupsComeFromAFieldOrFromTheID(t *testing.T) {
	files{"x.jsonl": `{"id": "a-1", "text": "", "events": [], "patient": 7, "group": "g"}
{"id": "b", "text": "", "events": []}`}.enter(t)
	for groupBy, want := range map[string]string{"": "g", "patient": "7", "^(.+)-": "a"} {
		docs, _ := load(t, "x.jsonl", corpus.Options{GroupBy: groupBy})
		equal(t, []string{docs[0].Group, docs[1].Group}, []string{want, ""})
	}
	for groupBy, want := range map[string]string{
		"patinet": "gives no document a key", "(z)": "gives no document a key", "(": "missing closing )", "(?i)a": "captures nothing",
	} {
		_, err := corpus.Read("x.jsonl", corpus.Options{GroupBy: groupBy})
		wantError(t, err, want)
	}
}

func texts(t *testing.T, path string) map[string]string {
	t.Helper()
	found := map[string]string{}
	for doc, err := range corpus.Texts(path, corpus.Options{}) {
		if err != nil || doc.Events != nil {
			t.Fatal(doc, err)
		}
		found[doc.ID] = doc.Text
	}
	return found
}

func TestTextsGoByContentAndIgnoreLabels(t *testing.T) {
	files{
		"in/news.txt":   "\uFEFF[Wire] Rain.\r\n\r\nMore rain.\r\n",
		"in/empty.txt":  "",
		"in/brat.txt":   "Hail.",
		"in/brat.ann":   "nonsense",
		"in/ecr.txt":    `{"doc_id": 7, "text": "Snow.", "patient": [[9, 99, "Age"]], "relations": []}`,
		"in/fewfc.json": `{"id": "f", "content": "Fog.", "events": 3}`,
		"in/bare.jsonl": `{"text": "Sun."}`,
	}.enter(t)
	all := map[string]string{}
	for path, want := range map[string]map[string]string{
		"news.txt": {"news": "[Wire] Rain.\r\n\r\nMore rain.\r\n"}, "empty.txt": {"empty": ""}, "brat.ann": {"brat": "Hail."},
		"ecr.txt": {"7": "Snow."}, "fewfc.json": {"f": "Fog."},
	} {
		equal(t, texts(t, "in/"+path), want)
		maps.Copy(all, want)
	}
	equal(t, texts(t, "in/bare.jsonl"), map[string]string{"#1": "Sun."})
	all["bare#1"] = "Sun."
	equal(t, texts(t, "in"), all)
}

func TestTextsOfABratFolderHaveTheIDsOfItsDocuments(t *testing.T) {
	dir := files{"a_x003A_1.txt": "Hail.", "a_x003A_1.ann": ""}.write(t)
	docs, _ := load(t, dir, corpus.Options{})
	equal(t, []any{docs[0].ID, texts(t, dir)}, []any{"a:1", map[string]string{"a:1": "Hail."}})
}

func TestTextsGoOnAfterAFaultyRecord(t *testing.T) {
	files{"x.jsonl": `{"text": "a"}` + "\n" + `{"txt": "b"}` + "\n" + `{"text": "c"}`}.enter(t)
	var got []string
	for doc, err := range corpus.Texts("x.jsonl", corpus.Options{}) {
		if err != nil {
			wantError(t, err, `x.jsonl:2: has no "text" field, only "txt"`)
		}
		got = append(got, doc.Text)
	}
	equal(t, got, []string{"a", "", "c"})
}

func TestTextsYieldFromAPipeBeforeItCloses(t *testing.T) {
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	stdin := os.Stdin
	os.Stdin = r
	t.Cleanup(func() {
		os.Stdin = stdin
		if err := errors.Join(w.Close(), r.Close()); err != nil {
			t.Error(err)
		}
	})
	if _, err := w.WriteString(`{"id": 1, "text": "now"}` + "\n"); err != nil {
		t.Fatal(err)
	}
	var first event.Document
	for first, err = range corpus.Texts(corpus.Stdin, corpus.Options{}) {
		break
	}
	equal(t, err, nil)
	equal(t, first, event.Document{ID: "1", Text: "now"})
}
