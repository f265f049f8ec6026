package bulk

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"eventsmith.dev/eventsmith"
	"eventsmith.dev/eventsmith/experiment/shard"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/worker/download"
)

const logEvery = 30 * time.Second

// Run extracts from one shard of the plan with that digest, unless its part exists. Of the options it
// takes the device and the threads.
func (w Worker) Run(ctx context.Context, digest string, index int, o eventsmith.Options) error {
	return w.do(func(j job) error {
		plan, err := shard.ReadPlan(ctx, j.output)
		switch {
		case err != nil:
			return err
		case plan.Digest() != digest:
			return fmt.Errorf("%s has been planned again since this pod's Job was made; give each Extraction an output of its own", j.output)
		case index < 0 || index >= len(plan.Shards):
			return fmt.Errorf("there is no shard %d, as the plan has %d", index, len(plan.Shards))
		}
		s := plan.Shards[index]
		texts, err := j.fetchTexts(ctx, s)
		if err == nil && texts != "" {
			o.Precision = plan.Precision
			err = j.extract(ctx, plan, s, texts, o)
		}
		if err != nil {
			return err
		}
		slog.Info("finished", "shard", index, "part", s.Name, "documents", s.Documents, "earlier", texts == "")
		return j.settle(ctx)
	})
}

// fetchTexts gives the file that holds a shard's texts, or "" if the shard is finished.
func (j job) fetchTexts(ctx context.Context, s shard.Shard) (string, error) {
	file := filepath.Join(j.Scratch, s.Name)
	// The texts come first, as they go once the part is there: another attempt may finish at any moment.
	fetchErr := download.Object(ctx, j.output, store.Object{Name: inputOf(s.Name), Size: -1}, file, nil)
	if part, err := j.output.Get(ctx, s.Name); err == nil {
		return "", part.Close()
	} else if !errors.Is(err, fs.ErrNotExist) {
		return "", err
	}
	if fetchErr != nil && !errors.Is(fetchErr, fs.ErrNotExist) {
		return "", fetchErr
	}
	if described, err := store.Describe(j.Scratch, s.Name); err != nil || described.SHA256 != s.SHA256 {
		return "", fmt.Errorf("%s/%s is missing or damaged; change spec.rerun, which keeps the finished shards", j.output, inputOf(s.Name))
	}
	return file, nil
}

func (j job) extract(ctx context.Context, plan shard.Plan, s shard.Shard, texts string, o eventsmith.Options) error {
	dir, err := j.fetchModel(ctx, plan)
	if err != nil {
		return err
	}
	model, err := eventsmith.Load(ctx, dir, o)
	if err != nil {
		return fmt.Errorf("%s: %w", plan.Model, err)
	}
	defer model.Close()
	slog.Info("extracting", "part", s.Name, "documents", s.Documents, "device", model.Info().Device, "precision", model.Info().Precision)

	file, err := os.Create(filepath.Join(j.Scratch, "part"))
	if err != nil {
		return err
	}
	done, logged := 0, time.Now()
	err = model.Stream(ctx, corpus.Texts(texts, corpus.Options{Format: "native"}), func(docs []eventsmith.Document) error {
		if done += len(docs); time.Since(logged) > logEvery {
			logged = time.Now()
			slog.Info("extracting", "done", done, "of", s.Documents)
		}
		return corpus.Write(file, docs)
	}, eventsmith.MinConfidence(plan.MinConfidence))
	if err = errors.Join(err, file.Close()); err != nil {
		return err
	}
	return j.output.Put(ctx, s.Name, file.Name())
}
