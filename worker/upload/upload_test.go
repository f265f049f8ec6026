package upload_test

import (
	"archive/zip"
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/internal/servertest"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/worker/download"
	"eventsmith.dev/eventsmith/worker/hub"
	"eventsmith.dev/eventsmith/worker/upload"
)

const encoderFixtures = "../../trainer/encoder/testdata"

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// counting counts the files that are sent, and calls before ahead of each.
type counting struct {
	store.Store
	sent   atomic.Int32
	before func()
}

func (c *counting) Put(ctx context.Context, name, file string) error {
	if c.sent.Add(1); c.before != nil {
		c.before()
	}
	return c.Store.Put(ctx, name, file)
}

type bench struct {
	store *counting
	dir   string
}

func (b bench) write(t *testing.T, name, text string) {
	t.Helper()
	path := filepath.Join(b.dir, name)
	check(t, os.MkdirAll(filepath.Dir(path), 0o777))
	check(t, os.WriteFile(path, []byte(text), 0o666))
}

type outcome struct {
	v1alpha1.Spec
	sent      int32
	elsewhere bool
}

func (b bench) try(t *testing.T, fields string) (outcome, error) {
	t.Helper()
	e, err := v1alpha1.Parse("spec", []byte("{apiVersion: eventsmith.dev/v1alpha1, kind: Experiment, metadata: {name: x}, spec: {"+fields+"}}"))
	check(t, err)
	elsewhere, err := upload.Uploader{Store: b.store, Dir: b.dir, Show: func(bus.Event) {}}.Inputs(t.Context(), e)
	return outcome{e.Spec, b.store.sent.Swap(0), elsewhere}, err
}

func (b bench) submit(t *testing.T, fields string) outcome {
	t.Helper()
	o, err := b.try(t, fields)
	check(t, err)
	return o
}

func data(location string) string {
	return fmt.Sprintf("encoder: scratch, data: {train: %q}", location)
}

func document(text string) string { return fmt.Sprintf(`{"text": %q, "events": []}`+"\n", text) }

func TestUploads(t *testing.T) {
	s, err := store.Open(servertest.MinIO(t) + "/a/prefix")
	check(t, err)
	t.Setenv("EVENTSMITH_CACHE", t.TempDir())
	for name, test := range map[string]func(*testing.T, bench){
		"a pod reads the same documents as a local run":  sameDocuments,
		"only changed data is sent and changes the spec": onlyChanges,
		"encoders come from folders and the hub":         encoders,
		"a study's predictions and encoders go along":    study,
		"what lies elsewhere is left":                    leftAlone,
		"bad input is refused before anything is sent":   refusals,
		"a file that changes on its way leaves no copy":  changing,
	} {
		t.Run(name, func(t *testing.T) { test(t, bench{&counting{Store: s}, t.TempDir()}) })
	}
}

func sameDocuments(t *testing.T, b bench) {
	for _, name := range []string{"one.jsonl", "我的 data[1]/a+b%20#?.jsonl", "我的 data[1]/deep/b.jsonl", "我的 data[1]/.private/c.jsonl", "parts/1.jsonl", "parts/2.jsonl", "parts/x.jsonl"} {
		b.write(t, name, document(name))
	}
	for _, name := range []string{"brat/a", "brat/b"} {
		b.write(t, name+".txt", "Anna flew. "+name)
		b.write(t, name+".ann", "T1\tTravel 5 9\tflew\nE1\tTravel:T1\n")
	}
	check(t, os.Symlink("parts", filepath.Join(b.dir, "link")))
	b.write(t, "packed.zip", zipped(t, os.DirFS(filepath.Join(b.dir, "brat"))))
	read := func(location string) []event.Document {
		path, err := download.Data(t.Context(), location, t.TempDir(), nil)
		check(t, err)
		docs, _, err := corpus.Load(path, corpus.Options{})
		check(t, err)
		return docs
	}
	for location, files := range map[string]int32{
		"one.jsonl": 1, "我的 data[1]": 2, "我的 data[1]/**/*.jsonl": 2, "我的 data[1]/a+b%20#?.jsonl": 1, "parts/[0-9].jsonl": 2, "{parts,nothing}": 3,
		"link/": 3, "brat": 4, "brat/*.ann": 4, "brat/a.txt": 2, "packed.zip": 1,
	} {
		o := b.submit(t, data(location))
		if here, there := read(filepath.Join(b.dir, location)), read(o.Data.Train); len(here) == 0 || !reflect.DeepEqual(here, there) {
			t.Errorf("%s gives %v, and %s %v", location, here, o.Data.Train, there)
		}
		if o.sent > files || o.elsewhere {
			t.Errorf("%s: sent %d files, want at most %d; elsewhere %v", location, o.sent, files, o.elsewhere)
		}
	}
}

func onlyChanges(t *testing.T, b bench) {
	const fields = "encoder: scratch, data: {train: train.jsonl, dev: dev.jsonl}"
	b.write(t, "train.jsonl", document("train"))
	b.write(t, "dev.jsonl", document("old"))
	first, second := b.submit(t, fields), b.submit(t, fields)
	if first.sent != 2 || second.sent != 0 || first.Data != second.Data {
		t.Errorf("first %+v, then %+v", first, second)
	}
	b.write(t, "dev.jsonl", document("new"))
	if third := b.submit(t, fields); third.sent != 1 || third.Data.Train != first.Data.Train || third.Data.Dev == first.Data.Dev {
		t.Errorf("first %+v, and after a change %+v", first, third)
	}
}

func encoders(t *testing.T, b bench) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Repo-Commit", strings.Repeat("a", 40))
		http.ServeFile(w, r, filepath.Join(encoderFixtures, "ernie", filepath.Base(r.URL.Path)))
	}))
	defer server.Close()
	t.Setenv("HF_ENDPOINT", server.URL)
	check(t, os.CopyFS(filepath.Join(b.dir, "bert"), os.DirFS(filepath.Join(encoderFixtures, "bert"))))
	o := b.submit(t, "data: {train: 'synthetic://train'}, encoder: bert, models: [{kind: odee}, {kind: ernie-dpcnn, encoder: org/ernie@main}]")
	if o.sent != 6 || o.elsewhere {
		t.Errorf("got %+v, want three files of each", o)
	}
	for name, location := range map[string]string{"bert": o.Encoder, "org/ernie": o.Models[1].Encoder} {
		here, err := hub.Fetch(t.Context(), b.dir, name, nil)
		check(t, err)
		there, err := hub.Fetch(t.Context(), "", location, nil)
		if check(t, err); !strings.HasPrefix(location, "s3://") || here.Digest != there.Digest {
			t.Errorf("%s is not %s", location, name)
		}
	}
}

func study(t *testing.T, b bench) {
	check(t, os.CopyFS(filepath.Join(b.dir, "ernie"), os.DirFS(filepath.Join(encoderFixtures, "ernie"))))
	b.write(t, "dev.jsonl", document("predicted on dev"))
	b.write(t, "test.jsonl", document("predicted on test"))
	o := b.submit(t, "data: {train: 'synthetic://train'}, models: [{kind: odee, grid: {encoder: [scratch, ernie]}}], "+
		"external: [{name: other, dev: dev.jsonl, test: test.jsonl}]")
	if got := o.Models[0].Grid.Encoder; got[0] != "scratch" || !strings.HasPrefix(got[1], "s3://") || o.elsewhere {
		t.Errorf("got %+v", o)
	}
	for _, l := range o.External[0].Locations() {
		path, err := download.Data(t.Context(), l.Path, t.TempDir(), nil)
		check(t, err)
		if text, _ := os.ReadFile(path); string(text) != document("predicted on "+l.Split) {
			t.Errorf("%s holds %s", l.Path, text)
		}
	}
}

func leftAlone(t *testing.T, b bench) {
	for fields, want := range map[string]bool{
		data("https://example.com/train.jsonl"): true,
		data("synthetic://train"):               false,
		"encoder: scratch, data: {train: 's3://bucket/t', sha256: {train: " + strings.Repeat("a", 64) + "}}": false,
		"encoder: models/bert, data: {train: 'corpus/*.json'}, pod: {volume: {claimName: data}}":             true,
	} {
		if o := b.submit(t, fields); o.sent > 0 || o.elsewhere != want || !strings.Contains(fields, o.Data.Train) {
			t.Errorf("%s: %+v", fields, o)
		}
	}
}

func refusals(t *testing.T, b bench) {
	b.write(t, "t.jsonl", document("refused"))
	for fields, want := range map[string]string{
		"data: {train: t.jsonl, dev: typo.jsonl}, encoder: scratch":                                  "data.dev: ",
		"data: {train: t.jsonl, test: '*.csv'}, encoder: scratch":                                    "data.test: ",
		"data: {train: t.jsonl}, encoder: ./typo":                                                    "no such folder",
		"data: {train: t.jsonl, sha256: {train: " + strings.Repeat("a", 64) + "}}, encoder: scratch": "has the sha256",
	} {
		if o, err := b.try(t, fields); err == nil || !strings.Contains(err.Error(), want) || o.sent > 0 {
			t.Errorf("%s: sent %d, and got %v", fields, o.sent, err)
		}
	}
}

func changing(t *testing.T, b bench) {
	b.write(t, "t.jsonl", document("before"))
	b.store.before = func() { b.write(t, "t.jsonl", document("long after")) }
	if _, err := b.try(t, data("t.jsonl")); err == nil || !strings.Contains(err.Error(), "changed while") {
		t.Errorf("got %v", err)
	}
	b.store.before = nil
	b.write(t, "t.jsonl", document("before"))
	if o := b.submit(t, data("t.jsonl")); o.sent != 1 {
		t.Error("a copy was trusted")
	}
}

func zipped(t *testing.T, files fs.FS) string {
	t.Helper()
	var text strings.Builder
	archive := zip.NewWriter(&text)
	check(t, archive.AddFS(files))
	check(t, archive.Close())
	return text.String()
}
