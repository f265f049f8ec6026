//go:build cgo

package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"testing"

	"eventsmith.dev/eventsmith"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/encoder"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/synthetic"
	"eventsmith.dev/eventsmith/trainer/wordpiece"
)

const servedExperiment = `apiVersion: eventsmith.dev/v1alpha1
kind: Experiment
metadata: {name: tiny}
spec:
  data: {train: train.jsonl, dev: dev.jsonl, test: test.jsonl}
  encoder: scratch
  training: {epochs: 3, batchSize: 2, precision: fp32, device: cpu}
  models: [{kind: odee, training: {epochs: 8}}, {kind: idcnn, training: {epochs: 12}}, {kind: bert-rcnn, encoder: bert, training: {epochs: 6, windowTokens: 32, encoderRate: 3e-3, headRate: 3e-3}}]
`

// trainServed makes one run for all the tests of extraction. It lies beside the tests' own eventsmith,
// in a folder that testscript removes at the end.
var trainServed = sync.OnceValues(func() (string, error) {
	program, err := exec.LookPath("eventsmith")
	if err != nil {
		return "", err
	}
	dir := filepath.Join(filepath.Dir(program), "served")
	err = errors.Join(writeTinyBERT(filepath.Join(dir, "bert")),
		writeTinyCorpus(dir), os.WriteFile(filepath.Join(dir, "experiment.yaml"), []byte(servedExperiment), 0o600))
	if err != nil {
		return "", err
	}
	run := exec.Command(program, "run", "experiment.yaml", "--out", "out", "--parallel", "2")
	run.Dir, run.Env = dir, append(os.Environ(), smallMachine...)
	if log, err := run.CombinedOutput(); err != nil {
		return "", errors.New(string(log))
	}
	return dir, nil
})

// writeTinyBERT writes an untrained encoder whose vocabulary lets it learn the synthetic corpus.
func writeTinyBERT(dir string) error {
	docs, _, _ := synthetic.Corpus(1)
	var texts []string
	for _, doc := range docs {
		texts = append(texts, doc.Text)
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	return encoder.WriteRandom(dir, wordpiece.Learn(texts, 1000), encoder.Config{Width: 32, Layers: 1, Heads: 2, Inner: 64, Positions: 64})
}

// served gives a path below the folder that holds the corpus, and the run in out.
func served(t testing.TB, path string) string {
	t.Helper()
	return filepath.Join(got(trainServed())(t), path)
}

// got fails the test on an error.
func got[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		succeeds(t, err)
		return value
	}
}

func succeeds(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// exactly runs a model as it was trained, whatever the machine has.
var exactly = []string{"--device", "cpu", "--precision", "fp32", "--threads", "1"}

func loadServed(t testing.TB, name string) *eventsmith.Model {
	t.Helper()
	model := got(eventsmith.Load(t.Context(), served(t, "out/models/"+name), eventsmith.Options{Device: "cpu", Precision: "fp32", Threads: 1}))(t)
	t.Cleanup(func() { succeeds(t, model.Close()) })
	return model
}

// output runs the program to its end.
func output(t testing.TB, args ...string) []byte {
	t.Helper()
	var log bytes.Buffer
	cmd := exec.CommandContext(t.Context(), "eventsmith", args...)
	cmd.Stderr = &log
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%v: %v\n%s", args, err, &log)
	}
	return out
}

func decodeDocuments(t testing.TB, lines []byte) (docs []event.Document) {
	t.Helper()
	for decoder := json.NewDecoder(bytes.NewReader(lines)); decoder.More(); {
		docs = append(docs, event.Document{})
		succeeds(t, decoder.Decode(&docs[len(docs)-1]))
	}
	return docs
}

func rawTexts(t testing.TB, path string) (docs []event.Document) {
	t.Helper()
	for doc, err := range corpus.Texts(path, corpus.Options{}) {
		succeeds(t, err)
		docs = append(docs, event.Document{ID: doc.ID, Text: doc.Text})
	}
	return docs
}

// service is a running `eventsmith serve`.
type service struct {
	ctx    context.Context
	url    string
	client *http.Client
}

// startServe returns once the server listens. At the test's end it must stop cleanly on SIGTERM.
func startServe(t testing.TB, args ...string) service {
	t.Helper()
	cmd := exec.Command("eventsmith", append([]string{"serve", "--listen", "127.0.0.1:0"}, args...)...)
	log := bufio.NewReader(got(cmd.StderrPipe())(t))
	succeeds(t, cmd.Start())
	first, _ := log.ReadString('\n')
	s := service{t.Context(), regexp.MustCompile(`http://\S+`).FindString(first), &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: 64}}}
	t.Cleanup(func() {
		s.client.CloseIdleConnections()
		_ = cmd.Process.Signal(syscall.SIGTERM)
		rest, _ := io.ReadAll(log)
		if err := cmd.Wait(); err != nil {
			t.Errorf("serve: %v\n%s%s", err, first, rest)
		}
	})
	return s
}

// ask gets a path, or posts a body to it, and fails unless the answer is 200.
func (s service) ask(path string, body any) ([]byte, error) {
	method, text := http.MethodGet, []byte(nil)
	if body != nil {
		method = http.MethodPost
		text, _ = json.Marshal(body)
	}
	request, _ := http.NewRequestWithContext(s.ctx, method, s.url+path, bytes.NewReader(text))
	response, err := s.client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if text, err = io.ReadAll(response.Body); err == nil && response.StatusCode != http.StatusOK {
		err = errors.New(response.Status + ": " + strings.TrimSpace(string(text)))
	}
	return text, err
}

func (s service) extract(doc event.Document) ([]byte, error) {
	return s.ask("/v1/extract", map[string]string{"id": doc.ID, "text": doc.Text})
}
