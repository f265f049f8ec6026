package extractor_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/extractor"
	"eventsmith.dev/eventsmith/trainer/settings"
	"eventsmith.dev/eventsmith/trainer/synthetic"
	"eventsmith.dev/eventsmith/trainer/tensor"
	"eventsmith.dev/eventsmith/trainer/train"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestADamagedFolderIsAnErrorThatNamesTheCause(t *testing.T) {
	docs, _, _ := synthetic.Corpus(1)
	docs = docs[:16]
	kind, _ := settings.KindNamed("odee")
	job := train.Job{
		Kind: kind.Name, Settings: settings.Defaults(kind, settings.Scratch, ""), Encoder: settings.Scratch,
		Schema: event.InferSchema(docs), Train: docs, Dev: docs, Threads: 1,
	}
	job.Settings.Epochs = 1
	whole := t.TempDir()
	_, err := train.Run(t.Context(), job, whole)
	must(t, err)

	replace := func(old, with string) func(string) string {
		return func(text string) string { return strings.Replace(text, old, with, 1) }
	}
	half := func(text string) string { return text[:len(text)/2] }
	for _, c := range []struct {
		file   string
		damage func(string) string // nil removes the file
		want   string
	}{
		{"model.json", nil, "not a model folder"},
		{"model.json", half, "model.json is damaged"},
		{"model.json", replace(`"format": 1`, `"format": 2`), "has format 2"},
		{"model.json", replace(`"odee"`, `"oracle"`), "oracle"},
		{"model.json", replace(`"hidden_size": 128`, `"hidden_size": 64`), "model.safetensors"},
		{"model.safetensors", half, "model.safetensors"},
		{"model.safetensors", nil, "model.safetensors"},
		{"vocab.txt", nil, "vocab.txt"},
		{"vocab.txt", half, "vocab.txt"},
	} {
		dir := t.TempDir()
		must(t, os.CopyFS(dir, os.DirFS(whole)))
		path := filepath.Join(dir, c.file)
		text, err := os.ReadFile(path)
		must(t, err)
		must(t, os.Remove(path))
		if c.damage != nil {
			must(t, os.WriteFile(path, []byte(c.damage(string(text))), 0o600))
		}
		if _, err := extractor.Open(dir, extractor.Options{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: error = %v, want %q", c.file, err, c.want)
		}
	}

	model, err := extractor.Open(whole, extractor.Options{})
	must(t, err)
	must(t, model.Close())
	if _, err := model.Extract(t.Context(), docs, 0); err == nil {
		t.Error("a closed model extracts")
	}
	must(t, tensor.Do(func() {
		if tensor.Live() != 0 {
			t.Errorf("%d tensors live", tensor.Live())
		}
	}))
}
