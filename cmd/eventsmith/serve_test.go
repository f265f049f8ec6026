//go:build cgo

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/trainer/event"
)

func TestServeWaitsUnreadyUntilItsExperimentHasAResult(t *testing.T) {
	t.Parallel()
	later := filepath.Join(t.TempDir(), "store")
	s := startServe(t, append([]string{"--model", "experiment:tiny/odee", "--store", later, "--wait", "--min-confidence", "1"}, exactly...)...)
	got(s.ask("/healthz", nil))(t)
	if _, err := s.ask("/readyz", nil); err == nil {
		t.Error("ready without a model")
	}
	staged := filepath.Join(t.TempDir(), "store")
	succeeds(t, os.CopyFS(staged, os.DirFS(served(t, "out/store"))))
	succeeds(t, os.Rename(staged, later))

	text := rawTexts(t, served(t, "dev.jsonl"))[0].Text
	strict := got(s.extract(event.Document{Text: text}))(t)
	lenient := got(s.ask("/v1/extract", map[string]any{"text": text, "minConfidence": 0.001}))(t)
	if !strings.Contains(string(strict), `"events":[]`) || !strings.Contains(string(lenient), `"confidence"`) {
		t.Errorf("the server's minimum confidence gives %s and the request's %s", strict, lenient)
	}
	got(s.ask("/readyz", nil))(t)
}
