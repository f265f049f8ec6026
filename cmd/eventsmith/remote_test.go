//go:build cgo

package main

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/internal/servertest"
)

// TestRemoteRuns runs each file of testdata/remote against MinIO, which has the bucket s3://eventsmith,
// and a hub that serves the encoder fixtures as org/bert and org/ernie to those who have its token.
func TestRemoteRuns(t *testing.T) {
	const token = "planted-token"
	servertest.MinIO(t)
	mux := http.NewServeMux()
	mux.HandleFunc("/org/{model}/resolve/{revision}/{file}", func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "Bearer "+token {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		w.Header().Set("X-Repo-Commit", strings.Repeat("a", 40))
		http.ServeFile(w, r, filepath.Join(encoderFixtures, r.PathValue("model"), r.PathValue("file")))
	})
	hub := httptest.NewServer(mux)
	t.Cleanup(hub.Close)

	variables := []string{"HF_ENDPOINT=" + hub.URL, "HF_TOKEN=" + token, "EVENTSMITH_CACHE=" + t.TempDir()}
	for _, name := range []string{"AWS_ENDPOINT_URL", "AWS_REGION", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"} {
		variables = append(variables, name+"="+os.Getenv(name))
	}
	runScripts(t, "testdata/remote", variables)
}

// putFiles is upload PREFIX FILE..., which puts files below an s3:// prefix.
func putFiles(ts *testscript.TestScript, _ bool, args []string) {
	bucket, err := store.Open(args[0])
	ts.Check(err)
	for _, file := range args[1:] {
		ts.Check(bucket.Put(context.Background(), path.Base(file), ts.MkAbs(file)))
	}
}
