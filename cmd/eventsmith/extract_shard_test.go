//go:build cgo

package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/shard"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/internal/servertest"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/worker/bulk"
)

// bulkJob plays the operator's part in an Extraction from texts to events.
type bulkJob struct {
	t     *testing.T
	store store.Store
}

func newBulkJob(t *testing.T, docs []event.Document) bulkJob {
	return bulkJob{t, got(store.Open(t.TempDir()))(t)}.with(docs)
}

func (j bulkJob) with(docs []event.Document) bulkJob {
	var lines bytes.Buffer
	succeeds(j.t, corpus.Write(&lines, docs))
	succeeds(j.t, j.store.Write(j.t.Context(), "texts/all.jsonl", lines.Bytes()))
	return j
}

func (j bulkJob) args(command string, more ...string) []string {
	return append([]string{"shard", command, "--store", j.store.String(), "--output", "events", "--scratch", j.t.TempDir()}, more...)
}

func (j bulkJob) plan(args ...string) shard.Progress {
	output(j.t, j.args("plan", append([]string{"--input", "texts"}, args...)...)...)
	return j.progress()
}

func (j bulkJob) progress() shard.Progress {
	return got(shard.ReadProgress(j.t.Context(), j.store, "events"))(j.t)
}

// run stays in this process, which saves a start for each shard.
func (j bulkJob) run(p shard.Progress, index int) error {
	return bulk.Worker{Store: j.store, Output: "events"}.Run(j.t.Context(), p.Digest, index, eventsmith.Options{Device: "cpu", Threads: 1})
}

func (j bulkJob) finish(p shard.Progress) {
	for index := range p.Shards {
		succeeds(j.t, j.run(p, index))
	}
}

// parts gives the whole output, which must be finished and hold nothing else.
func (j bulkJob) parts() (lines []byte) {
	j.t.Helper()
	var others []string
	for _, object := range got(j.store.List(j.t.Context(), "events"))(j.t) {
		if name := strings.TrimPrefix(object.Name, "events/"); shard.IsPart(name) {
			lines = append(lines, got(store.ReadAll(j.t.Context(), j.store, object.Name))(j.t)...)
		} else {
			others = append(others, name)
		}
	}
	if !slices.Equal(others, []string{shard.SuccessFile, shard.PlanFile}) {
		j.t.Errorf("beside the parts lie %v", others)
	}
	return lines
}

func (j bulkJob) wantEachOnce(docs []event.Document) {
	j.t.Helper()
	same := func(a, b event.Document) bool { return a.ID == b.ID && a.Text == b.Text }
	if found := decodeDocuments(j.t, j.parts()); !slices.EqualFunc(found, docs, same) {
		j.t.Errorf("the output has %d documents, which are not the %d of the input in order", len(found), len(docs))
	}
}

// refused runs a pod that must fail for good, with this in its termination message.
func (j bulkJob) refused(want, command string, args ...string) {
	j.t.Helper()
	file := filepath.Join(j.t.TempDir(), "message")
	pod := exec.Command("eventsmith", j.args(command, append(args, "--message", file)...)...)
	log, _ := pod.CombinedOutput()
	if message, _ := os.ReadFile(file); pod.ProcessState.ExitCode() != plan.ExitBadInput || !strings.Contains(string(message), want) || bytes.Contains(message, []byte("SECRET")) {
		j.t.Errorf("%s with the message %s, want %q\n%s", pod.ProcessState, message, want, log)
	}
}

func numbered(t *testing.T, count int) (docs []event.Document) {
	known := rawTexts(t, served(t, "train.jsonl"))
	for i := range count {
		docs = append(docs, event.Document{ID: fmt.Sprint(i), Text: known[i%len(known)].Text, Extra: []event.Field{{Name: "n", JSON: fmt.Sprint(i)}}})
	}
	return docs
}

func TestOneFileOnS3ComesOutOnceThoughAPodIsKilledAndTwoRace(t *testing.T) {
	docs, location := numbered(t, 400), servertest.MinIO(t)
	j := bulkJob{t, got(store.Open(location))(t)}.with(docs)
	for _, file := range got(os.ReadDir(served(t, "out/models/odee")))(t) {
		succeeds(t, j.store.Put(t.Context(), "model/"+file.Name(), served(t, "out/models/odee/"+file.Name())))
	}
	p := j.plan("--model", location+"/model", "--parallelism", "2")
	for _, s := range got(shard.ReadPlan(t.Context(), got(store.Open(location+"/events"))(t)))(t).Shards {
		if s.Documents < 90 || s.Documents > 110 {
			t.Errorf("a shard has %d of 400 documents", s.Documents)
		}
	}
	pod := func(index int) *exec.Cmd {
		cmd := exec.CommandContext(t.Context(), "eventsmith", j.args("run", "--plan", p.Digest, "--threads", "1")...)
		cmd.Env = append(os.Environ(), fmt.Sprint(indexVariable, "=", index))
		return cmd
	}
	killed := pod(0)
	log := bufio.NewReader(got(killed.StderrPipe())(t))
	succeeds(t, killed.Start())
	for !strings.Contains(got(log.ReadString('\n'))(t), "extracting") {
		continue
	}
	succeeds(t, killed.Process.Kill())
	_ = killed.Wait()

	first, second := pod(1), pod(1)
	succeeds(t, errors.Join(first.Start(), second.Start()))
	succeeds(t, errors.Join(first.Wait(), second.Wait()))
	if now := j.progress(); now.Shards != 4 || now.Documents != 400 || now.ShardsDone == 0 || now.DocumentsDone >= 400 {
		t.Errorf("progress = %+v", now)
	}
	j.finish(p)
	j.wantEachOnce(docs)
	if !bytes.HasSuffix(j.parts(), []byte(`,"n":399}`+"\n")) {
		t.Error("a field was not carried through")
	}
}

func TestFinishedShardsAreKeptUnlessTheirTextsModelOrSettingsChange(t *testing.T) {
	t.Parallel()
	docs, model := numbered(t, 24), t.TempDir()
	succeeds(t, os.CopyFS(model, os.DirFS(served(t, "out/models/odee"))))
	j := newBulkJob(t, docs)
	replan := func(why string, done int, args ...string) shard.Progress {
		t.Helper()
		p := j.plan(append([]string{"--model", model}, args...)...)
		_, err := store.ReadAll(t.Context(), j.store, "events/"+shard.SuccessFile)
		if p.ShardsDone != done || p.Shards != 2 || (err == nil) != (done == 2) {
			t.Errorf("%s: %+v, %v; want %d of 2 shards done", why, p, err, done)
		}
		return p
	}
	first := replan("at first", 0)
	j.finish(first)
	replan("with more pods", 2, "--parallelism", "5")

	docs[23].Text = strings.ToUpper(docs[23].Text)
	j.with(docs)
	p := replan("with a text changed", 1)
	j.refused("planned again", "run", "--plan", first.Digest, "--index", "1")
	succeeds(t, os.Remove(filepath.Join(model, "vocab.txt")))
	succeeds(t, j.run(p, 0)) // finished, so it needs no model
	j.refused("has changed since", "run", "--plan", p.Digest, "--index", "1")

	model = served(t, "out/models/idcnn")
	j.finish(replan("with another model", 0))
	j.finish(replan("with a minimum confidence", 0, "--min-confidence", "0.9"))
	j.wantEachOnce(docs)
}

func TestAnExtractionKeepsItsModelWhenTheExperimentMovesOn(t *testing.T) {
	t.Parallel()
	docs, dir := numbered(t, 4), t.TempDir()
	succeeds(t, os.CopyFS(dir, os.DirFS(served(t, "out/store"))))
	j := bulkJob{t, got(store.Open(dir))(t)}.with(docs)
	p := j.plan("--model", "experiment:tiny")
	if !strings.HasPrefix(p.Model, "experiment:tiny/") {
		t.Errorf("the plan names %s", p.Model)
	}
	succeeds(t, os.RemoveAll(filepath.Join(dir, record.Root)))
	j.finish(p)
	j.wantEachOnce(docs)
}

func TestPlanningRefusesBadInputAndOutputsThatAreNotItsOwn(t *testing.T) {
	t.Parallel()
	j, model := newBulkJob(t, numbered(t, 1)), served(t, "out/models/odee")
	succeeds(t, j.store.Write(t.Context(), "other/a.jsonl", []byte("{\"text\": \"a\"}\n{\"SECRET\": 1}\n")))
	j.refused("other/a.jsonl:2: has no", "plan", "--model", model, "--input", "other")
	j.refused("not a model folder", "plan", "--model", t.TempDir(), "--input", "texts")
	j.refused("inside the other", "plan", "--model", model, "--input", "events/in")
	j.refused("no Extraction made", "plan", "--model", model, "--input", "texts", "--output", "other")
	if p := j.plan("--model", model, "--parallelism", "3"); p.Shards != 1 {
		t.Errorf("one document makes %d shards", p.Shards)
	}
	j.refused("holds the events of", "plan", "--model", model, "--input", "other")
}
