// Package network is one neural model with all that it needs to read text: the table of
// architectures, the folder that a model is stored in, and prediction over whole documents.
package network

import (
	"fmt"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/encoder"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/flat"
	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/mfhee/classify"
	"eventsmith.dev/eventsmith/trainer/mfhee/tag"
	"eventsmith.dev/eventsmith/trainer/model"
	"eventsmith.dev/eventsmith/trainer/odee"
	"eventsmith.dev/eventsmith/trainer/tensor"
	"eventsmith.dev/eventsmith/trainer/window"
	"eventsmith.dev/eventsmith/trainer/wordpiece"
)

// architectures has a line for each of settings.Kinds.
var architectures = map[string]struct {
	build func(model.Spec) model.Model
	// embedding is the width of the word vectors of a kind that uses no encoder.
	embedding int
}{
	"odee":               {build: odee.New},
	"rnn-attention":      {build: classify.NewRNNAttention, embedding: classify.RNNAttentionEmbedding},
	"bert-rcnn":          {build: classify.NewRCNN},
	"ernie-dpcnn":        {build: classify.NewDPCNN},
	"bert-bilstm-crf":    {build: tag.NewBiLSTMCRF},
	"idcnn":              {build: tag.NewIDCNN, embedding: tag.IDCNNEmbedding},
	"bert-globalpointer": {build: tag.NewGlobalPointer},
	"bert-softmax":       {build: flat.NewSoftmax},
	"bert-crf":           {build: flat.NewCRF},
	"bert-crf-joint":     {build: flat.NewJointCRF},
}

// Config is everything about a network but its weights and vocabulary.
type Config struct {
	Kind   string `json:"kind"`
	Recipe string `json:"recipe"`
	// Without is the part that an ablation left out.
	Without string `json:"without,omitempty"`
	// EncoderName says where the encoder came from.
	EncoderName string         `json:"encoderName"`
	Encoder     encoder.Config `json:"encoder"`
	// Tokens is the size of vocab.txt, which may be less than the encoder has room for.
	Tokens       int                  `json:"tokens"`
	WindowTokens int                  `json:"windowTokens"`
	Thresholds   candidate.Thresholds `json:"thresholds"`
	Schema       event.Schema         `json:"schema"`
	// InsideWords are the labels whose spans may start or end inside a word, as they do in train.
	InsideWords []Label `json:"insideWords,omitempty"`
}

// Network is a model, ready to read documents once its Params are filled.
type Network struct {
	Config
	Backend tensor.Backend
	Params  layers.Params
	Model   model.Model
	Cutter  window.Cutter
}

// UntrainedEncoder sizes the encoder of a kind that starts from no pretrained one.
func UntrainedEncoder(kind string, vocabulary int) encoder.Config {
	if width := architectures[kind].embedding; width > 0 {
		return encoder.Config{Architecture: encoder.Embeddings, Vocabulary: vocabulary, Width: width}
	}
	return encoder.ScratchConfig(vocabulary)
}

// New declares a network. It makes no tensors.
func New(c Config, tokenizer *wordpiece.Tokenizer, b tensor.Backend) (*Network, error) {
	architecture, ok := architectures[c.Kind]
	switch {
	case !ok:
		return nil, fmt.Errorf("unknown kind of model %q", c.Kind)
	case len(c.Schema.Types) == 0:
		return nil, fmt.Errorf("%s has no event types to learn", c.Kind)
	case c.WindowTokens <= 0:
		return nil, fmt.Errorf("windowTokens is %d, and must be positive", c.WindowTokens)
	case tokenizer.Size() > c.Encoder.Vocabulary:
		return nil, fmt.Errorf("vocab.txt has %d entries, but the encoder has vectors for %d", tokenizer.Size(), c.Encoder.Vocabulary)
	}
	if err := c.Encoder.Validate(); err != nil {
		return nil, err
	}
	n := &Network{Config: c, Backend: b, Params: layers.NewParams()}
	n.Model = architecture.build(model.Spec{
		Params: n.Params, Encoder: c.Encoder, Tokenizer: tokenizer, Schema: c.Schema,
		Recipe: c.Recipe, Without: c.Without,
	})
	n.Cutter = window.Cutter{
		Tokenizer: tokenizer, Schema: c.Schema, MaxTokens: min(c.WindowTokens, c.Encoder.Longest()-n.Model.Overhead()),
	}
	return n, nil
}

// Close releases the weights.
func (n *Network) Close() error { return tensor.Do(n.Params.Free) }
