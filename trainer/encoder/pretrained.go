package encoder

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/tensor"
)

// published translates our parameter names into Hugging Face's.
var published = strings.NewReplacer(
	"encoder.words.", "embeddings.word_embeddings.",
	"encoder.positions.", "embeddings.position_embeddings.",
	"encoder.segments.", "embeddings.token_type_embeddings.",
	"encoder.tasks.", "embeddings.task_type_embeddings.",
	"encoder.norm.", "embeddings.LayerNorm.",
	".attended.", ".attention.output.dense.",
	".first.", ".attention.output.LayerNorm.",
	".up.", ".intermediate.dense.",
	".down.", ".output.dense.",
	".second.", ".output.LayerNorm.",
)

// publishedNames lists the published tensors that, stacked, make one of our parameters.
func publishedNames(name string) []string {
	name = published.Replace(name)
	if !strings.Contains(name, ".qkv.") {
		return []string{name}
	}
	var names []string
	for _, part := range []string{"query", "key", "value"} {
		names = append(names, strings.Replace(name, ".qkv.", ".attention.self."+part+".", 1))
	}
	return names
}

// Pretrained is a published encoder's weights.
type Pretrained struct {
	*layers.Reader
	path string
	// stored finds a tensor whatever its prefix, and whether LayerNorm says weight or gamma.
	stored map[string]string
}

// OpenPretrained opens the weights in a Hugging Face folder. Close them.
func OpenPretrained(dir string, device tensor.Device) (*Pretrained, error) {
	for _, file := range []string{"model.safetensors", "pytorch_model.bin"} {
		path := filepath.Join(dir, file)
		if _, err := os.Stat(path); os.IsNotExist(err) {
			continue
		}
		reader, err := layers.Open(path, device)
		if err != nil {
			return nil, err
		}
		w := &Pretrained{Reader: reader, path: path, stored: map[string]string{}}
		current := strings.NewReplacer("LayerNorm.gamma", "LayerNorm.weight", "LayerNorm.beta", "LayerNorm.bias")
		for _, name := range reader.Names() {
			w.stored[current.Replace(strings.TrimPrefix(strings.TrimPrefix(name, "bert."), "ernie."))] = name
		}
		return w, nil
	}
	return nil, fmt.Errorf("%s holds neither model.safetensors nor pytorch_model.bin", dir)
}

// Param gives the published values of one of the encoder's parameters.
func (w *Pretrained) Param(p *layers.Param) tensor.Tensor {
	names := publishedNames(p.Name)
	shape := append([]int{p.Shape[0] / len(names)}, p.Shape[1:]...)
	var parts []tensor.Tensor
	for _, name := range names {
		stored, ok := w.stored[name]
		if !ok {
			tensor.Fail("%s lacks %s: it does not hold the model that config.json describes", w.path, name)
		}
		parts = append(parts, w.Tensor(stored, shape...))
	}
	if len(parts) == 1 {
		return parts[0]
	}
	return tensor.Cat(0, parts...)
}
