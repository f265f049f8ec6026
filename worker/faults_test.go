package worker

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/redact"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/internal/servertest"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
)

func TestAPassingDownloadFaultIsNotBadInputButARefusalIs(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Path {
		case "/busy":
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(http.StatusServiceUnavailable)
		case "/broken":
			w.Header().Set("Content-Length", "1000")
			fmt.Fprintln(w, `{"id": "a", "text": "a whole line, and yet not the whole file", "events": []}`)
		default:
			w.WriteHeader(http.StatusForbidden)
		}
	}))
	defer server.Close()
	r := newResults(t)
	for path, want := range map[string]int{"/busy": plan.ExitUnavailable, "/broken": plan.ExitUnavailable, "/private": plan.ExitBadInput} {
		_, err := prepare(t, r, plan.Preparation{Data: v1alpha1.Data{Train: server.URL + path + "?signature=planted"}}, nil)
		if ExitCode(err) != want || !strings.Contains(fmt.Sprint(err), path) || strings.Contains(fmt.Sprint(err), "planted") {
			t.Errorf("%s exits with %d: %v", path, ExitCode(err), err)
		}
	}
	if left, err := r.Store.List(t.Context(), ""); len(left) > 0 {
		t.Errorf("the store holds %v, %v", left, err)
	}
}

func TestChangedDataBehindAURLOrAnS3NameGetsANewKey(t *testing.T) {
	location := servertest.MinIO(t)
	bucket, err := store.Open(location)
	must(t, err)
	var content strings.Builder
	// Nothing in the answer's header tells the versions apart.
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Cache-Control", "max-age=31536000, immutable")
		fmt.Fprint(w, content.String())
	}))
	defer server.Close()
	r := newResults(t)
	for _, path := range []string{server.URL + "/all.jsonl", location + "/all.jsonl"} {
		var keys []string
		for _, eventType := range []string{"Visit", "Leave", "Visit"} {
			content.Reset()
			must(t, corpus.Write(&content, visits(0, 20, eventType)))
			must(t, bucket.Write(t.Context(), "all.jsonl", []byte(content.String())))
			got, err := prepare(t, r, plan.Preparation{Data: v1alpha1.Data{Train: path}}, nil)
			must(t, err)
			keys = append(keys, got.Corpus.Train)
		}
		if keys[0] == keys[1] || keys[0] != keys[2] {
			t.Errorf("%s gives the keys %v", path, keys)
		}
	}
}

func TestNoWordOfAFaultyCorpusReachesAStatus(t *testing.T) {
	const text = "Theplanted said \"planted\" to\nplanted"
	native := func(events string) string {
		return fmt.Sprintf(`{"id": "planted", "text": %q, "events": %s}`, text, events)
	}
	for i, files := range []map[string]string{
		{"a.jsonl": native(`[{"type": "Say", "trigger": {"start": 0, "end": 30, "text": "a \"planted\" word"}}]`)},
		{"a.jsonl": native(`[{"type": "Say", "trigger": "planted"}]`)},
		{"a.jsonl": native(`[planted]`)},
		{"a.jsonl": native(`[]`)[:45]},
		{"a.jsonl": text},
		{"a.jsonl": `{"planted words": 1}`},
		{"a.txt": text, "a.ann": "T1\tSay 0 3\tplanted\nE1\tSay:T1"},
		{"a.txt": text, "a.ann": "Theplanted said\nEplanted\nAplanted\nTheplanted again\nplanted"},
		{"a.txt": text, "a.ann": "E1\tSay:planted\nA1\tNegation planted"},
		{"a.xml": "<Body><Content>A &planted B</Content></Body>"},
		{"a.xml": "<Body><Content>A <planted> B</Content></Body>"},
	} {
		dir := t.TempDir()
		for name, content := range files {
			must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
		}
		_, err := prepare(t, newResults(t), plan.Preparation{Data: v1alpha1.Data{Train: "."}, Dir: dir}, nil)
		if status := redact.Status(fmt.Sprint(err)); err == nil || strings.Contains(strings.ToLower(status), "planted") || !strings.Contains(status, "a.") {
			t.Errorf("corpus %d gives %s", i, status)
		}
	}
}

func TestLocationsThatNeedNoUploadAndThoseThatAPodCannotRead(t *testing.T) {
	r := newResults(t)
	for location, want := range map[string]string{
		"data/train.jsonl": "a pod has no folder", "synthetic://all": "write synthetic://train",
		"synthetic://train?docs=9": "documents=N", "synthetic://dev?documents=999": "has only 200",
	} {
		err := Worker{Results: r}.Do(t.Context(), plan.Step{Key: "prepare/k", Prepare: &plan.Preparation{Data: v1alpha1.Data{Train: location}}})
		if ExitCode(err) != plan.ExitBadInput || !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s gives %v", location, err)
		}
	}
	got, err := prepare(t, r, plan.Preparation{Data: v1alpha1.Data{
		Train: "synthetic://train?documents=9", Dev: "synthetic://train?documents=9&seed=2", Test: "synthetic://test",
	}}, nil)
	must(t, err)
	if docs, err := readLines[event.Document](t.Context(), r, got.Corpus.Dev, documentsFile); len(docs) != 9 || got.Corpus.Dev == got.Corpus.Train {
		t.Errorf("another seed gives %d documents, %v, under %s", len(docs), err, got.Corpus.Dev)
	}
}

func TestFaultsOfTheSurroundingsAreNotBadInput(t *testing.T) {
	for err, want := range map[error]int{
		unavailable(store.ErrUnavailable):               plan.ExitUnavailable,
		unavailable(store.ErrFull):                      plan.ExitBlocked,
		unavailable(fs.ErrPermission):                   plan.ExitBlocked,
		&fs.PathError{Op: "write", Err: syscall.ENOSPC}: plan.ExitBlocked,
		&fs.PathError{Op: "read", Err: syscall.EIO}:     plan.ExitUnavailable,
		&fs.PathError{Op: "open", Err: syscall.ENOENT}:  plan.ExitBadInput,
	} {
		if got := ExitCode(reworded{err, "in other words"}); got != want {
			t.Errorf("%v exits with %d, want %d", err, got, want)
		}
	}
}

func TestAFaultOfTheGPUIsTriedAgainButNotWithoutEnd(t *testing.T) {
	for said, want := range map[string]bool{
		"CUDA error: uncorrectable ECC error encountered":                 true,
		"CUDA error: CUDA-capable device(s) is/are busy or unavailable":   true,
		"cuDNN error: CUDNN_STATUS_EXECUTION_FAILED":                      true,
		"CUDA out of memory. Tried to allocate 2.00 GiB":                  false,
		"mat1 and mat2 shapes cannot be multiplied (32x768 and 512x3072)": false,
	} {
		exit := ExitCode(errors.New("step 7: libtorch: " + said))
		if plan.Retry([]int{exit}) != want || plan.Retry([]int{exit, exit, exit}) {
			t.Errorf("%s exits with %d", said, exit)
		}
	}
}
