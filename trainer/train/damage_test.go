package train

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/trainer/network"
	"eventsmith.dev/eventsmith/trainer/settings"
	"eventsmith.dev/eventsmith/trainer/tensor"
)

// edited gives a copy of a folder with one file changed.
func edited(t *testing.T, dir, name string, edit func(string) string) string {
	t.Helper()
	changed := t.TempDir()
	must(t, os.CopyFS(changed, os.DirFS(dir)))
	content, err := os.ReadFile(filepath.Join(dir, name))
	must(t, err)
	if edit(string(content)) == string(content) {
		t.Fatalf("%s is unchanged", name)
	}
	must(t, os.WriteFile(filepath.Join(changed, name), []byte(edit(string(content))), 0o666))
	return changed
}

// No machine has the memory that these sizes claim, so believing one would end the test.
func TestSizesThatAConfigMerelyClaimsAreNotAllocated(t *testing.T) {
	backend, err := tensor.Choose(settings.CPU, settings.FP32)
	must(t, err)
	for _, kind := range settings.Kinds {
		job := newJob(t, kind.Name, kind.UsesEncoder, examples()[:3], 1)
		modelDir, _ := run(t, job)
		fields := []string{"vocab_size", "hidden_size", "num_hidden_layers", "intermediate_size", "max_position_embeddings", "type_vocab_size"}
		if !kind.UsesEncoder {
			fields = fields[:2]
		}
		for _, field := range fields {
			for _, size := range []int64{1 << 40, 1 << 62, -4} {
				claim := func(config string) string {
					return regexp.MustCompile(`"`+field+`": ?\d+`).ReplaceAllString(config, fmt.Sprintf("%q: %d", field, size))
				}
				dir := edited(t, modelDir, "model.json", claim)
				if _, err := network.Load(dir, backend); !names(err, dir) {
					t.Errorf("a model of %s with %s %d gives %v", kind.Name, field, size, err)
				}
				if !kind.UsesEncoder {
					continue
				}
				claiming := job
				claiming.EncoderDir = edited(t, job.EncoderDir, "config.json", claim)
				if _, err := Run(t.Context(), claiming, t.TempDir()); !names(err, claiming.EncoderDir) {
					t.Errorf("an encoder for %s with %s %d gives %v", kind.Name, field, size, err)
				}
			}
		}
	}
}

func names(err error, path string) bool {
	return err != nil && strings.Contains(err.Error(), path) && !strings.Contains(err.Error(), "internal error")
}

func TestAnEncoderWithAFileCutShortIsRefusedByThatName(t *testing.T) {
	job := newJob(t, "odee", true, examples(), 1)
	whole := edited(t, job.EncoderDir, "vocab.txt", strings.TrimSpace)
	for _, name := range []string{"config.json", "vocab.txt", "tokenizer_config.json", "model.safetensors"} {
		for _, share := range []int{0, 60} {
			job.EncoderDir = edited(t, whole, name, func(text string) string { return strings.TrimSpace(text[:len(text)*share/100]) })
			if _, err := Run(t.Context(), job, t.TempDir()); !names(err, filepath.Join(job.EncoderDir, name)) {
				t.Errorf("%d%% of %s gives %v", share, name, err)
			}
		}
	}
	job.EncoderDir = whole // a last line needs no end
	run(t, job)
}
