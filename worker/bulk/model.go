package bulk

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/shard"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/trainer/folder"
	"eventsmith.dev/eventsmith/worker/locate"
)

// pinModel records in the plan which model a location names now. It checks that this is a model, since
// the plan will remove the parts that another one made.
func (j job) pinModel(ctx context.Context, location string, plan *shard.Plan) error {
	found, err := locate.Model(ctx, location, j.Store, j.Scratch)
	if err != nil {
		return err
	}
	defer found.Remove()
	if err := folder.Read(found.Dir, folder.Model, new(any)); errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s is not a model folder: it has no %s", found.Location, folder.Model)
	}
	if err := folder.Verify(found.Dir); err != nil {
		return fmt.Errorf("%s: %w", found.Location, err)
	}
	plan.Model, plan.Result = found.Location, found.Result
	plan.ModelDigest, err = store.DigestOf(found.Dir)
	return err
}

// fetchModel gives the folder of the very model that the plan has pinned.
func (j job) fetchModel(ctx context.Context, plan shard.Plan) (dir string, err error) {
	found := locate.Found{Dir: filepath.Join(j.Scratch, "model")}
	if plan.Result != nil {
		err = record.FetchModel(ctx, j.Store, *plan.Result, found.Dir)
	} else {
		found, err = locate.Model(ctx, plan.Model, nil, j.Scratch)
	}
	if err != nil {
		return "", err
	}
	digest, err := store.DigestOf(found.Dir)
	if err == nil && digest != plan.ModelDigest {
		err = fmt.Errorf("%s has changed since the Extraction began; change spec.rerun to use the new model throughout", plan.Model)
	}
	return found.Dir, err
}
