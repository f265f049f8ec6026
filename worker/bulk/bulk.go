// Package bulk is the pods' side of an Extraction: one plans the shards, and each of the others
// extracts from one. Package shard describes what they share.
package bulk

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"path"
	"strings"

	"eventsmith.dev/eventsmith/experiment/shard"
	"eventsmith.dev/eventsmith/experiment/store"
)

// Worker says where a pod works.
type Worker struct {
	// Store holds experiments' results, and is what prefixes count from.
	Store store.Store
	// Output is a prefix or an s3:// location.
	Output string
	// Scratch is a local folder; "" is the system's temporary one.
	Scratch string
}

// job is a Worker at work, with a scratch folder of its own.
type job struct {
	Worker
	output store.Store
}

func (w Worker) do(work func(job) error) error {
	output, err := store.Open(shard.Locate(w.Store, w.Output))
	if err != nil {
		return err
	}
	if w.Scratch, err = os.MkdirTemp(w.Scratch, "eventsmith-"); err != nil {
		return err
	}
	w.Store = store.Patient(w.Store)
	return errors.Join(work(job{w, store.Patient(output)}), os.RemoveAll(w.Scratch))
}

func inputOf(part string) string { return path.Join(shard.InputFolder, part) }

// settle removes the parts and texts that the current plan has no use for, and marks the output if it
// is whole. It lists before it reads the plan, so it never takes a newer plan's objects for stale ones.
func (j job) settle(ctx context.Context) error {
	present, err := shard.Names(ctx, j.output)
	if err != nil {
		return err
	}
	plan, err := shard.ReadPlan(ctx, j.output)
	if err != nil {
		return err
	}
	needed := map[string]bool{}
	for _, s := range plan.Shards {
		needed[s.Name], needed[inputOf(s.Name)] = true, !present[s.Name]
	}
	for name := range present {
		if shard.IsPart(strings.TrimPrefix(name, shard.InputFolder+"/")) && !needed[name] {
			if err := j.output.Delete(ctx, name); err != nil {
				return err
			}
		}
	}
	progress := plan.Progress(present)
	if progress.ShardsDone < progress.Shards {
		return nil
	}
	summary, err := json.Marshal(map[string]any{"plan": progress.Digest, "model": plan.Model, "parts": progress.Shards, "documents": progress.Documents})
	if err != nil {
		return err
	}
	return j.output.Write(ctx, shard.SuccessFile, append(summary, '\n'))
}
