// Package eventsmith finds events in text with a model that Eventsmith has trained. The CLI, the HTTP
// server and the pods of an Extraction all go through it.
//
//	model, err := eventsmith.Load(ctx, "out/first/models/odee", eventsmith.Options{})
//	...
//	defer model.Close()
//	doc, err := model.Extract(ctx, "TNF induces ICAM-1 expression.")
//
// It needs cgo, libtorch and LightGBM. Without cgo it compiles, and Load fails.
package eventsmith

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"os"
	"strings"
	"unicode/utf8"

	"eventsmith.dev/eventsmith/experiment/redact"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/worker/locate"
)

type (
	// Document is a text with its events. Offsets count the text's code points, not its bytes.
	Document = event.Document
	// Event is something that a text says happened.
	Event = event.Event
	// Argument is a span that plays a role in an event.
	Argument = event.Argument
	// Schema lists the event types, roles and attributes that a model can find.
	Schema = event.Schema
)

// Options say how a model runs. The zero value picks by the hardware.
type Options struct {
	// Device is "auto", "cpu" or "cuda".
	Device string
	// Precision is "auto", "fp32", "bf16" or "int8".
	Precision string
	// Threads is how many cores to use, for every model in the process; 0 means all.
	Threads int
	// Store holds the results that a location "experiment:NAME" refers to.
	Store store.Store
}

// Model is a loaded model. It is safe for concurrent use: calls that overlap share batches, and a
// large call gives way to small ones.
type Model struct {
	engine engine
	name   string
}

// engine is an extractor.Extractor, which only a build with cgo has.
type engine interface {
	Extract(ctx context.Context, docs []Document, minConfidence float32) ([]Document, error)
	Stream(ctx context.Context, docs iter.Seq2[Document, error], minConfidence float32, emit func([]Document) error) error
	Schema() Schema
	Backend() (device, precision string)
	Calibrated() bool
	Batches() int64
	Close() error
}

// Load opens the model at a location: a model's folder, a run's folder (its best model), either of
// them on s3://, or "experiment:NAME" or "experiment:NAME/MODEL" in Options.Store. Close it.
func Load(ctx context.Context, location string, o Options) (*Model, error) {
	if o.Threads < 0 {
		return nil, errors.New("the number of threads must not be negative")
	}
	found, err := locate.Model(ctx, location, o.Store, os.TempDir())
	if err != nil {
		return nil, err
	}
	defer found.Remove()
	e, err := open(found.Dir, o)
	if err != nil {
		if strings.Contains(err.Error(), found.Dir) && found.Dir != found.Location {
			// A downloaded copy is gone by the time that anyone reads this.
			err = errors.New(strings.ReplaceAll(err.Error(), found.Dir, redact.URL(found.Location)))
		}
		return nil, err
	}
	return &Model{engine: e, name: redact.URL(found.Location)}, nil
}

// Option changes one call.
type Option func(*call)

type call struct{ minConfidence float32 }

// MinConfidence keeps just the events and arguments of at least confidence p, from 0 to 1. A high
// value gives more precision than the model's own thresholds, and a low one more recall. 0 means those
// thresholds, which gave the best score on dev.
func MinConfidence(p float32) Option { return func(c *call) { c.minConfidence = p } }

// CheckConfidence fails unless p can be given to MinConfidence.
func CheckConfidence(p float32) error {
	if p >= 0 && p <= 1 {
		return nil
	}
	return fmt.Errorf("the minimum confidence is %g, but must be from 0 to 1, such as 0.9", p)
}

func newCall(options []Option) (c call, err error) {
	for _, apply := range options {
		apply(&c)
	}
	return c, CheckConfidence(c.minConfidence)
}

// Extract finds the events in a text of any length.
func (m *Model) Extract(ctx context.Context, text string, options ...Option) (Document, error) {
	found, err := m.ExtractAll(ctx, []Document{{Text: text}}, options...)
	if err != nil {
		return Document{}, err
	}
	return found[0], nil
}

// ExtractAll gives copies of the documents with the events found in their texts.
func (m *Model) ExtractAll(ctx context.Context, docs []Document, options ...Option) ([]Document, error) {
	c, err := newCall(options)
	for i := 0; err == nil && i < len(docs); i++ {
		err = checkText(docs[i])
	}
	if err != nil {
		return nil, err
	}
	return m.engine.Extract(ctx, docs, c.minConfidence)
}

// Stream is ExtractAll for any number of documents, in flat memory. It calls emit with a few at a
// time, in order and from another goroutine, and does not wait for more when the source pauses. It
// ends at the first error, after emitting what came before.
func (m *Model) Stream(ctx context.Context, docs iter.Seq2[Document, error], emit func([]Document) error, options ...Option) error {
	c, err := newCall(options)
	if err != nil {
		return err
	}
	checked := func(yield func(Document, error) bool) {
		docs(func(doc Document, err error) bool {
			if err == nil {
				err = checkText(doc)
			}
			return yield(doc, err)
		})
	}
	return m.engine.Stream(ctx, checked, c.minConfidence, emit)
}

// checkText refuses bytes that no offset in code points could cut out again.
func checkText(doc Document) error {
	if !utf8.ValidString(doc.Text) {
		return fmt.Errorf("the text %.40q is not valid UTF-8; convert it first", doc.Text)
	}
	return nil
}

// Schema lists what the model can find. Do not change it.
func (m *Model) Schema() Schema { return m.engine.Schema() }

// Info describes a loaded model.
type Info struct {
	// Location names the model itself, even where Load was given a run or an experiment.
	Location  string `json:"location"`
	Device    string `json:"device"`
	Precision string `json:"precision"`
	// Calibrated is false if the folder has no calibration, so that confidences only rank.
	Calibrated bool `json:"calibrated"`
	// Batches counts those that its networks have run.
	Batches int64 `json:"-"`
}

// Info describes the model as it is now.
func (m *Model) Info() Info {
	info := Info{Location: m.name, Calibrated: m.engine.Calibrated(), Batches: m.engine.Batches()}
	info.Device, info.Precision = m.engine.Backend()
	return info
}

// Close waits for the calls in progress and frees the model's memory. Later calls fail, and so does the
// rest of a Stream.
func (m *Model) Close() error { return m.engine.Close() }
