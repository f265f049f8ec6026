//go:build cgo

package main

import (
	"bytes"
	"crypto/rand"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"eventsmith.dev/eventsmith/experiment/cluster"
	"eventsmith.dev/eventsmith/experiment/store"
)

func TestCluster(t *testing.T) {
	t.Parallel()
	r := startRelease(t)
	testscript.RunT(inTurn{t}, scriptsIn(t, "testdata/cluster", []string{"KUBECONFIG=" + r.user, "ADMIN=" + r.admin}, scriptCommands{"operate": r.operate, "samefiles": sameFiles}))
	t.Run("a big file goes both ways through tunnels that break", r.brokenTunnels)
	t.Run("a store whose pod is replaced is found again", r.replacedPod)
	t.Run("an external store is reached directly", r.externalStore)
}

// inTurn runs scripts one after the other. Parallel ones would queue behind all other tests, and leave
// this long one to end alone.
type inTurn struct{ *testing.T }

func (inTurn) Parallel()     {}
func (inTurn) Verbose() bool { return testing.Verbose() }
func (t inTurn) Run(name string, script func(testscript.T)) {
	t.T.Run(name, func(t *testing.T) { script(inTurn{t}) })
}

func (r *release) open(t *testing.T) store.Store {
	t.Helper()
	release, s, err := openRelease(t.Context(), cluster.Options{Kubeconfig: r.user})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(release.Close)
	return s
}

func roundTrip(t *testing.T, s store.Store, size int) {
	t.Helper()
	sent, file := make([]byte, size), filepath.Join(t.TempDir(), "file")
	rand.Read(sent)
	if err := os.WriteFile(file, sent, 0o666); err != nil {
		t.Fatal(err)
	}
	if err := s.Put(t.Context(), "file", file); err != nil {
		t.Fatal(err)
	}
	if got, err := store.ReadAll(t.Context(), s, "file"); err != nil || !bytes.Equal(got, sent) {
		t.Fatalf("read %d bytes of %d, or others: %v", len(got), size, err)
	}
}

func (r *release) brokenTunnels(t *testing.T) {
	r.kubelet.cutAfter.Store(20 << 20)
	defer r.kubelet.cutAfter.Store(0)
	roundTrip(t, r.open(t), 90<<20) // more parts than are sent at once, so some tunnel carries two
	if cuts := r.kubelet.cuts.Load(); cuts < 5 {
		t.Errorf("only %d tunnels broke", cuts)
	}
}

func (r *release) replacedPod(t *testing.T) {
	s := r.open(t)
	r.minio.Stop()
	r.kubectl("", "delete", "pod", "minio-1", "--force")
	if _, _, err := openRelease(t.Context(), cluster.Options{Kubeconfig: r.user}); err == nil || !strings.Contains(err.Error(), "none of its pods is ready") {
		t.Errorf("a new command got %v", err)
	}
	written := make(chan error)
	go func() { written <- s.Write(t.Context(), "waiting", nil) }()
	r.addPod("minio-2") // ready, but not listening yet
	r.minio.Start()
	if err := <-written; err != nil {
		t.Error(err)
	}
}

func (r *release) externalStore(t *testing.T) {
	r.kubectl("", "delete", "service", "eventsmith-minio")
	r.kubectl("", "patch", "configmap", cluster.ConfigMap, "-p", fmt.Sprintf(`{"data": {"endpoint": "http://%s", "storeSecret": null}}`, r.minio.Address))
	// The release has no keys for it, so the user's own are taken.
	dir := t.TempDir()
	save(t, dir, "experiment.yaml", fmt.Sprintf(seededExperiment, 0))
	succeeds(t, writeTinyCorpus(dir))
	submit := exec.CommandContext(t.Context(), "eventsmith", "submit", "experiment.yaml", "--detach", "--kubeconfig", r.user)
	submit.Dir, submit.Env = dir, append(os.Environ(), "AWS_ACCESS_KEY_ID="+r.minio.User, "AWS_SECRET_ACCESS_KEY="+r.minio.Password)
	if said, err := submit.CombinedOutput(); err != nil || !bytes.Contains(said, []byte("upload-train: done")) {
		t.Errorf("%v\n%s", err, said)
	}
}

// samefiles A B checks that two runs' folders hold the same names, but for a local store.
func sameFiles(ts *testscript.TestScript, _ bool, args []string) {
	var names [2][]string
	for i, dir := range args {
		ts.Check(fs.WalkDir(os.DirFS(ts.MkAbs(dir)), ".", func(name string, _ fs.DirEntry, err error) error {
			if name == "store" {
				return fs.SkipDir
			}
			names[i] = append(names[i], name)
			return err
		}))
	}
	if !slices.Equal(names[0], names[1]) {
		ts.Fatalf("%s holds %v, and %s %v", args[0], names[0], args[1], names[1])
	}
}
