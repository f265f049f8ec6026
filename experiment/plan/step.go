// Package plan turns an experiment into steps with content-addressed keys. It is pure: the local
// runner and the operator observe the store, and ask it what is left to do.
package plan

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/settings"
)

// Step is all that a worker is told. Exactly one of Prepare, Train, Choose, Fuse and Report is set.
type Step struct {
	// Name is unique within an experiment, and safe as a file name.
	Name string `json:"name"`
	// Key is where the step commits its result. Steps that differ only in name share one.
	Key string `json:"key"`
	// Needs lists the keys of the steps that must be committed first.
	Needs []string `json:"needs,omitempty"`

	Prepare *Preparation `json:"prepare,omitempty"`
	Train   *Training    `json:"train,omitempty"`
	Choose  *Choosing    `json:"choose,omitempty"`
	Fuse    *Fusion      `json:"fuse,omitempty"`
	Report  *Reporting   `json:"report,omitempty"`
}

// Preparation reads the user's data and encoders into the store.
type Preparation struct {
	Data   v1alpha1.Data   `json:"data"`
	Schema v1alpha1.Schema `json:"schema,omitzero"`
	// External are the other systems, whose predictions are read too.
	External []v1alpha1.External `json:"external,omitempty"`
	// Encoders are the pretrained ones that some model uses, as the user wrote them.
	Encoders []string `json:"encoders,omitempty"`
	// Views are the ways in which the models that mark spans see text.
	Views []View `json:"views,omitempty"`
	// Metrics are the scores that choose something, which dev must be able to give.
	Metrics []string `json:"metrics"`
	// Dir is the folder that relative paths start from.
	Dir string `json:"dir,omitempty"`
}

// View is a tokeniser and a window size, which together bound a model's scores.
type View struct {
	// Encoder is one of Preparation.Encoders, or settings.Scratch for a vocabulary learned from train.
	Encoder      string `json:"encoder"`
	WindowTokens int    `json:"windowTokens"`
}

// PreparedFile is the file of a prepare step's result that holds Prepared, as JSON.
const PreparedFile = "prepared.json"

// Prepared is the result of the prepare step. Its keys are digests of what they hold.
type Prepared struct {
	Corpus Corpus `json:"corpus"`
	// Encoders gives the key of each of Preparation.Encoders.
	Encoders map[string]string `json:"encoders,omitempty"`
	// External gives the key of each other system's predictions, by its name.
	External map[string]string `json:"external,omitempty"`
	// Findings is the key of what the report says about the data.
	Findings string `json:"findings"`
}

// Corpus holds the keys of the three splits, and the schema of the first.
type Corpus struct {
	Train  string       `json:"train"`
	Dev    string       `json:"dev"`
	Test   string       `json:"test"`
	Schema event.Schema `json:"schema"`
}

// Training trains one model from one seed, and predicts on dev and test.
type Training struct {
	Model  v1alpha1.Resolved `json:"model"`
	Seed   int64             `json:"seed"`
	Corpus Corpus            `json:"corpus"`
	// Encoder is the key of the pretrained encoder, if there is one.
	Encoder string `json:"encoder,omitempty"`
}

// Choosing picks the point of a model's grid that is best on dev. It is not told where test is.
type Choosing struct {
	Points []Trial `json:"points"`
	// Dev is the key of that split.
	Dev    string `json:"dev"`
	Metric string `json:"metric"`
}

// Trial is one point of a grid.
type Trial struct {
	// Keys are those of the seeds that have not failed.
	Keys []string `json:"keys"`
	// Eligible says that the point may win.
	Eligible bool `json:"eligible"`
}

// Fusion fits one fused model on its members' dev candidates.
type Fusion struct {
	Members []Result `json:"members"`
	Corpus  Corpus   `json:"corpus"`
	Metric  string   `json:"metric"`
	// Ablation is v1alpha1.MFEE or HEE, or empty for the whole method.
	Ablation string `json:"ablation,omitempty"`
}

// Reporting scores every result.
type Reporting struct {
	Results  []Result `json:"results"`
	Corpus   Corpus   `json:"corpus"`
	Findings string   `json:"findings"`
	Metric   string   `json:"metric"`
}

// Result points to one seed of a trained or fused model.
type Result struct {
	Name string        `json:"name"`
	Seed int64         `json:"seed"`
	Key  string        `json:"key"`
	Task settings.Task `json:"task"`
	// Kind and Encoder describe a trained model, and Members a fused one.
	Kind    string   `json:"kind,omitempty"`
	Encoder string   `json:"encoder,omitempty"`
	Members []Result `json:"members,omitempty"`
	// Own holds the settings that a trained model has for itself, and VariantOf names the model that it varies.
	Own       map[string]string `json:"own,omitempty"`
	VariantOf string            `json:"variantOf,omitempty"`
	// Points holds this seed at each point of a grid. Key is then that of the choice among them; see Settle.
	Points []Result `json:"points,omitempty"`
	// External says that there are predictions and no model: it is another system, or a fusion with one.
	External bool `json:"external,omitempty"`
	// Failure says why there is no such result.
	Failure string `json:"failure,omitempty"`
}

func (r Result) failed() bool { return r.Failure != "" }

// key addresses a result by everything that it depends on.
func key(folder string, inputs ...any) string {
	hash := sha256.New()
	if err := json.NewEncoder(hash).Encode(inputs); err != nil {
		// Only a NaN could fail, and a spec comes from JSON, which has none.
		panic(err)
	}
	return fmt.Sprintf("%s/%x", folder, hash.Sum(nil)[:16])
}
