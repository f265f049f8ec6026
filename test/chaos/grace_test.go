//go:build cgo && linux

package chaos_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/internal/servertest"
	"eventsmith.dev/eventsmith/trainer/encoder"
	"eventsmith.dev/eventsmith/trainer/synthetic"
	"eventsmith.dev/eventsmith/trainer/wordpiece"
)

// The checkpoint goes up in several parts, as BERT-base's does. The store is slow enough that the grace
// period ends with the first of them stored and the second half sent.
func TestABERTKilledDuringItsLastUploadResumesFromTheCheckpointBefore(t *testing.T) {
	t.Parallel()
	minio := servertest.ServeMinIO(t)
	file, out := experiment(t, syntheticData, "[{kind: odee, encoder: ./bert}]", 12, "1h"), t.TempDir()
	writeBERT(t, filepath.Join(filepath.Dir(file), "bert"))
	run := func(env ...string) *runner {
		return start(t, append(minio.Environment(), env...), binary, "run", file, "--out", out, "--store", minio.Location)
	}
	terminated := func(env ...string) *runner {
		lines := follow(out)
		lines.skip()
		r := run(env...)
		lines.await(t, r, " epoch=")
		must(t, r.cmd.Process.Signal(syscall.SIGTERM))
		return r
	}
	terminated().end(t, false)
	whole := checkpointKeys(t, minio)

	slow, stuck := stallSecondParts(t, minio.Address)
	r := terminated("AWS_ENDPOINT_URL=" + slow)
	for range 2 {
		select {
		case <-stuck:
		case <-r.ended:
			t.Fatalf("no upload had two parts:\n%s", &r.said)
		}
	}
	r.kill()

	if left := checkpointKeys(t, minio); whole == "" || left != whole {
		t.Fatalf("the checkpoints were %q, and are %q", whole, left)
	}
	run().end(t, true)
	if got := resumes(t, out); got["odee"] != 1 { // the killed attempt's count went with it
		t.Errorf("resumes: %v", got)
	}
	wantSameResults(t, out, undisturbed(t, file)())
}

// writeBERT writes one that is quick to train, with a vocabulary that makes its checkpoint over 16 MiB.
func writeBERT(t *testing.T, dir string) {
	t.Helper()
	docs, _, _ := synthetic.Corpus(1)
	var texts []string
	for _, doc := range docs {
		texts = append(texts, doc.Text)
	}
	must(t, os.Mkdir(dir, 0o777))
	must(t, encoder.WriteRandom(dir, wordpiece.Learn(texts, 1000),
		encoder.Config{Vocabulary: 50_000, Width: 32, Layers: 1, Heads: 2, Inner: 64, Positions: 512}))
}

func checkpointKeys(t *testing.T, minio *servertest.MinIOServer) string {
	t.Helper()
	keys, err := store.Keys(t.Context(), bucketOf(t, minio), "checkpoints")
	must(t, err)
	return strings.Join(keys, " ")
}

// stallSecondParts gives the URL of a proxy that never finishes the second part of an upload. The
// channel hears when a first part has been stored, and when a second has stalled.
func stallSecondParts(t *testing.T, address string) (string, <-chan struct{}) {
	t.Helper()
	stuck := make(chan struct{}, 2)
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: address})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch r.URL.Query().Get("partNumber") {
		case "1":
			proxy.ServeHTTP(w, r)
			stuck <- struct{}{}
		case "2":
			_, _ = io.CopyN(io.Discard, r.Body, r.ContentLength/2)
			stuck <- struct{}{}
			<-t.Context().Done()
		default:
			proxy.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(server.Close)
	return server.URL, stuck
}
