//go:build cgo

package main

import (
	"context"
	"net/http"
	"net/http/httptest"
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
	t.Parallel()
	const token = "planted-token"
	minio := servertest.ServeMinIO(t)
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

	variables := append(minio.Environment(), "HF_ENDPOINT="+hub.URL, "HF_TOKEN="+token, "EVENTSMITH_CACHE="+t.TempDir())
	testscript.Run(t, scriptsIn(t, "testdata/remote", variables, scriptCommands{"upload": uploadTo(minio)}))
}

// storeAt opens an s3:// location on a test's MinIO.
func storeAt(minio *servertest.MinIOServer, location string) (store.Store, error) {
	return store.OpenS3(location, store.S3{Endpoint: "http://" + minio.Address, AccessKey: minio.User, SecretKey: minio.Password})
}

// uploadTo gives the command upload PREFIX FILE..., which puts files below an s3:// prefix.
func uploadTo(minio *servertest.MinIOServer) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, _ bool, args []string) {
		bucket, err := storeAt(minio, args[0])
		ts.Check(err)
		for _, file := range args[1:] {
			ts.Check(bucket.Put(context.Background(), path.Base(file), ts.MkAbs(file)))
		}
	}
}
