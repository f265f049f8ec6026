package worker

import (
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/report"
)

// visits gives documents of two sentences, with an event of the given type in the first.
func visits(from, to int, eventType string) []event.Document {
	var docs []event.Document
	for i := from; i < to; i++ {
		doc := event.Document{ID: fmt.Sprintf("p%d-%d", i/2, i), Text: fmt.Sprintf("Ann went to gate %d. It rained at %d.", i, i)}
		if eventType != "" {
			doc.Events = []event.Event{{Type: eventType, Trigger: &event.Mention{Start: 4, End: 8, Text: "went"}}}
		}
		docs = append(docs, doc)
	}
	return docs
}

// prepare writes the corpora into p.Dir, or a new folder, and runs the step.
func prepare(t *testing.T, r Results, p plan.Preparation, files map[string][]event.Document) (plan.Prepared, error) {
	t.Helper()
	if p.Dir == "" {
		p.Dir = t.TempDir()
	}
	for name, docs := range files {
		must(t, WriteDocuments(filepath.Join(p.Dir, name), docs))
	}
	step := plan.Step{Name: "prepare", Key: "prepare/" + filepath.Base(p.Dir), Prepare: &p}
	if err := (Worker{Results: r}).Do(t.Context(), step); err != nil {
		return plan.Prepared{}, err
	}
	return Read[plan.Prepared](t.Context(), r, step.Key, plan.PreparedFile)
}

func TestMissingSplitsAreCutByGroupBeforeSentences(t *testing.T) {
	r := newResults(t)
	data := v1alpha1.Data{Train: "all.jsonl", Unit: v1alpha1.UnitSentence, GroupBy: "^(.+)-"}
	got, err := prepare(t, r, plan.Preparation{Data: data}, map[string][]event.Document{"all.jsonl": visits(0, 100, "Visit")})
	must(t, err)
	var sizes []int
	splitOf := map[string]string{}
	for _, key := range []string{got.Corpus.Train, got.Corpus.Dev, got.Corpus.Test} {
		docs, err := readLines[event.Document](t.Context(), r, key, documentsFile)
		must(t, err)
		sizes = append(sizes, len(docs))
		for _, doc := range docs {
			patient, _, _ := strings.Cut(doc.ID, "-")
			if other, seen := splitOf[patient]; seen && other != key {
				t.Errorf("%s stands in two splits", patient)
			}
			splitOf[patient] = key
		}
	}
	if !slices.Equal(sizes, []int{160, 20, 20}) {
		t.Errorf("train, dev and test have %v sentences", sizes)
	}
	if !got.Corpus.Schema.BySentence {
		t.Error("models are not told to read one sentence at a time")
	}
}

func TestKeysFollowTheContentAndNotItsLocation(t *testing.T) {
	r, dir := newResults(t), t.TempDir()
	files := map[string][]event.Document{"a.jsonl": visits(0, 20, "Visit")}
	first, err := prepare(t, r, plan.Preparation{Data: v1alpha1.Data{Train: "a.jsonl"}, Dir: dir}, files)
	must(t, err)

	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer server.Close()
	served, err := prepare(t, r, plan.Preparation{Data: v1alpha1.Data{Train: server.URL + "/a.jsonl"}}, nil)
	if err != nil || !reflect.DeepEqual(served, first) {
		t.Errorf("over HTTP: got %+v, %v; want %+v", served, err, first)
	}

	files["a.jsonl"] = visits(0, 20, "Trip")
	changed, err := prepare(t, r, plan.Preparation{Data: v1alpha1.Data{Train: "a.jsonl"}}, files)
	if err != nil || changed.Corpus.Train == first.Corpus.Train {
		t.Errorf("other labels gave the key %s, %v", changed.Corpus.Train, err)
	}
}

func TestTheSchemaComesFromTrainAndTheRestIsWarnedOf(t *testing.T) {
	r := newResults(t)
	got, err := prepare(t, r, plan.Preparation{
		Data:   v1alpha1.Data{Train: "train.jsonl", Dev: "dev.jsonl", Test: "test.jsonl"},
		Schema: v1alpha1.Schema{Types: map[string]v1alpha1.EventType{"Visit": {Words: new("goes somewhere")}}},
	}, map[string][]event.Document{
		"train.jsonl": visits(0, 10, "Visit"), "dev.jsonl": visits(8, 13, "Visit"), "test.jsonl": visits(20, 25, "Flight"),
	})
	must(t, err)
	if types := got.Corpus.Schema.Types; len(types) != 1 || types[0].Words != "goes somewhere" {
		t.Errorf("got the types %+v", types)
	}
	found, err := Read[report.Findings](t.Context(), r, got.Findings, findingsFile)
	must(t, err)
	want := []string{
		"2 of 5 dev texts also stand in train, which flatters the scores",
		"test has types or roles that train lacks, which count as missed: Flight (5)",
	}
	if !slices.Equal(found.Warnings, want) {
		t.Errorf("got %q, want %q", found.Warnings, want)
	}
}

func TestDataThatCannotBeLearnedFromIsBadInput(t *testing.T) {
	files := map[string][]event.Document{"good.jsonl": visits(0, 20, "Visit"), "one.jsonl": visits(0, 1, "Visit"), "bare.jsonl": visits(0, 20, "")}
	good := v1alpha1.Data{Train: "good.jsonl"}
	for want, p := range map[string]plan.Preparation{
		"too few documents (1)":                 {Data: v1alpha1.Data{Train: "one.jsonl"}},
		"the training data has no events":       {Data: v1alpha1.Data{Train: "bare.jsonl"}},
		"the 20 dev documents have no events":   {Data: v1alpha1.Data{Train: "good.jsonl", Dev: "bare.jsonl"}},
		"data.test: ":                           {Data: v1alpha1.Data{Train: "good.jsonl", Test: "absent.jsonl"}},
		`"xlsx"`:                                {Data: v1alpha1.Data{Train: "good.jsonl", Format: "xlsx"}},
		"has the sha256":                        {Data: v1alpha1.Data{Train: "good.jsonl", SHA256: v1alpha1.Checksums{Train: strings.Repeat("0", 64)}}},
		"metric AC is always 0":                 {Data: good, Metrics: []string{"TC", "AC"}},
		`no type "visit"; did you mean "Visit"`: {Data: good, Schema: v1alpha1.Schema{Drop: v1alpha1.Drop{Types: []string{"visit"}}}},
		"the schema drops every event":          {Data: good, Schema: v1alpha1.Schema{Drop: v1alpha1.Drop{Types: []string{"Visit"}}}},
		"there is no such folder":               {Data: good, Encoders: []string{"./absent"}},
	} {
		if _, err := prepare(t, newResults(t), p, files); err == nil || !strings.Contains(err.Error(), want) || ExitCode(err) != plan.ExitBadInput {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestTheSchemaChangesEverySplitAndInspectingAgreesWithTheStep(t *testing.T) {
	r := newResults(t)
	p := plan.Preparation{
		Data: v1alpha1.Data{Train: "train.jsonl", Test: "test.jsonl"}, Dir: t.TempDir(),
		Schema: v1alpha1.Schema{
			Drop:   v1alpha1.Drop{Types: []string{"Other"}},
			Rename: v1alpha1.Rename{Types: map[string]string{"Trip": "Visit"}},
		},
		Encoders: []string{"bert"}, Views: []plan.View{{Encoder: "bert", WindowTokens: 32}, {Encoder: "scratch", WindowTokens: 16}},
	}
	must(t, os.CopyFS(filepath.Join(p.Dir, "bert"), os.DirFS("../trainer/encoder/testdata/bert")))
	got, err := prepare(t, r, p, map[string][]event.Document{
		"train.jsonl": append(visits(0, 10, "Visit"), visits(10, 20, "Trip")...),
		"test.jsonl":  append(visits(20, 23, "Trip"), visits(23, 25, "Other")...),
	})
	must(t, err)
	docs, err := readLines[event.Document](t.Context(), r, got.Corpus.Test, documentsFile)
	must(t, err)
	if names := event.InferSchema(docs).Union(got.Corpus.Schema).TypeNames(); !slices.Equal(names, []string{"Visit"}) {
		t.Errorf("got the types %v", names)
	}

	found, err := Read[report.Findings](t.Context(), r, got.Findings, findingsFile)
	must(t, err)
	want := []event.Change{{What: "events of type Trip renamed Visit", Count: 3}, {What: "events of type Other dropped", Count: 2, Dropped: true}}
	if test := found.Splits[testAt]; !slices.Equal(test.Changes, want) || len(test.Ceilings) != 2 || test.Ceilings[0].Scores.TC.Right != 3 {
		t.Errorf("got %+v", test)
	}
	inspected, err := Source{Preparation: &p, Scratch: t.TempDir()}.Inspect(t.Context())
	if err != nil || !reflect.DeepEqual(inspected, found) {
		t.Errorf("inspecting gave %+v, %v; want %+v", inspected, err, found)
	}
}

func TestReaderOptionsApplyAndTheFindingsQuoteNoText(t *testing.T) {
	// Windows-1252 in one line, as an array, with a span in the last record that disagrees with its text.
	var records []string
	for i := range 21 {
		records = append(records, fmt.Sprintf(`{"body": "Zo%s went %d.", "events": [{"type": "Visit", "trigger": {"start": 4, "end": %d, "text": "went"}}]}`, "\xeb", i, 8+i/20))
	}
	r, dir, content := newResults(t), t.TempDir(), []byte("["+strings.Join(records, ",")+"]")
	must(t, os.WriteFile(filepath.Join(dir, "all.json"), content, 0o600))
	got, err := prepare(t, r, plan.Preparation{Dir: dir, Data: v1alpha1.Data{
		Train: "all.json", TextField: "body", Encoding: "windows-1252", SkipFaulty: true,
		SHA256: v1alpha1.Checksums{Train: fmt.Sprintf("%x", sha256.Sum256(content))},
	}}, nil)
	must(t, err)
	found, err := Read[report.Findings](t.Context(), r, got.Findings, findingsFile)
	must(t, err)
	want := []corpus.Note{{What: "faulty documents left out", Count: 1, First: "all.json:1: record 21"}}
	if notes := found.Splits[trainAt].Source.Notes; !slices.Equal(notes, want) || strings.Contains(fmt.Sprint(found), "went") {
		t.Errorf("got %+v", found)
	}
}
