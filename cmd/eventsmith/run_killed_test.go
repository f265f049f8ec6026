//go:build cgo

package main

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/record"
)

const seededExperiment = `{apiVersion: eventsmith.dev/v1alpha1, kind: Experiment, metadata: {name: tiny}, spec: {
  data: {train: train.jsonl, dev: dev.jsonl, test: test.jsonl}, encoder: scratch, training: {epochs: 1}, seeds: [%d], models: [{kind: odee}, {kind: idcnn}]}}`

// exported gives the content of all that an export puts in a run's folder.
func exported(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if name == ".eventsmith" || name == "logs" {
			return fs.SkipDir
		}
		if err != nil || entry.IsDir() || name == record.File {
			return err
		}
		text, err := os.ReadFile(filepath.Join(dir, name))
		files[name] = string(text)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestARunnerKilledInItsExportNeverLeavesAReportBesideOtherModels(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := writeTinyCorpus(dir); err != nil {
		t.Fatal(err)
	}
	command := func(ctx context.Context, seed int, out string) *exec.Cmd {
		file := filepath.Join(dir, "experiment.yaml")
		if err := os.WriteFile(file, fmt.Appendf(nil, seededExperiment, seed), 0o666); err != nil {
			t.Fatal(err)
		}
		return exec.CommandContext(ctx, "eventsmith", "run", file, "--out", out, "--store", filepath.Join(dir, "store"))
	}
	finish := func(seed int, out string) map[string]string {
		if said, err := command(t.Context(), seed, out).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, said)
		}
		return exported(t, out)
	}
	out := filepath.Join(dir, "out")
	want := []map[string]string{finish(0, filepath.Join(dir, "other")), finish(1, out)}

	random, cutShort := rand.New(rand.NewPCG(1, 2)), 0
	for turn := range 8 {
		ctx, kill := context.WithCancel(t.Context())
		go afterChanges(ctx, filepath.Join(out, ".eventsmith", "exported.json"), 1+random.IntN(8), kill)
		_ = command(ctx, turn%2, out).Run() // it is killed, unless it was quicker
		kill()
		if got := exported(t, out); got["report.json"] == "" {
			cutShort++
		} else if !slices.ContainsFunc(want, func(whole map[string]string) bool { return maps.Equal(got, whole) }) {
			t.Fatalf("turn %d left a report with %v", turn, slices.Sorted(maps.Keys(got)))
		}
	}
	if cutShort == 0 {
		t.Error("no export was cut short")
	}
	if got := finish(0, out); !maps.Equal(got, want[0]) {
		t.Errorf("the last run left %v", slices.Sorted(maps.Keys(got)))
	}
	run, err := record.LoadFolder(out)
	if s := run.Status; err != nil || s.Phase != v1alpha1.Complete || s.Progress != "5/5" || !strings.HasPrefix(s.Step("train-odee").Key, "train/") {
		t.Errorf("the status is %+v, %v", s, err)
	}
}

// afterChanges calls do once a file has been seen to change so many times.
func afterChanges(ctx context.Context, file string, changes int, do func()) {
	for last, _ := os.ReadFile(file); changes > 0 && ctx.Err() == nil; time.Sleep(100 * time.Microsecond) {
		if now, _ := os.ReadFile(file); string(now) != string(last) {
			last, changes = now, changes-1
		}
	}
	do()
}
