//go:build cgo && linux

// Package chaos_test runs the real program, and takes away its processes, servers and disk.
package chaos_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/internal/servertest"
	"eventsmith.dev/eventsmith/trainer/report"
)

var (
	kills  = flag.Int("kills", 10, "how many processes to kill")
	seed   = flag.Uint64("seed", 1, "the seed of the moments at which they are killed")
	outage = flag.Duration("outage", 0, "how long the first outage of MinIO lasts")
	binary string
)

const program = "../../cmd/eventsmith"

func TestMain(m *testing.M) { os.Exit(withBinary(m)) }

func withBinary(m *testing.M) int {
	dir, err := os.MkdirTemp("", "chaos-")
	if err != nil {
		fmt.Println(err)
		return 1
	}
	defer os.RemoveAll(dir)
	binary = filepath.Join(dir, "eventsmith")
	if said, err := exec.Command("go", "build", "-ldflags=-s", "-o", binary, program).CombinedOutput(); err != nil {
		fmt.Printf("%v\n%s", err, said)
		return 1
	}
	return m.Run()
}

// dependOnSources lists the program's folders during a test. Otherwise `go test` would not know that the
// result depends on them, and would answer from its cache after they have changed.
var dependOnSources = sync.OnceValue(func() error {
	dirs, err := exec.Command("go", "list", "-deps", "-f", "{{if and .Module .Module.Main}}{{.Dir}}{{end}}", program).Output()
	for dir := range strings.Lines(string(dirs)) {
		_, listErr := os.ReadDir(strings.TrimSpace(dir))
		err = errors.Join(err, listErr)
	}
	return err
})

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const syntheticData = `{train: "synthetic://train?documents=24", dev: "synthetic://dev?documents=6", test: "synthetic://test?documents=4"}`

// experiment writes a file. Without models it has all seven.
func experiment(t *testing.T, data, models string, epochs int, checkpointEvery string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "experiment.yaml")
	text := fmt.Sprintf(`apiVersion: eventsmith.dev/v1alpha1
kind: Experiment
metadata: {name: chaos}
spec:
  data: %s
  encoder: scratch
  training: {epochs: %d, patience: 0, batchSize: 4, device: cpu, precision: fp32, checkpointEvery: %s}
`, data, epochs, checkpointEvery)
	if models != "" {
		text += "  models: " + models + "\n"
	}
	must(t, os.WriteFile(file, []byte(text), 0o666))
	return file
}

// runner is one `eventsmith run`, which has one step running at a time, on one thread.
type runner struct {
	cmd   *exec.Cmd
	said  bytes.Buffer
	ended chan struct{}
}

// start adds env to the command's variables alone, so that tests can run side by side.
func start(t *testing.T, env []string, command ...string) *runner {
	t.Helper()
	must(t, dependOnSources())
	r := &runner{cmd: exec.Command(command[0], command[1:]...), ended: make(chan struct{})}
	r.cmd.Env = slices.Concat(os.Environ(), env, []string{"GOMAXPROCS=1"})
	r.cmd.Stdout, r.cmd.Stderr = &r.said, &r.said
	must(t, r.cmd.Start())
	go func() {
		defer close(r.ended)
		_ = r.cmd.Wait() // ProcessState has it
	}()
	t.Cleanup(r.kill)
	return r
}

func (r *runner) kill() {
	_ = r.cmd.Process.Kill() // it may have ended
	<-r.ended
}

// killChild reports whether the process was still this runner's.
func (r *runner) killChild(pid int) bool {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	ours := strings.Contains(string(status), fmt.Sprintf("\nPPid:\t%d\n", r.cmd.Process.Pid))
	return ours && !strings.Contains(string(status), "zombie") && syscall.Kill(pid, syscall.SIGKILL) == nil
}

// end waits for the runner, and gives what it printed.
func (r *runner) end(t *testing.T, wantSuccess bool) string {
	t.Helper()
	select {
	case <-r.ended:
	case <-time.After(10 * time.Minute):
		r.kill()
		t.Fatalf("the run hangs:\n%s", &r.said)
	}
	if r.cmd.ProcessState.Success() != wantSuccess {
		t.Fatalf("the run ended with %v:\n%s", r.cmd.ProcessState, &r.said)
	}
	return r.said.String()
}

// undisturbed starts a run that is left alone. The function waits for it, and gives its folder.
func undisturbed(t *testing.T, file string) func() string {
	t.Helper()
	out := t.TempDir()
	r := start(t, nil, binary, "run", file, "--out", out)
	return func() string {
		r.end(t, true)
		return out
	}
}

// bucketOf opens a server's bucket in this process.
func bucketOf(t *testing.T, minio *servertest.MinIOServer) store.Store {
	t.Helper()
	s, err := store.OpenS3(minio.Location, store.S3{Endpoint: "http://" + minio.Address, AccessKey: minio.User, SecretKey: minio.Password})
	must(t, err)
	return s
}

// eachFile visits the files below a folder.
func eachFile(t *testing.T, dir string, visit func(name string, content []byte)) {
	t.Helper()
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		visit(name, content)
		return err
	}))
}

// wantSameResults compares every byte of two runs' models and predictions, and gives the number of files.
func wantSameResults(t *testing.T, got, want string) int {
	t.Helper()
	sums := map[string][2][sha256.Size]byte{}
	for side, dir := range []string{got, want} {
		for _, part := range []string{"models", "predictions"} {
			eachFile(t, filepath.Join(dir, part), func(name string, content []byte) {
				both := sums[part+"/"+name]
				both[side] = sha256.Sum256(content)
				sums[part+"/"+name] = both
			})
		}
	}
	for name, both := range sums {
		if both[0] != both[1] {
			t.Errorf("%s is not that of the undisturbed run", name)
		}
	}
	return len(sums)
}

// resumes gives, for each trained model, how often its training went on from a checkpoint.
func resumes(t *testing.T, out string) map[string]int {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(out, "report.json"))
	must(t, err)
	var r report.Report
	must(t, json.Unmarshal(text, &r))
	counts := map[string]int{}
	for _, model := range r.Models {
		if training := model.Runs[0].Training; training != nil {
			counts[model.Name] = training.Resumes
		}
	}
	return counts
}
