package main

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"time"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/encoder"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/settings"
	"eventsmith.dev/eventsmith/worker"
)

const experimentFile = `apiVersion: eventsmith.dev/v1alpha1
kind: Experiment
metadata: {name: bench}
spec:
  data: {train: train.jsonl, dev: held.jsonl, test: held.jsonl}
  encoder: %s
  models: [{kind: %s}]
  training: {epochs: 1, batchSize: 8, device: %s}
`

// experiment writes one that trains for an epoch on docs, and gives the command that runs it.
func (b *bench) experiment(w *workload, kind, encoderName string, docs []event.Document, out string) (*exec.Cmd, error) {
	file, bert := filepath.Join(w.dir, "experiment.yaml"), filepath.Join(w.dir, "bert")
	err := errors.Join(
		worker.WriteDocuments(filepath.Join(w.dir, "train.jsonl"), append(slices.Clone(docs), w.everyLabel())),
		worker.WriteDocuments(filepath.Join(w.dir, "held.jsonl"), []event.Document{w.held()}),
		os.WriteFile(file, fmt.Appendf(nil, experimentFile, encoderName, kind, b.device), 0o666),
		os.RemoveAll(out))
	if err == nil && !exists(bert) {
		base := encoder.Config{Vocabulary: vocabulary, Width: 768, Layers: 12, Heads: 12, Inner: 3072, Positions: 512}
		err = encoder.WriteRandom(bert, w.Tokenizer, base)
	}
	// A lone BERT gets all the threads, as the peer does, and a lone small model up to four.
	return exec.Command(b.eventsmith, "run", file, "--out", out, "--parallel", "1"), err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// train times a whole run, from reading the corpus to exporting the model.
func (b *bench) train(w *workload, kind settings.Kind, docs []event.Document) (result, error) {
	out := filepath.Join(w.dir, "out")
	defer os.RemoveAll(out)
	cmd, err := b.experiment(w, kind.Name, "./bert", docs, out)
	if err != nil {
		return result{}, err
	}
	return timed(cmd, len(docs), nil)
}

// model gives the folder of an ODEE that has trained for one step, and takes 4% of tokens for trigger candidates.
func (b *bench) model(w *workload, encoderName string) (string, error) {
	out := filepath.Join(w.dir, "odee-"+filepath.Base(encoderName))
	dir, ready := filepath.Join(out, "models", "odee"), filepath.Join(out, "ready")
	if exists(ready) {
		return dir, nil
	}
	cmd, err := b.experiment(w, "odee", encoderName, w.docs[:1], out)
	if err == nil {
		_, err = timed(cmd, 1, nil)
	}
	if err == nil {
		err = forceCandidates(dir, w.take(1500), 0.04)
	}
	if err != nil {
		return "", err
	}
	return dir, os.WriteFile(ready, nil, 0o666)
}

// extract times the whole command, from its start to its exit.
func (b *bench) extract(w *workload, encoderName string, docs []event.Document, precision string) (result, error) {
	model, err := b.model(w, encoderName)
	file := filepath.Join(w.dir, "texts.jsonl")
	if err = errors.Join(err, worker.WriteDocuments(file, docs)); err != nil {
		return result{}, err
	}
	cmd := exec.Command(b.eventsmith, "extract", "--model", model, "--device", b.device, "--precision", precision, file)
	out := &firstWrite{start: time.Now()}
	cmd.Stdout = out
	r, err := timed(cmd, len(docs), nil)
	r.first = out.after
	return r, err
}

// firstWrite notes when output begins, and discards it.
type firstWrite struct {
	start time.Time
	after time.Duration
}

func (w *firstWrite) Write(p []byte) (int, error) {
	w.after = cmp.Or(w.after, time.Since(w.start))
	return len(p), nil
}

// converse sends each text when the last one has been answered. The rate counts from the first answer.
func (b *bench) converse(w *workload, docs []event.Document) (result, error) {
	model, err := b.model(w, "./bert")
	if err != nil {
		return result{}, err
	}
	cmd := exec.Command(b.eventsmith, "extract", "--model", model, "--device", b.device, "--precision", b.usual(), "-")
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return result{}, err
	}
	var first, last time.Duration
	start := time.Now()
	r, err := timed(cmd, len(docs), func() error {
		defer in.Close()
		answers := bufio.NewReader(out)
		for i, d := range slices.Insert(slices.Clone(docs), 0, w.held()) {
			if err := corpus.Write(in, []event.Document{{ID: fmt.Sprint(i), Text: d.Text}}); err != nil {
				return err
			}
			if _, err := answers.ReadBytes('\n'); err != nil {
				return err
			}
			if last = time.Since(start); i == 0 {
				first = last
			}
		}
		return nil
	})
	r.rate, r.first = float64(len(docs))/(last-first).Seconds(), first
	return r, err
}
