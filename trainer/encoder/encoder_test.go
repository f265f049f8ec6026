package encoder_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/trainer/encoder"
	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/tensor"
)

var fp32 = tensor.Backend{Device: tensor.CPU, Compute: tensor.Float32}

func near(t *testing.T, name string, got, want []float32) {
	t.Helper()
	if len(got) != len(want) || len(got) == 0 {
		t.Fatalf("%s has %d values, want %d", name, len(got), len(want))
	}
	for i := range got {
		if !(math.Abs(float64(got[i]-want[i])) <= 1e-4) {
			t.Fatalf("%s[%d] = %g, PyTorch has %g", name, i, got[i], want[i])
		}
	}
}

func TestOutputsAndGradientsMatchPyTorch(t *testing.T) {
	for _, name := range []string{encoder.BERT, encoder.ERNIE} {
		t.Run(name, func(t *testing.T) {
			if err := tensor.Do(func() { compareWithReference(t, name) }); err != nil {
				t.Fatal(err)
			}
		})
	}
}

func compareWithReference(t *testing.T, name string) {
	dir := filepath.Join("testdata", name)
	config, err := encoder.ReadConfig(dir)
	tensor.Must(err)
	if config.Architecture != name {
		t.Errorf("architecture = %s", config.Architecture)
	}
	published, err := encoder.OpenPretrained(dir, tensor.CPU)
	tensor.Must(err)
	defer published.Close()
	reference, err := layers.Open(filepath.Join(dir, "reference.safetensors"), tensor.CPU)
	tensor.Must(err)
	defer reference.Close()
	ints := func(name string) []int64 {
		stored, err := reference.Read(name)
		tensor.Must(err)
		return tensor.CPU.FromBytes(stored.Data, tensor.Int64, stored.Shape...).Ints()
	}

	params := layers.NewParams()
	e := encoder.New(params, config)
	params.Fill(fp32, true, published.Param)
	defer params.Free()

	var sequences [][]int
	ids, n := ints("ids"), 0
	for _, length := range ints("lengths") {
		var sequence []int
		for range length {
			sequence, n = append(sequence, int(ids[n])), n+1
		}
		sequences = append(sequences, sequence)
	}
	pass := layers.NewTraining(fp32, nil, 0, 0)
	defer pass.Close()
	tensor.WithGradients(func() {
		packed := layers.Pack(pass, sequences)
		output := e.Encode(pass, e.Embed(pass, packed.IDs), packed).Narrow(0, 0, n)
		near(t, "output", output.Floats(), reference.Tensor("output", n, config.Width).Floats())
		output.Mul(reference.Tensor("probe", n, config.Width)).Total().Backward()
	})

	compared := 0
	for _, p := range params.All() {
		gradient, rows := pass.Gradient(p)
		if rows.Defined() {
			dense := tensor.CPU.Zeros(tensor.Float32, p.Shape...)
			dense.SetRows(rows, gradient)
			gradient = dense
		}
		names := encoder.PublishedNames(p.Name)
		var want []float32
		for _, name := range names {
			shape := append([]int{p.Shape[0] / len(names)}, p.Shape[1:]...)
			want = append(want, reference.Tensor("grad."+name, shape...).Floats()...)
			compared++
		}
		near(t, "gradient of "+p.Name, gradient.Floats(), want)
	}
	if want := len(reference.Names()) - 4; compared != want {
		t.Errorf("compared %d gradients, but PyTorch's model has %d", compared, want)
	}
}

func TestConfigsThatCannotBeBuiltAreRefusedByName(t *testing.T) {
	const sizes = `"vocab_size": 9, "hidden_size": 8, "num_hidden_layers": 1, "max_position_embeddings": 64, `
	for config, want := range map[string]string{
		`{` + sizes + `"num_attention_heads": 2, "model_type": "roberta"}`:                   "roberta",
		`{` + sizes + `"num_attention_heads": 3}`:                                            "num_attention_heads",
		`{` + sizes + `"num_attention_heads": 2, "hidden_act": "swish"}`:                     "swish",
		`{` + sizes + `"num_attention_heads": 2, "position_embedding_type": "relative_key"}`: "relative_key",
		`{}`: "vocab_size",
		`{`:  "config.json",
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "config.json"), []byte(config), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := encoder.ReadConfig(dir); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: error = %v, want one that names %s", config, err, want)
		}
	}
}

func TestWeightsOfAnotherShapeAreRefusedByFile(t *testing.T) {
	dir := filepath.Join("testdata", "bert")
	err := tensor.Do(func() {
		config, err := encoder.ReadConfig(dir)
		tensor.Must(err)
		config.Inner *= 2
		published, err := encoder.OpenPretrained(dir, tensor.CPU)
		tensor.Must(err)
		defer published.Close()
		params := layers.NewParams()
		defer params.Free()
		encoder.New(params, config)
		params.Fill(fp32, false, published.Param)
	})
	if err == nil || !strings.Contains(err.Error(), "model.safetensors") || !strings.Contains(err.Error(), "intermediate.dense") {
		t.Errorf("error = %v", err)
	}
}
