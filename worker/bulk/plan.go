package bulk

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"

	"eventsmith.dev/eventsmith"
	"eventsmith.dev/eventsmith/experiment/shard"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/settings"
)

// Request is what an Extraction asks for.
type Request struct {
	// Model is as for eventsmith.Load. Input is a prefix, object or glob, in the store or on s3://.
	Model, Input  string
	Reading       corpus.Options
	Precision     string
	MinConfidence float32
	Parallelism   int
}

const (
	// shardBytes bounds the work that a lost pod costs, and still makes loading the model worth while.
	shardBytes = 8 << 20
	// fewestRounds gives each pod more than one shard, so that a slow one holds up less.
	fewestRounds = 2
	maxShards    = 10_000
)

// Plan reads and checks all the input, cuts it into shards, and stores those that are not finished.
// It removes the parts that another input, model or setting made.
func (w Worker) Plan(ctx context.Context, r Request) error {
	if err := errors.Join(shard.CheckPrefixes(r.Input, w.Output), eventsmith.CheckConfidence(r.MinConfidence)); err != nil {
		return err
	}
	if r.Precision == settings.Auto {
		r.Precision = ""
	} else if !slices.Contains([]string{"", settings.FP32, settings.BF16, settings.Int8}, r.Precision) {
		return errors.New("the precision is none of auto, fp32, bf16 and int8")
	}
	return w.do(func(j job) error {
		plan := shard.Plan{
			Format: shard.Format, Input: shard.Locate(j.Store, strings.TrimSuffix(r.Input, "/")),
			Precision: r.Precision, MinConfidence: r.MinConfidence,
		}
		earlier, present, err := j.claim(ctx, plan.Input)
		if err != nil {
			return err
		}
		if err := j.pinModel(ctx, r.Model, &plan); err != nil {
			return err
		}
		texts, err := j.spool(ctx, plan.Input, r.Reading)
		if err != nil {
			return err
		}
		defer texts.Close()
		plan.InputDigest, plan.Cuts = texts.digest, shardCount(texts.weight, r.Parallelism)
		if earlier.InputDigest == plan.InputDigest && earlier.ModelDigest == plan.ModelDigest {
			plan.Cuts = earlier.Cuts // so that a new parallelism keeps the finished shards
		}
		if err := texts.cut(&plan, j.Scratch); err != nil {
			return err
		}
		return j.publish(ctx, plan, present)
	})
}

func shardCount(weight int64, parallelism int) int {
	pods := int64(max(1, parallelism))
	return int(min(maxShards, pods*max(fewestRounds, 1+weight/(pods*shardBytes))))
}

// claim gives the output's plan so far and its objects, unless the output belongs to something else.
func (j job) claim(ctx context.Context, input string) (earlier shard.Plan, present map[string]bool, err error) {
	if present, err = shard.Names(ctx, j.output); err != nil {
		return earlier, nil, err
	}
	switch earlier, err = shard.ReadPlan(ctx, j.output); {
	case errors.Is(err, fs.ErrNotExist) && len(present) == 0:
		err = nil
	case errors.Is(err, fs.ErrNotExist):
		err = fmt.Errorf("%s holds objects that no Extraction made; choose another output, or empty it", j.output)
	case err == nil && earlier.Input != input:
		err = fmt.Errorf("%s holds the events of %s; choose another output, or empty it", j.output, earlier.Input)
	}
	return earlier, present, err
}

func (j job) publish(ctx context.Context, plan shard.Plan, present map[string]bool) error {
	text, err := json.MarshalIndent(plan, "", "  ")
	if err != nil {
		return err
	}
	progress := plan.Progress(present)
	if progress.ShardsDone < progress.Shards {
		if err := j.output.Delete(ctx, shard.SuccessFile); err != nil {
			return err
		}
	}
	if err := j.output.Write(ctx, shard.PlanFile, text); err != nil {
		return err
	}
	for _, s := range plan.Shards {
		if present[s.Name] {
			continue
		}
		if err := j.output.Put(ctx, inputOf(s.Name), filepath.Join(j.Scratch, s.Name)); err != nil {
			return err
		}
	}
	slog.Info("planned", "plan", progress.Digest, "model", plan.Model, "documents", progress.Documents, "shards", progress.Shards, "finished", progress.ShardsDone)
	return j.settle(ctx)
}
