package train

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/encoder"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/network"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/settings"
	"eventsmith.dev/eventsmith/trainer/tensor"
	"eventsmith.dev/eventsmith/trainer/wordpiece"
)

// doc makes a document of events written as "Type:trigger Role:words ...", with _ for a space.
func doc(text string, events ...string) event.Document {
	d := event.Document{ID: text, Text: text}
	find := func(words string) event.Mention {
		words = strings.ReplaceAll(words, "_", " ")
		at := strings.Index(text, words)
		return event.Mention{Start: at, End: at + len(words), Text: words}
	}
	for _, written := range events {
		var e event.Event
		for i, part := range strings.Fields(written) {
			label, words, _ := strings.Cut(part, ":")
			mention := find(words)
			switch {
			case i > 0:
				e.Arguments = append(e.Arguments, event.Argument{Role: label, Mention: mention})
			case words != "":
				e.Type, e.Trigger = label, &mention
			default:
				e.Type = label
			}
		}
		d.Events = append(d.Events, e)
	}
	return d
}

// examples have overlapping and nested events, events that share type and trigger, and events
// without a trigger or without arguments. Each stands twice, so that all its words are learned.
func examples() []event.Document {
	docs := []event.Document{
		doc("alder corp bought birch ltd", "Buy:bought Buyer:alder_corp Goods:birch_ltd", "Invest:bought Investor:alder_corp"),
		doc("the court blocked the purchase of cedar", "Block:blocked Act:purchase", "Buy:purchase Goods:cedar"),
		doc("elm got fir while oak took yew , both bought today", "Buy:bought Buyer:elm Goods:fir", "Buy:bought Buyer:oak Goods:yew"),
		doc("hazel is a bank in the far north", "Profile: Name:hazel Trade:bank"),
		doc("someone invested", "Invest:invested"),
		doc("rain"),
	}
	return append(docs, docs...)
}

func withoutTriggers(docs []event.Document) []event.Document {
	for i := range docs {
		byType := map[string]int{}
		var merged []event.Event
		for _, e := range docs[i].Events {
			if at, ok := byType[e.Type]; ok {
				merged[at].Arguments = append(merged[at].Arguments, e.Arguments...)
				continue
			}
			byType[e.Type], e.Trigger = len(merged), nil
			merged = append(merged, e)
		}
		docs[i].Events = merged
	}
	return docs
}

// newJob trains a kind on docs in fp32 on the CPU, from scratch or from a small BERT with random weights.
func newJob(t *testing.T, kind string, transformer bool, docs []event.Document, epochs int) Job {
	t.Helper()
	k, _ := settings.KindNamed(kind)
	job := Job{Kind: kind, Seed: 1, Encoder: settings.Scratch, Schema: event.InferSchema(docs), Train: docs, Dev: docs, Threads: 1}
	job.Settings = settings.Defaults(k, settings.Scratch, "")
	job.Settings.Device, job.Settings.Precision = settings.CPU, settings.FP32
	job.Settings.Epochs, job.Settings.BatchSize, job.Settings.Patience, job.Settings.Dropout = epochs, 3, 0, 0.05
	if transformer {
		job.Encoder, job.EncoderDir, job.Settings.EncoderRate = "tiny-bert", tinyBERT(t, docs), 2e-3
	}
	return job
}

// tinyBERT writes a Hugging Face folder with random weights. It reads no file, so that the tests
// also run from the GPU bundle.
func tinyBERT(t *testing.T, docs []event.Document) string {
	t.Helper()
	var texts []string
	for _, d := range docs {
		texts = append(texts, d.Text)
	}
	dir := t.TempDir()
	must(t, encoder.WriteRandom(dir, wordpiece.Learn(texts, 1000), encoder.Config{Width: 64, Layers: 2, Heads: 4, Inner: 128, Positions: 64}))
	return dir
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, job Job) (dir string, record report.Training) {
	t.Helper()
	dir = t.TempDir()
	record, err := Run(t.Context(), job, dir)
	must(t, err)
	return dir, record
}

func load(t *testing.T, dir, device, precision string) *network.Network {
	t.Helper()
	backend, err := tensor.Choose(device, precision)
	must(t, err)
	n, err := network.Load(dir, backend)
	must(t, err)
	t.Cleanup(func() { must(t, n.Close()) })
	return n
}

// probabilities names each candidate in docs.
func probabilities(t *testing.T, n *network.Network, docs []event.Document) map[string]float32 {
	t.Helper()
	sets, err := n.Candidates(t.Context(), docs)
	must(t, err)
	all := map[string]float32{}
	for i, set := range sets {
		add := func(p float32, what ...any) { all[fmt.Sprint(docs[i].ID, what)] = p }
		for _, c := range set.Types {
			add(c.P, "type", c.Type, c.Core)
		}
		for _, c := range set.Triggers {
			add(c.P, "trigger", c.Type, c.Span)
		}
		for _, c := range set.Arguments {
			add(c.P, "argument", c.Type, c.Trigger, c.Filler)
		}
		for _, c := range set.Links {
			add(1-c.P, "apart", c.Type, c.Trigger, c.A, c.B)
		}
	}
	return all
}

// agree checks that each candidate is equally likely in both, or too unlikely for one to list it.
func agree(t *testing.T, got, want map[string]float32, tolerance float64) {
	t.Helper()
	if len(want) == 0 {
		t.Fatal("there are no candidates to compare")
	}
	for _, sides := range [][2]map[string]float32{{got, want}, {want, got}} {
		for name, p := range sides[0] {
			other, listed := sides[1][name]
			if !listed {
				other = min(p, candidate.Floor)
			}
			if !(math.Abs(float64(p-other)) <= tolerance) {
				t.Fatalf("%s: probabilities %g and %g", name, p, other)
			}
		}
	}
}

// folderCheckpoints keeps checkpoints in a folder, and calls saving before each.
type folderCheckpoints struct {
	root, latest string
	saving       func()
}

func (c *folderCheckpoints) Latest(context.Context) (string, error) {
	if c.latest == "" {
		return "", nil
	}
	dir := filepath.Join(c.root, "fetched")
	return dir, os.CopyFS(dir, os.DirFS(c.latest))
}

func (c *folderCheckpoints) Save(_ context.Context, step int, write func(string) error) error {
	c.saving()
	dir, err := os.MkdirTemp(c.root, fmt.Sprint(step))
	if err != nil {
		return err
	}
	if err := write(dir); err != nil {
		return err
	}
	if c.latest != "" {
		if err := os.RemoveAll(c.latest); err != nil {
			return err
		}
	}
	c.latest = dir
	return nil
}

func weightsOf(t *testing.T, dir string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, network.WeightsFile))
	must(t, err)
	return data
}
