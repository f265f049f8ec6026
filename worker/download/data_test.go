package download_test

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/internal/servertest"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/worker/download"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantContent(t *testing.T, path, want string) {
	t.Helper()
	if got, err := os.ReadFile(path); err != nil || string(got) != want {
		t.Errorf("%s holds %.40q, %v; want %.40q", path, got, err, want)
	}
}

func TestLocalPathIsUsedWhereItLies(t *testing.T) {
	dir := t.TempDir()
	if got, err := download.Data(t.Context(), dir, t.TempDir(), nil); got != dir || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := download.Data(t.Context(), dir+"/trian.json", t.TempDir(), nil); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestURLsKeepTheirFileNamesWithoutColliding(t *testing.T) {
	content := func(path string) string { return strings.Repeat(path, 1<<17) }
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, content(r.URL.Path)) }))
	defer server.Close()
	dir, local := t.TempDir(), map[string]string{}
	for path, name := range map[string]string{"/train/a.json": "a.json", "/dev/a.json": "a.json", "/": "data"} {
		var done, total int64
		got, err := download.Data(t.Context(), server.URL+path+"?signature=1", dir, func(_ string, d, t int64) { done, total = d, t })
		must(t, err)
		if filepath.Base(got) != name || done != int64(len(content(path))) || total != done {
			t.Errorf("%s gives %s, after progress %d of %d", path, got, done, total)
		}
		local[path] = got
	}
	for path, file := range local {
		wantContent(t, file, content(path))
	}
}

func TestFailedDownloadLeavesNothingAndShowsNoCredentials(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/cut":
			w.Header().Set("Content-Length", "100")
			fmt.Fprint(w, "half")
		case "/loop":
			http.Redirect(w, r, "/loop?signature=planted", http.StatusFound)
		default:
			http.NotFound(w, r)
		}
	}))
	defer server.Close()
	host := "://user:planted@" + server.Listener.Addr().String()
	for location, want := range map[string]string{
		"http" + host + "/cut":    "/cut: unexpected EOF",
		"http" + host + "/loop":   "/loop: stopped after 10 redirects",
		"http" + host + "/absent": "/absent answered 404",
		"http" + host + "port/a":  "is not a URL",
		"ftp" + host + "/a":       "use a path, https:// or s3://",
	} {
		dir := t.TempDir()
		_, err := download.Data(t.Context(), location+"?signature=planted", dir, nil)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "planted") {
			t.Errorf("%s gives %v, want %q", location, err, want)
		}
		if left, _ := os.ReadDir(dir); len(left) > 0 {
			t.Errorf("%s left %v", location, left)
		}
	}
}

func TestAChecksumPinsOneFile(t *testing.T) {
	const sum = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad" // of "abc"
	dir := t.TempDir()
	must(t, os.WriteFile(dir+"/right", []byte("abc"), 0o600))
	must(t, os.WriteFile(dir+"/wrong", []byte("abd"), 0o600))
	server := httptest.NewServer(http.FileServer(http.Dir(dir)))
	defer server.Close()
	for _, root := range []string{dir, server.URL} {
		path, err := download.Data(t.Context(), download.Pinned(root+"/right", strings.ToUpper(sum)), t.TempDir(), nil)
		must(t, err)
		wantContent(t, path, "abc")
	}
	for location, want := range map[string]string{
		dir + "/wrong#sha256=" + sum: "/wrong: has the sha256 a52d159f", server.URL + "/wrong#sha256=" + sum: "not " + sum,
		dir + "#sha256=" + sum: "pins one file", dir + "/r*#sha256=" + sum: "pins one file", dir + "/right#sha256=ba78": "not 64 hex digits",
	} {
		scratch := t.TempDir()
		_, err := download.Data(t.Context(), location, scratch, nil)
		if left, _ := os.ReadDir(scratch); err == nil || !strings.Contains(err.Error(), want) || len(left) > 0 {
			t.Errorf("%s gives %v and leaves %v, want %q", location, err, left, want)
		}
	}
}

func TestAGlobOnS3ReadsAsItWouldOnDisk(t *testing.T) {
	root := servertest.MinIO(t)
	bucket, err := store.Open(root)
	must(t, err)
	for name, content := range map[string]string{
		"a1.txt": "ran", "a1.ann": "T1\tRun 0 3\tran\nE1\tRun:T1", "a2/x.json": `{"text": "", "events": []}`, "b.json": "broken",
	} {
		must(t, bucket.Create(t.Context(), name, []byte(content)))
	}
	for pattern, want := range map[string]string{"/*.ann": "a1", "/a?": "a2/x#1", "/**/x.json": "a2/x#1"} {
		fetched := map[string]bool{}
		glob, err := download.Data(t.Context(), root+pattern, t.TempDir(), func(file string, _, _ int64) { fetched[file] = true })
		must(t, err)
		docs, err := corpus.Read(glob, corpus.Options{})
		if err != nil || len(docs) != 1 || docs[0].ID != want || fetched["b.json"] {
			t.Errorf("%s gives %v, %v, after fetching %v", pattern, docs, err, fetched)
		}
	}
	if _, err := download.Data(t.Context(), root+"/*.xml", t.TempDir(), nil); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("no match gives %v", err)
	}
}

func TestS3GivesAnObjectOrAllBelowAPrefix(t *testing.T) {
	root := servertest.MinIO(t)
	bucket, err := store.Open(root)
	must(t, err)
	for _, name := range []string{"train.json", "brat/a.txt", "brat/more/b.ann", "brat2/c.txt"} {
		must(t, bucket.Create(t.Context(), name, []byte(name)))
	}
	file, err := download.Data(t.Context(), root+"/train.json", t.TempDir(), nil)
	must(t, err)
	wantContent(t, file, "train.json")
	for _, prefix := range []string{"/brat", "/brat/"} {
		dir, err := download.Data(t.Context(), root+prefix, t.TempDir(), nil)
		must(t, err)
		wantContent(t, filepath.Join(dir, "a.txt"), "brat/a.txt")
		wantContent(t, filepath.Join(dir, "more", "b.ann"), "brat/more/b.ann")
		if entries, _ := os.ReadDir(dir); len(entries) != 2 {
			t.Errorf("%s holds %v", dir, entries)
		}
	}
	if _, err := download.Data(t.Context(), root+"/bra", t.TempDir(), nil); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("half a name gives %v", err)
	}
}
