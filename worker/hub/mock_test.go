package hub_test

import (
	"crypto/sha1"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
)

// files maps names to contents.
type files map[string]string

func bert(weights string) files {
	return files{"config.json": "{}", "vocab.txt": "[UNK]\n", "tokenizer_config.json": "{ }", "model.safetensors": weights}
}

// mockHub serves the model org/bert as the Hugging Face hub does: small files itself, with git's id as
// their ETag, and weights by a signed redirect to another host.
type mockHub struct {
	*httptest.Server
	mu        sync.Mutex
	commits   map[string]files
	refs      map[string]string
	requests  int
	downloads int // of weights
	// token, if set, is required. before sees each request first, and returns whether it has answered.
	token  string
	before func(http.ResponseWriter, *http.Request) bool
	// serveWeights stands between the storage host and the client.
	serveWeights func(w http.ResponseWriter, content string)
}

// newHub also points the test at the hub and at an empty cache.
func newHub(t *testing.T, main files) *mockHub {
	h := &mockHub{commits: map[string]files{}, refs: map[string]string{}}
	h.push("main", main)
	storage := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		h.mu.Lock()
		defer h.mu.Unlock()
		if r.Header.Get("Authorization") != "" {
			t.Error("the token went to another host")
		}
		h.downloads++
		commit, name, _ := strings.Cut(r.URL.Path[1:], "/")
		if h.serveWeights != nil {
			h.serveWeights(w, h.commits[commit][name])
			return
		}
		fmt.Fprint(w, h.commits[commit][name])
	}))
	mux := http.NewServeMux()
	mux.HandleFunc("/org/bert/resolve/{revision}/{name}", func(w http.ResponseWriter, r *http.Request) { h.resolve(w, r, storage.URL) })
	mux.HandleFunc("/bert/", func(w http.ResponseWriter, r *http.Request) { // its name before it moved
		http.Redirect(w, r, "/org"+r.URL.EscapedPath(), http.StatusTemporaryRedirect)
	})
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { refuse(w, http.StatusUnauthorized, "RepoNotFound") })
	h.Server = httptest.NewServer(mux)
	t.Cleanup(storage.Close)
	t.Cleanup(h.Close)
	t.Setenv("HF_ENDPOINT", h.URL+"/")
	t.Setenv("HF_TOKEN", "")
	t.Setenv("HF_HUB_OFFLINE", "")
	t.Setenv("EVENTSMITH_CACHE", t.TempDir())
	return h
}

func (h *mockHub) push(ref string, content files) string {
	commit := fmt.Sprintf("%040x", len(h.commits)+1)
	h.commits[commit], h.refs[ref], h.refs[commit] = content, commit, commit
	return commit
}

func refuse(w http.ResponseWriter, status int, code string) {
	w.Header().Set("X-Error-Code", code)
	w.WriteHeader(status)
}

func (h *mockHub) resolve(w http.ResponseWriter, r *http.Request, storage string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.requests++
	if h.before != nil && h.before(w, r) {
		return
	}
	commit, name := h.refs[r.PathValue("revision")], r.PathValue("name")
	content, exists := h.commits[commit][name]
	w.Header().Set("X-Repo-Commit", commit)
	switch {
	case h.token != "" && r.Header.Get("Authorization") != "Bearer "+h.token:
		refuse(w, http.StatusUnauthorized, "RepoNotFound")
	case commit == "":
		refuse(w, http.StatusNotFound, "RevisionNotFound")
	case !exists:
		refuse(w, http.StatusNotFound, "EntryNotFound")
	case strings.Contains(name, "model"):
		w.Header().Set("X-Linked-Etag", fmt.Sprintf(`"%x"`, sha256.Sum256([]byte(content))))
		http.Redirect(w, r, storage+"/"+commit+"/"+name+"?signature=planted", http.StatusFound)
	default:
		w.Header().Set("Etag", fmt.Sprintf(`W/"%x"`, sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(content), content))))
		fmt.Fprint(w, content)
	}
}
