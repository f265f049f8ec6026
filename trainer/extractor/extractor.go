// Package extractor opens a model folder, single or fused, and finds events in text.
package extractor

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/folder"
	"eventsmith.dev/eventsmith/trainer/fusion"
	"eventsmith.dev/eventsmith/trainer/network"
	"eventsmith.dev/eventsmith/trainer/tensor"
)

// Options say where a model runs. The zero value picks by the hardware.
type Options struct {
	// Device and Precision are named as in package settings.
	Device, Precision string
	// Threads is how many cores to use, for every model in the process; 0 means all.
	Threads int
}

// Extractor is a loaded model.
type Extractor struct {
	networks []*network.Network
	fusion   *fusion.Model // nil for a single model
}

// A fused folder has this kind, and its members' folders in one of this name.
const (
	fusedKind     = "fusion"
	membersFolder = "members"
)

type header struct {
	Kind string `json:"kind"`
}

// Open loads a model folder. Close it.
func Open(dir string, o Options) (*Extractor, error) {
	var h header
	if err := folder.Read(dir, folder.Model, &h); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is not a model folder: it has no %s; a run leaves its models in OUT/models/NAME", dir, folder.Model)
	} else if err != nil {
		return nil, err
	}
	backend, err := tensor.Choose(o.Device, o.Precision)
	if err != nil {
		return nil, err
	}
	if err = tensor.SetThreads(o.Threads); err != nil {
		return nil, err
	}
	e, dirs := &Extractor{}, []string{dir}
	if h.Kind == fusedKind {
		if e.fusion, err = fusion.Load(dir); err != nil {
			return nil, err
		}
		dirs = nil
		for _, member := range e.fusion.Members {
			dirs = append(dirs, filepath.Join(dir, membersFolder, member.Name))
		}
	}
	for _, dir := range dirs {
		n, err := network.Load(dir, backend)
		if err != nil {
			return nil, errors.Join(err, e.Close())
		}
		e.networks = append(e.networks, n)
		if e.fusion != nil && !reflect.DeepEqual(n.Schema, e.fusion.Schema) {
			return nil, errors.Join(fmt.Errorf("%s has other event types or roles than the fusion that holds it", dir), e.Close())
		}
	}
	return e, nil
}

// Schema lists what the model can find.
func (e *Extractor) Schema() event.Schema { return e.networks[0].Schema }

// Candidates gives what a single model considers possible in each document.
func (e *Extractor) Candidates(ctx context.Context, docs []event.Document) ([]candidate.Set, error) {
	if e.fusion != nil {
		return nil, errors.New("a fused model has no candidates of its own")
	}
	return e.networks[0].Candidates(ctx, docs)
}

// Extract gives the documents' ids and texts with the events found in them.
func (e *Extractor) Extract(ctx context.Context, docs []event.Document) ([]event.Document, error) {
	if e.Schema().BySentence {
		return bySentence(docs, func(sentences []event.Document) ([]event.Document, error) { return e.extract(ctx, sentences) })
	}
	return e.extract(ctx, docs)
}

func (e *Extractor) extract(ctx context.Context, docs []event.Document) ([]event.Document, error) {
	sets := make([][]candidate.Set, len(e.networks))
	for i, n := range e.networks {
		var err error
		if sets[i], err = n.Candidates(ctx, docs); err != nil {
			return nil, err
		}
	}
	if e.fusion != nil {
		return e.fusion.Fuse(docs, sets)
	}
	return candidate.Documents(docs, sets[0], e.Schema(), e.networks[0].Thresholds), nil
}

// Close releases the model.
func (e *Extractor) Close() error {
	var errs []error
	for _, n := range e.networks {
		errs = append(errs, n.Close())
	}
	if e.fusion != nil {
		e.fusion.Close()
	}
	return errors.Join(errs...)
}

// SaveFused writes all of a fused model's folder but members/NAME, which are copies of the members' folders.
func SaveFused(dir string, m *fusion.Model) error {
	if err := m.Save(dir); err != nil {
		return err
	}
	return folder.Write(dir, folder.Model, header{fusedKind})
}
