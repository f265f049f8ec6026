//go:build cgo

package worker

import (
	"context"
	"testing"
	"time"

	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/internal/servertest"
	"eventsmith.dev/eventsmith/trainer/encoder"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/settings"
	"eventsmith.dev/eventsmith/trainer/synthetic"
	"eventsmith.dev/eventsmith/trainer/train"
	"eventsmith.dev/eventsmith/trainer/wordpiece"
)

// timed notes how long each save takes, upload included.
type timed struct {
	checkpoints
	took *[]time.Duration
}

func (c timed) Latest(context.Context) (string, error) { return "", nil }

func (c timed) Save(ctx context.Context, position int, write func(string) error) error {
	defer func(start time.Time) { *c.took = append(*c.took, time.Since(start)) }(time.Now())
	return c.checkpoints.Save(ctx, position, write)
}

// BenchmarkBERTBaseCheckpoint saves ODEE on BERT-base to MinIO. The share for which training is held up is
// that of the shortest time that the default leaves between saves.
func BenchmarkBERTBaseCheckpoint(b *testing.B) {
	const shortestPause = 150 * time.Second
	s, err := store.Open(servertest.MinIO(b))
	must(b, err)
	docs, _, _ := synthetic.Corpus(1)
	docs = docs[:2]
	kind, _ := settings.KindNamed("odee")
	var took []time.Duration
	job := train.Job{
		Kind: kind.Name, Settings: settings.Defaults(kind, "bert", ""), Encoder: "bert", EncoderDir: b.TempDir(),
		Schema: event.InferSchema(docs), Train: docs, Dev: docs[:1], Threads: 1, CheckpointEvery: time.Nanosecond,
		Checkpoints: timed{checkpoints{Store: s, Scratch: b.TempDir(), key: "train/k"}, &took},
	}
	job.Settings.Epochs, job.Settings.Device, job.Settings.Precision = 1, settings.CPU, settings.FP32
	must(b, encoder.WriteRandom(job.EncoderDir, wordpiece.Learn([]string{docs[0].Text}, 1000),
		encoder.Config{Vocabulary: 30522, Width: 768, Layers: 12, Heads: 12, Inner: 3072, Positions: 512}))
	for b.Loop() {
		took = nil
		record, err := train.Run(b.Context(), job, b.TempDir())
		must(b, err)
		must(b, store.Prune(b.Context(), s, "checkpoints", 0))
		held := record.SavingSeconds / float64(len(took))
		b.ReportMetric(float64(record.Parameters)*12/1e9, "GB")
		b.ReportMetric(held, "s-held")
		b.ReportMetric(100*held/shortestPause.Seconds(), "%-held")
		b.ReportMetric(took[0].Seconds(), "s-whole-save")
	}
}
