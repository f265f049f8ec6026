//go:build cgo

package main

import (
	"bytes"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/synthetic"
	"eventsmith.dev/eventsmith/worker"
)

// TestRuns runs each file of testdata/run, which train real models on a tiny corpus.
func TestRuns(t *testing.T) {
	t.Parallel()
	testscript.Run(t, scriptsIn(t, "testdata/run", nil, scriptCommands{"await": await, "killstep": killStep, "spoil": spoil}))
}

const encoderFixtures = "../../trainer/encoder/testdata"

// smallMachine gives runs the same schedule and threads on any machine.
var smallMachine = []string{"GOMAXPROCS=2", "CUDA_VISIBLE_DEVICES="}

// scriptsIn describes the scripts of a folder, which see the tiny corpus and the given variables and commands.
func scriptsIn(t *testing.T, dir string, variables []string, commands scriptCommands) testscript.Params {
	t.Helper()
	encoders, err := filepath.Abs(encoderFixtures)
	if err != nil {
		t.Fatal(err)
	}
	return testscript.Params{
		Dir: dir, RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("ENCODERS", encoders)
			env.Vars = slices.Concat(env.Vars, smallMachine, variables)
			return writeTinyCorpus(env.WorkDir)
		},
		Cmds: commands,
	}
}

// writeTinyCorpus writes train.jsonl, dev.jsonl and test.jsonl, and triggerless.jsonl. Dev and test
// repeat training texts, so that a few optimiser steps are enough to find events in them.
func writeTinyCorpus(dir string) error {
	docs, _, _ := synthetic.Corpus(1)
	write := func(name string, docs []event.Document) error {
		return worker.WriteDocuments(filepath.Join(dir, name+".jsonl"), docs)
	}
	err := errors.Join(write("train", docs[:24]), write("dev", docs[:10]), write("test", docs[10:16]))
	for _, doc := range docs {
		for i, e := range doc.Events {
			doc.Events[i].Trigger = nil
			for j := range e.Arguments {
				e.Arguments[j].Event = ""
			}
		}
	}
	return errors.Join(err, write("triggerless", docs[:30]))
}

// await FILE REGEXP waits until the file matches.
func await(ts *testscript.TestScript, _ bool, args []string) {
	pattern := regexp.MustCompile(args[1])
	for start := time.Now(); time.Since(start) < 5*time.Minute; time.Sleep(5 * time.Millisecond) {
		if text, _ := os.ReadFile(ts.MkAbs(args[0])); pattern.Match(text) {
			return
		}
	}
	ts.Fatalf("%s never matched %s", args[0], args[1])
}

// spoil FILE makes every weight of a safetensors file NaN.
func spoil(ts *testscript.TestScript, _ bool, args []string) {
	file := []byte(ts.ReadFile(args[0]))
	weights := file[8+binary.LittleEndian.Uint64(file):]
	copy(weights, bytes.Repeat([]byte{0xff}, len(weights)))
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), file, 0o666))
}

// killstep LOG kills the latest attempt in a step's log, as the kernel does when memory runs out.
func killStep(ts *testscript.TestScript, _ bool, args []string) {
	attempts := regexp.MustCompile(`pid=(\d+)`).FindAllStringSubmatch(ts.ReadFile(args[0]), -1)
	pid, err := strconv.Atoi(attempts[len(attempts)-1][1])
	ts.Check(err)
	ts.Check(syscall.Kill(pid, syscall.SIGKILL))
}
