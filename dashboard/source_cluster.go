package dashboard

import (
	"context"
	"path"
	"strings"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/store"
)

// Cluster is the Source of an operator. List is called for every page, so it should read a cache.
type Cluster struct {
	List  func(context.Context) ([]v1alpha1.Experiment, error)
	Store store.Store
}

func (c Cluster) experiments(ctx context.Context) ([]Experiment, error) {
	listed, err := c.List(ctx)
	all := make([]Experiment, len(listed))
	for i := range listed {
		all[i] = Experiment{Name: listed[i].Name, Status: listed[i].Status, models: listed[i].Spec.Models}
	}
	return all, err
}

func (c Cluster) results(ctx context.Context, e Experiment) (files, error) {
	key, stored := e.reportKey()
	if !stored {
		return files{}, noReport
	}
	manifest, err := c.lookup(ctx, key)
	return files{c.Store, manifest.Object}, err
}

func (c Cluster) lookup(ctx context.Context, key string) (store.Manifest, error) {
	manifest, found, err := store.Lookup(ctx, c.Store, key)
	if err == nil && !found {
		err = missing(key + " has gone from the store. Change the experiment's spec.rerun to make it again.")
	}
	return manifest, err
}

func (c Cluster) log(ctx context.Context, e Experiment, step string) ([]piece, error) {
	parts, err := record.StepLogs(ctx, c.Store, e.Name, step)
	pieces := make([]piece, len(parts))
	for i, part := range parts {
		pieces[i] = piece{store: c.Store, Object: part.Object}
	}
	return pieces, err
}

func (c Cluster) model(ctx context.Context, e Experiment, name string) ([]piece, error) {
	result, err := record.Best(ctx, c.Store, e.Name, name)
	if err != nil {
		return nil, err
	}
	parts, err := record.ModelParts(ctx, c.Store, result)
	if err != nil {
		return nil, err
	}
	var pieces []piece
	for _, part := range parts {
		manifest, err := c.lookup(ctx, part.Key)
		if err != nil {
			return nil, err
		}
		for _, file := range manifest.Select(record.ModelDir) {
			object, _ := manifest.Object(file.Name)
			pieces = append(pieces, piece{
				store: c.Store, Name: object, Size: file.Size,
				path: path.Join(part.Path, strings.TrimPrefix(file.Name, record.ModelDir+"/")), sha256: file.SHA256,
			})
		}
	}
	return pieces, nil
}

func (c Cluster) curves(Experiment) store.Store { return c.Store }
