// Package settings names the model kinds and resolves how each is trained. It needs no cgo, so the
// operator and the plan share it with the trainer.
package settings

import "slices"

// Scratch names the small encoder that is trained from nothing.
const Scratch = "scratch"

// Task is what a kind of model predicts, and so which level of the fusion it feeds.
type Task string

// The tasks.
const (
	// Joint models find whole events.
	Joint Task = "joint"
	// Classifier models find event types only.
	Classifier Task = "classifier"
	// Tagger models find triggers and arguments, given a type.
	Tagger Task = "tagger"
	// Flat models find triggers and arguments that do not overlap. They are for comparison, and join no fusion.
	Flat Task = "flat"
)

// Kind describes one architecture.
type Kind struct {
	Name string
	Task Task
	// UsesEncoder is false for models that learn their own embeddings and ignore `encoder`.
	UsesEncoder bool
	// Revision rises whenever the same settings would train a different model, so that cached
	// results are not reused.
	Revision int
}

// Kinds lists every architecture.
var Kinds = slices.Concat(DefaultKinds, []Kind{
	{Name: "bert-softmax", Task: Flat, UsesEncoder: true, Revision: 3},
	{Name: "bert-crf", Task: Flat, UsesEncoder: true, Revision: 3},
	{Name: "bert-crf-joint", Task: Flat, UsesEncoder: true, Revision: 3},
})

// DefaultKinds are those of an experiment that lists no models, in the order of the report.
var DefaultKinds = []Kind{
	{Name: "odee", Task: Joint, UsesEncoder: true, Revision: 4},
	{Name: "rnn-attention", Task: Classifier, Revision: 3},
	{Name: "bert-rcnn", Task: Classifier, UsesEncoder: true, Revision: 3},
	{Name: "ernie-dpcnn", Task: Classifier, UsesEncoder: true, Revision: 3},
	{Name: "bert-bilstm-crf", Task: Tagger, UsesEncoder: true, Revision: 4},
	{Name: "idcnn", Task: Tagger, Revision: 4},
	{Name: "bert-globalpointer", Task: Tagger, UsesEncoder: true, Revision: 4},
}

// KindNamed looks a kind up.
func KindNamed(name string) (Kind, bool) {
	at := slices.IndexFunc(Kinds, func(k Kind) bool { return k.Name == name })
	if at < 0 {
		return Kind{}, false
	}
	return Kinds[at], true
}
