//go:build cgo && linux

package chaos_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/internal/servertest"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/synthetic"
)

const oneModel = "[{kind: idcnn}]"

func TestSIGTERMSavesACheckpointThatTheNextRunResumes(t *testing.T) {
	t.Parallel()
	file, out := experiment(t, syntheticData, oneModel, 6, "1h"), t.TempDir()
	r := start(t, nil, binary, "run", file, "--out", out)
	follow(out).await(t, r, "epoch=1 ")
	must(t, r.cmd.Process.Signal(syscall.SIGTERM))
	r.end(t, false)
	start(t, nil, binary, "run", file, "--out", out).end(t, true)
	if resumes(t, out)["idcnn"] != 1 {
		t.Errorf("resumes: %v", resumes(t, out))
	}
}

func TestAFullDiskIsNamedAndLeavesNothingThatALaterRunTrusts(t *testing.T) {
	t.Parallel()
	if said, err := exec.Command("unshare", "--map-root-user", "--mount", "mount", "-t", "tmpfs", "none", t.TempDir()).CombinedOutput(); err != nil {
		servertest.Missing(t, "a small disk needs user namespaces: %v: %s", err, said)
	}
	file, disk, out := experiment(t, syntheticData, oneModel, 2, "1ms"), t.TempDir(), t.TempDir()
	const script = `mount -t tmpfs -o size=2m none "$1" || exit; "$0" run "$2" --out "$1"; code=$?; cp -r "$1/." "$3"; exit $code`
	said := start(t, nil, "unshare", "--map-root-user", "--mount", "sh", "-c", script, binary, disk, file, out).end(t, false)
	if !strings.Contains(said, "the disk is full") {
		t.Errorf("the run said:\n%s", said)
	}
	start(t, nil, binary, "run", file, "--out", out).end(t, true)
	wantSameResults(t, out, undisturbed(t, file)())
}

func TestNoCredentialIsPrintedOrKept(t *testing.T) {
	t.Parallel()
	minio := servertest.ServeMinIO(t)
	train, _, _ := synthetic.Corpus(1)
	data := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/moved.jsonl":
			http.Redirect(w, r, "/expired.jsonl?signature=planted-redirect", http.StatusFound)
		case r.URL.Path == "/train.jsonl" && r.FormValue("signature") == "planted-signature":
			_ = corpus.Write(w, train[:20]) // the run fails without it
		default:
			w.WriteHeader(http.StatusForbidden)
		}
	}))
	defer data.Close()
	env := append(minio.Environment(), "HF_TOKEN=planted-token",
		"EVENTSMITH_NATS_URL="+strings.Replace(servertest.NewNATS(t).URL, "//", "//user:planted-password@", 1))
	secrets := []string{"planted", minio.User, minio.Password}
	check := func(where string, content []byte) {
		for _, secret := range secrets {
			if bytes.Contains(content, []byte(secret)) || strings.Contains(where, secret) {
				t.Errorf("%s holds %s", where, secret)
			}
		}
	}
	run := func(name string, wantSuccess bool) string {
		address := strings.Replace(data.URL, "//", "//user:planted-user@", 1) + name + "?signature=planted-signature"
		file, out := experiment(t, fmt.Sprintf("{train: %q}", address), oneModel, 1, "1h"), filepath.Join(t.TempDir(), "out")
		said := start(t, env, binary, "run", file, "--out", out, "--store", minio.Location).end(t, wantSuccess)
		check(said, nil)
		if _, err := os.Stat(out); err == nil {
			eachFile(t, out, check)
		}
		return said
	}
	run("/train.jsonl", true)
	if said := run("/moved.jsonl", false); !strings.Contains(said, "403 Forbidden") {
		t.Errorf("a refused download gives:\n%s", said)
	}

	bucket := bucketOf(t, minio)
	objects, err := bucket.List(t.Context(), "")
	must(t, err)
	for _, object := range objects {
		content, err := store.ReadAll(t.Context(), bucket, object.Name)
		must(t, err)
		check(object.Name, content)
	}

	env = append(env, "AWS_SECRET_ACCESS_KEY=planted-key")
	if said := run("/train.jsonl", false); !strings.Contains(said, "check AWS_ACCESS_KEY_ID") {
		t.Errorf("wrong credentials give:\n%s", said)
	}
}
