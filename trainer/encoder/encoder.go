// Package encoder turns tokens into vectors in context: BERT, ERNIE, or a small network from scratch.
package encoder

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"

	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/tensor"
)

// The architectures. Embeddings stands for a model that has no encoder, only its own word vectors.
const (
	BERT       = "bert"
	ERNIE      = "ernie"
	ConvBiLSTM = "conv-bilstm"
	Embeddings = "embeddings"
)

// Encoder reads packed sequences. It works in two steps, so that a model can put vectors of its own
// among the tokens'.
type Encoder interface {
	// Embed gives the tokens' vectors in fp32, [N, Config.Width].
	Embed(p *layers.Pass, ids []int) tensor.Tensor
	// Encode puts embedded rows in context, [N, Config.Width].
	Encode(p *layers.Pass, embedded tensor.Tensor, b *layers.Packed) tensor.Tensor
}

// Config sizes an encoder, in the words of Hugging Face's config.json.
type Config struct {
	Architecture string  `json:"model_type"`
	Vocabulary   int     `json:"vocab_size"`
	Width        int     `json:"hidden_size,omitempty"`
	Layers       int     `json:"num_hidden_layers,omitempty"`
	Heads        int     `json:"num_attention_heads,omitempty"`
	Inner        int     `json:"intermediate_size,omitempty"`
	Activation   string  `json:"hidden_act,omitempty"`
	Epsilon      float64 `json:"layer_norm_eps,omitempty"`
	Positions    int     `json:"max_position_embeddings,omitempty"`
	PositionKind string  `json:"position_embedding_type,omitempty"`
	Segments     int     `json:"type_vocab_size,omitempty"`
	UsesTask     bool    `json:"use_task_id,omitempty"`
	Tasks        int     `json:"task_type_vocab_size,omitempty"`
}

// ScratchConfig sizes the small encoder.
func ScratchConfig(vocabulary int) Config {
	return Config{Architecture: ConvBiLSTM, Vocabulary: vocabulary, Width: 128, Layers: 2}
}

// ReadConfig reads a pretrained encoder's config.json.
func ReadConfig(dir string) (Config, error) {
	path := filepath.Join(dir, "config.json")
	data, err := os.ReadFile(path)
	if err != nil {
		return Config{}, err
	}
	// Older files leave out what was then the only choice.
	c := Config{Architecture: BERT, Activation: "gelu", Epsilon: 1e-12, Segments: 2, Tasks: 3}
	if err = json.Unmarshal(data, &c); err != nil {
		return c, fmt.Errorf("%s: %w", path, err)
	}
	if c.Inner == 0 {
		c.Inner = 4 * c.Width
	}
	if !c.Transformer() {
		return c, fmt.Errorf("%s: model_type is %q; the encoder must be a BERT or an ERNIE", path, c.Architecture)
	}
	if err = c.Validate(); err != nil {
		return c, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

// Validate says why no encoder can be built from c.
func (c Config) Validate() error {
	const mostLayers = 1000
	switch {
	case c.Vocabulary <= 0 || c.Width <= 0:
		return errors.New("vocab_size or hidden_size is missing")
	case c.Architecture == Embeddings:
		return nil
	case c.Layers <= 0 || c.Layers > mostLayers:
		return errors.New("num_hidden_layers is missing or out of range")
	case c.Architecture == ConvBiLSTM:
		return nil
	case !c.Transformer():
		return fmt.Errorf("unknown model_type %q", c.Architecture)
	case c.Heads <= 0 || c.Width%c.Heads != 0:
		return errors.New("num_attention_heads must divide hidden_size")
	case c.Positions < 16:
		return errors.New("max_position_embeddings must be at least 16")
	case c.PositionKind != "" && c.PositionKind != "absolute":
		return fmt.Errorf("position_embedding_type is %q; only absolute positions are supported", c.PositionKind)
	case activations[c.Activation] == nil:
		return fmt.Errorf("hidden_act is %q; only gelu and relu are supported", c.Activation)
	}
	return nil
}

// Transformer reports whether the encoder is a BERT or an ERNIE.
func (c Config) Transformer() bool { return c.Architecture == BERT || c.Architecture == ERNIE }

// Longest is the most tokens that one sequence may have.
func (c Config) Longest() int {
	if c.Transformer() {
		return c.Positions
	}
	return math.MaxInt32
}

// New declares the encoder of a valid config.
func New(ps layers.Params, c Config) Encoder {
	ps = ps.Sub("encoder")
	switch c.Architecture {
	case Embeddings:
		return embeddings{layers.NewEmbedding(ps.Sub("words"), c.Vocabulary, c.Width)}
	case ConvBiLSTM:
		return newScratch(ps, c)
	default:
		return newBERT(ps.In(layers.Pretrained), c)
	}
}

// embeddings gives each token its vector, with no context.
type embeddings struct{ words layers.Embedding }

func (e embeddings) Embed(p *layers.Pass, ids []int) tensor.Tensor { return e.words.Forward(p, ids) }

func (e embeddings) Encode(p *layers.Pass, embedded tensor.Tensor, _ *layers.Packed) tensor.Tensor {
	return embedded.To(p.Compute)
}
