package encoder

import (
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/tensor"
	"eventsmith.dev/eventsmith/trainer/wordpiece"
)

// WriteRandom writes a Hugging Face folder for an untrained BERT of the given sizes, so that tests
// need no download.
func WriteRandom(dir string, tokenizer *wordpiece.Tokenizer, c Config) error {
	c.Architecture, c.Activation, c.Epsilon, c.Segments = BERT, "gelu", 1e-12, 2
	c.Vocabulary = max(c.Vocabulary, tokenizer.Size())
	config, err := json.Marshal(c)
	if err != nil {
		return err
	}
	params := layers.NewParams()
	New(params, c)
	return errors.Join(tokenizer.Save(dir), os.WriteFile(filepath.Join(dir, "config.json"), config, 0o644), tensor.Do(func() {
		tensors := map[string]tensor.Tensor{}
		for _, p := range params.All() {
			names := publishedNames(p.Name)
			sizes := slices.Repeat([]int{p.Shape[0] / len(names)}, len(names))
			for i, part := range p.Draw(tensor.CPU, 1).Split(0, sizes...) {
				tensors[names[i]] = part
			}
		}
		layers.Write(filepath.Join(dir, "model.safetensors"), tensors)
	}))
}
