package hub_test

import (
	"fmt"
	"maps"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/internal/servertest"
	"eventsmith.dev/eventsmith/worker/hub"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// fetch checks that a name gives exactly these files.
func fetch(t *testing.T, name string, want files) hub.Encoder {
	t.Helper()
	encoder, err := hub.Fetch(t.Context(), "", name, nil)
	must(t, err)
	got := files{}
	for _, file := range encoder.Files {
		content, err := os.ReadFile(filepath.Join(encoder.Dir, file))
		must(t, err)
		got[file] = string(content)
	}
	if !maps.Equal(got, want) {
		t.Fatalf("%s gives %v, want %v", name, got, want)
	}
	return encoder
}

func wantError(t *testing.T, name, want string) {
	t.Helper()
	_, err := hub.Fetch(t.Context(), "", name, nil)
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "planted") {
		t.Errorf("%s gives error %v, want one with %q and no secret", name, err, want)
	}
}

func (f files) write(t *testing.T) string {
	dir := t.TempDir()
	for name, content := range f {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
	}
	return dir
}

func TestConcurrentFetchesShareOneDownload(t *testing.T) {
	h := newHub(t, bert("weights"))
	var group sync.WaitGroup
	arrived := map[string]int64{}
	for range 4 {
		group.Go(func() {
			if _, err := hub.Fetch(t.Context(), "", "org/bert", func(file string, done, _ int64) { arrived[file] = done }); err != nil {
				t.Error(err)
			}
		})
	}
	group.Wait()
	fetch(t, "org/bert", bert("weights"))
	fetch(t, "bert", bert("weights"))
	if h.downloads != 2 || arrived["model.safetensors"] != 7 { // once for each of its names
		t.Errorf("%d downloads, with progress %v", h.downloads, arrived)
	}
}

func TestDigestFollowsContentNotSource(t *testing.T) {
	h := newHub(t, bert("one"))
	first := fetch(t, "org/bert", bert("one"))
	cluttered := bert("one")
	cluttered["README.md"], cluttered["pytorch_model.bin"] = "notes", "unused"
	if local := fetch(t, cluttered.write(t), bert("one")); local.Digest != first.Digest {
		t.Error("a folder with the same files has another digest")
	}
	h.push("main", bert("two"))
	if moved := fetch(t, "org/bert", bert("two")); moved.Digest == first.Digest {
		t.Error("new weights have the old digest")
	}
}

func TestARelativeFolderStartsFromTheGivenOneAndNotTheCurrent(t *testing.T) {
	newHub(t, bert("one"))
	own := bert("own").write(t)
	parent, name := filepath.Split(own)
	if encoder, err := hub.Fetch(t.Context(), parent, name, nil); err != nil || encoder.Dir != own {
		t.Errorf("got %+v, %v", encoder, err)
	}
	t.Chdir(parent)
	if encoder, err := hub.Fetch(t.Context(), t.TempDir(), name, nil); err == nil {
		t.Errorf("got %+v from the current folder", encoder)
	}
}

func TestOlderLayoutNeedsNoSafetensorsOrTokenizerConfig(t *testing.T) {
	old := files{"config.json": "{}", "vocab.txt": "[UNK]\n", "pytorch_model.bin": "pickle"}
	newHub(t, old)
	fetch(t, "org/bert", old)
}

func TestRevisionsAreFollowedAndACachedCommitNeedsNoHub(t *testing.T) {
	h := newHub(t, bert("main"))
	commit := h.push("refs/pr/1", bert("proposed"))
	fetch(t, "org/bert@refs/pr/1", bert("proposed"))
	before := h.requests
	fetch(t, "org/bert@"+commit, bert("proposed"))
	if h.requests != before {
		t.Error("the hub was asked about a cached commit")
	}
}

func TestAPushDuringTheDownloadDoesNotMixVersions(t *testing.T) {
	h := newHub(t, bert("old"))
	h.before = func(http.ResponseWriter, *http.Request) bool {
		if h.requests == 2 {
			h.push("main", bert("new"))
		}
		return false
	}
	fetch(t, "org/bert", bert("old"))
}

func TestTokenOpensAPrivateModelAndStaysWithTheHub(t *testing.T) {
	newHub(t, bert("private")).token = "right"
	wantError(t, "org/bert", "set HF_TOKEN")
	t.Setenv("HF_TOKEN", "planted")
	wantError(t, "org/bert", "HF_TOKEN is not accepted")
	t.Setenv("HF_TOKEN", "right\n")
	fetch(t, "org/bert", bert("private"))
}

func TestTheCacheStandsInForTheHubOnlyWhenAskedTo(t *testing.T) {
	h := newHub(t, bert("old"))
	fetch(t, "org/bert", bert("old"))
	h.push("main", bert("new"))
	answer := func(status int, code string) {
		h.before = func(w http.ResponseWriter, _ *http.Request) bool {
			w.Header().Set("Retry-After", "0")
			refuse(w, status, code)
			return true
		}
	}
	answer(http.StatusForbidden, "GatedRepo")
	wantError(t, "org/bert", "accept the model's terms")
	answer(http.StatusTooManyRequests, "")
	wantError(t, "org/bert", "set HF_HUB_OFFLINE=1")
	wantError(t, "org/bert@v2", "not in the cache either")

	h.before = nil
	before := h.requests
	t.Setenv("HF_HUB_OFFLINE", "true")
	fetch(t, "org/bert", bert("old"))
	wantError(t, "org/bert@v2", "HF_HUB_OFFLINE is set")
	if h.requests != before {
		t.Error("the hub was asked")
	}
	t.Setenv("HF_HUB_OFFLINE", "0")
	fetch(t, "org/bert", bert("new"))
	h.Close()
	wantError(t, "org/bert", "set HF_HUB_OFFLINE=1")
}

func TestAPassingServerErrorIsRetried(t *testing.T) {
	h := newHub(t, bert("weights"))
	h.before = func(w http.ResponseWriter, _ *http.Request) bool {
		if h.requests == 1 {
			w.WriteHeader(http.StatusBadGateway)
		}
		return h.requests == 1
	}
	fetch(t, "org/bert", bert("weights"))
}

func TestBrokenDownloadsAreNotCached(t *testing.T) {
	h := newHub(t, bert("weights"))
	h.serveWeights = func(w http.ResponseWriter, _ string) { fmt.Fprint(w, "altered") }
	wantError(t, "org/bert", "model.safetensors arrived with checksum")
	h.serveWeights = func(w http.ResponseWriter, content string) {
		w.Header().Set("Content-Length", "100")
		fmt.Fprint(w, content)
	}
	wantError(t, "org/bert", "model.safetensors: unexpected EOF")
	h.serveWeights = nil
	h.before = func(w http.ResponseWriter, r *http.Request) bool {
		altered := r.Method == http.MethodGet && r.PathValue("name") == "vocab.txt"
		if altered {
			fmt.Fprint(w, "<html>")
		}
		return altered
	}
	wantError(t, "org/bert", "vocab.txt arrived with checksum")
	h.before = nil
	fetch(t, "org/bert", bert("weights"))
}

func TestDamagedCacheIsDownloadedAgainButATouchedOneIsNot(t *testing.T) {
	h := newHub(t, bert("weights"))
	weights := filepath.Join(fetch(t, "org/bert", bert("weights")).Dir, "model.safetensors")
	for i, content := range []string{"weights", "WEIGHTS"} {
		must(t, os.WriteFile(weights, []byte(content), 0o666))
		must(t, os.Chtimes(weights, time.Time{}, time.Unix(1e9, 0)))
		fetch(t, "org/bert", bert("weights"))
		if h.downloads != i+1 {
			t.Errorf("%d downloads after writing %q", h.downloads, content)
		}
	}
}

func TestErrorsSayWhatToDo(t *testing.T) {
	h := newHub(t, bert("weights"))
	h.push("roberta", files{"config.json": "{}", "vocab.json": "{}", "model.safetensors": "weights"})
	h.push("empty", files{})
	unweighted := files{"config.json": "{}", "vocab.txt": ""}.write(t)
	for name, want := range map[string]string{
		"models/bret":                            "no such folder here and no such public model",
		"./models/bret":                          "no such folder",
		filepath.Join(unweighted, "absent"):      "no such folder",
		filepath.Join(unweighted, "config.json"): "this is a file",
		unweighted:                               "neither model.safetensors nor pytorch_model.bin",
		"org/bert@v9":                            `no revision "v9"`,
		"org/bert@roberta":                       "not a WordPiece model",
		"org/bert@empty":                         "no config.json",
		h.URL + "/org/bert?token=planted":        "give a hub id",
	} {
		wantError(t, name, want)
	}
	if h.downloads > 0 {
		t.Error("weights were downloaded for a model that cannot be used")
	}
}

func TestEncoderOnS3IsCachedUntilItChanges(t *testing.T) {
	location := servertest.MinIO(t) + "/encoders/bert"
	t.Setenv("EVENTSMITH_CACHE", t.TempDir())
	wantError(t, location, "nothing lies below")
	bucket, err := store.Open(location)
	must(t, err)
	for _, content := range []files{bert("one"), bert("two")} {
		dir := content.write(t)
		for name := range content {
			must(t, bucket.Put(t.Context(), name, filepath.Join(dir, name)))
		}
		if fetch(t, location, content).Digest != fetch(t, dir, content).Digest {
			t.Error("the same files have another digest on S3")
		}
		_, err := hub.Fetch(t.Context(), "", location+"/", func(file string, _, _ int64) { t.Errorf("%s was downloaded again", file) })
		must(t, err)
	}
}
