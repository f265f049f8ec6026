package settings

import "cmp"

// Devices, precisions and recipes. Auto picks by what the hardware has.
const (
	Auto = "auto"
	CPU  = "cpu"
	CUDA = "cuda"

	FP32 = "fp32"
	BF16 = "bf16"
	// Int8 is for prediction only, and applies to the matrix products of a pretrained encoder.
	Int8 = "int8"

	DefaultRecipe = "default"
	// VerbalisedRecipe is the default one with the types' words before every text, as in the paper.
	VerbalisedRecipe = "verbalised"
	PrintedRecipe    = "printed"
)

// The parts that an ablation of ODEE leaves out.
const (
	TriggerTask  = "trigger-task"
	ArgumentTask = "argument-task"
	Sampling     = "sampling"
	Links        = "links"
	// Nothing lets a model or a grid ask for the whole of ODEE.
	Nothing = "nothing"
)

// Ablations lists those parts.
var Ablations = []string{TriggerTask, ArgumentTask, Sampling, Links}

// Training says how one model is trained. Start from Defaults.
type Training struct {
	// Epochs is the most passes over the training data; 0 picks it from the data's size.
	Epochs    int `json:"epochs"`
	BatchSize int `json:"batchSize"`
	// EncoderRate applies to pretrained weights and HeadRate to all others.
	EncoderRate float64 `json:"encoderRate"`
	HeadRate    float64 `json:"headRate"`
	// UsualEncoderRate and UsualHeadRate say that the rate is BERT-base's default, for ForWidth to adapt.
	UsualEncoderRate bool `json:"usualEncoderRate,omitempty"`
	UsualHeadRate    bool `json:"usualHeadRate,omitempty"`
	// Warmup is the share of all steps over which the rates rise; they then fall linearly.
	Warmup      float64 `json:"warmup"`
	WeightDecay float64 `json:"weightDecay"`
	// ClipNorm caps the norm of all gradients together; 0 turns clipping off.
	ClipNorm float64 `json:"clipNorm"`
	Dropout  float64 `json:"dropout"`
	// Patience is how many epochs without a better dev score end training; 0 never stops early.
	Patience int `json:"patience"`
	// WindowTokens is the most tokens of text that a model sees at once, context included.
	WindowTokens int `json:"windowTokens"`
	// Device is Auto, CPU or CUDA, and Precision is Auto, FP32 or BF16.
	Device    string `json:"device"`
	Precision string `json:"precision"`
	// Recipe is DefaultRecipe or, for ODEE only, VerbalisedRecipe or PrintedRecipe.
	Recipe string `json:"recipe"`
	// Without is empty or, for ODEE only, one of Ablations.
	Without string `json:"without,omitempty"`
	// Metric names the dev score that picks the best epoch; empty means the task's usual one.
	Metric string `json:"metric,omitempty"`
}

// Pretrained reports whether a model of this kind starts from the named encoder's weights.
func (k Kind) Pretrained(encoder string) bool { return k.UsesEncoder && encoder != Scratch }

// Defaults gives the settings of a kind of model on an encoder; an empty recipe is the default one.
func Defaults(kind Kind, encoder, recipe string) Training {
	t := Training{
		BatchSize: 16, EncoderRate: 3e-5, HeadRate: 3e-3, Warmup: 0.06, WeightDecay: 0.01, ClipNorm: 5,
		Dropout: 0.2, Patience: 4, WindowTokens: 256,
		Device: Auto, Precision: Auto, Recipe: cmp.Or(recipe, DefaultRecipe),
	}
	if kind.Pretrained(encoder) {
		t.BatchSize, t.HeadRate, t.Dropout, t.ClipNorm = 8, 5e-4, 0.1, 1
		if t.Recipe == PrintedRecipe {
			t.HeadRate, t.Warmup, t.WeightDecay, t.ClipNorm = t.EncoderRate, 0, 0, 0
		} else {
			t.UsualEncoderRate, t.UsualHeadRate = true, true
		}
	}
	return t
}

// ForWidth raises the usual rates for an encoder that is narrower than BERT-base, as it learns too slowly at those.
func (t Training) ForWidth(width int) Training {
	const baseWidth, most = 768, 2
	narrower := min(max(baseWidth/float64(width), 1), most)
	if t.UsualEncoderRate {
		t.EncoderRate *= narrower * narrower
	}
	if t.UsualHeadRate {
		t.HeadRate *= narrower
	}
	return t
}

// Epochs picks their number for training data of that many tokens. Less data needs more passes, and
// a model that starts from nothing and must place spans needs the most.
func (k Kind) Epochs(encoder string, tokens int) int {
	budget, least, most := 5_000_000, 6, 20
	switch {
	case k.Pretrained(encoder):
		budget, least = 3_000_000, 5
	case k.Task == Classifier:
		budget, least, most = 2_500_000, 4, 12
	}
	return min(max(budget/max(1, tokens), least), most)
}
