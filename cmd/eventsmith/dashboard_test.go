//go:build cgo

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/dashboard/pagetest"
	"eventsmith.dev/eventsmith/internal/access"
	"eventsmith.dev/eventsmith/trainer/synthetic"
	"eventsmith.dev/eventsmith/worker"
)

const watchedExperiment = `apiVersion: eventsmith.dev/v1alpha1
kind: Experiment
metadata: {name: watched}
spec:
  data: {train: train.jsonl, dev: marked.jsonl, test: test.jsonl}
  encoder: scratch
  training: {epochs: 12, batchSize: 2, patience: 0}
  models: [{kind: odee}, {kind: bert-rcnn, encoder: broken}]
`

const plantedMarkup = `<img src=x onerror="document.title='ran'"></script><b>planted</b>`

// startDashboard runs a command that serves the dashboard, and gives its address.
func startDashboard(t *testing.T, dir, token string, args ...string) (string, *exec.Cmd) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "eventsmith", args...)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "GOMAXPROCS=1", "CUDA_VISIBLE_DEVICES=", access.DashboardVariable+"="+token)
	out, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}
	cmd.Stderr = cmd.Stdout
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() })
	line, _ := bufio.NewReader(out).ReadString('\n')
	go func() { _, _ = io.Copy(io.Discard, out) }()
	base := regexp.MustCompile(`http://127.0.0.1:\d+`).FindString(line)
	if base == "" {
		t.Fatalf("no address in %q", line)
	}
	return base, cmd
}

func TestBrowserFollowsARealRunFromStartToFinish(t *testing.T) {
	t.Parallel()
	b, dir := pagetest.Open(t), t.TempDir()
	docs, _, _ := synthetic.Corpus(1)
	for i := range docs[:30] {
		docs[i].Text += " " + plantedMarkup
	}
	for _, err := range []error{
		os.CopyFS(filepath.Join(dir, "broken"), os.DirFS(encoderFixtures+"/bert")),
		os.WriteFile(filepath.Join(dir, "broken", "model.safetensors"), []byte("not weights"), 0o666),
		writeTinyCorpus(dir), worker.WriteDocuments(filepath.Join(dir, "marked.jsonl"), docs[:30]),
		os.WriteFile(filepath.Join(dir, "experiment.yaml"), []byte(watchedExperiment), 0o666),
	} {
		if err != nil {
			t.Fatal(err)
		}
	}

	base, run := startDashboard(t, dir, "", "run", "experiment.yaml", "--out", "out", "--dashboard", ":0")
	b.Go(base + "/experiments/watched")
	b.Value(`window.neverReloaded = true`)
	b.Await(`one('[data-key=train-odee]').dataset.state === 'running' && one('#charts').dataset.points > 0`)
	b.Await(`one('[data-key=train-bert-rcnn][data-state=failed] .why').textContent.includes('model.safetensors')`)
	b.Await(`one('.heading .state').textContent === 'Partial' && window.neverReloaded`)
	seen := b.Value(`one('#charts').dataset.points`)
	if err := run.Wait(); run.ProcessState.ExitCode() != 1 {
		t.Errorf("a run with a failed model ended with %v", err)
	}

	// Neither NATS nor the store is left.
	if err := os.RemoveAll(filepath.Join(dir, "out", "store")); err != nil {
		t.Fatal(err)
	}
	const token = "a-token-for-this-test"
	base, _ = startDashboard(t, dir, token, "dashboard", "out")
	b.Check(base, token, "watched")
	b.Go(base + "/experiments/watched")
	b.Await(`one('#charts').dataset.points >= ` + seen + ` && one('#charts').dataset.points >= 24`)

	b.Go(base + "/experiments/watched/errors?all=yes")
	b.Await(fmt.Sprintf(`one('.lines').textContent && [...one('.lines').querySelectorAll('.words')].map(e => e.textContent).join('').includes(%q)`, plantedMarkup))
	b.Await(`!one('main img') && document.title !== 'ran'`)
	checkReportFiles(t, b, dir)
}

func checkReportFiles(t *testing.T, b pagetest.Browser, dir string) {
	t.Helper()
	left := filepath.Join(dir, "out", "report.html")
	if text, err := os.ReadFile(left); err != nil || strings.Contains(string(text), "planted") {
		t.Errorf("report.html quotes the corpus, or cannot be read: %v", err)
	}
	b.Go("file://" + left)
	b.Await(`one('#charts').dataset.points > 0 && getComputedStyle(one('.bar')).display === 'flex' && !one('a[href^="/"]')`)

	quoting, err := exec.CommandContext(t.Context(), "eventsmith", "report", filepath.Join(dir, "out"), "--quote", "3").Output()
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "quoting.html"), quoting, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
	b.Go("file://" + filepath.Join(dir, "quoting.html") + "#errors")
	b.Await(`all('.document').length === 3 && one('.lines') && one('.drawing').textContent.includes('planted') && !one('main img')`)
}
