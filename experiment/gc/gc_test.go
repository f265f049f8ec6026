package gc_test

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/gc"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/internal/servertest"
)

// world is a store that runs have written to.
type world struct {
	*testing.T
	store.Store
}

func newWorld(t *testing.T, location string) world {
	t.Helper()
	s, err := store.Open(location)
	if err != nil {
		t.Fatal(err)
	}
	return world{t, s}
}

func (w world) check(err error) {
	w.Helper()
	if err != nil {
		w.Fatal(err)
	}
}

func digest(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

// planned gives a finished run of one model on the named corpus, which was uploaded.
func (w world) planned(name, corpus string) record.Run {
	w.Helper()
	e, err := v1alpha1.Parse("spec", fmt.Appendf(nil,
		"{apiVersion: eventsmith.dev/v1alpha1, kind: Experiment, metadata: {name: x}, spec: {data: {train: 's3://bucket/uploads/%s/t'}, models: [{kind: idcnn}]}}", digest(corpus)))
	w.check(err)
	data := "data/" + digest(corpus)
	run := record.Run{Name: name, ID: name + corpus, Spec: e.Spec}
	run.Prepared = &plan.Prepared{Corpus: plan.Corpus{Train: data, Dev: data, Test: data}, Findings: "findings/" + digest(corpus)}
	run.Status.Phase = v1alpha1.Complete
	return run
}

// results commits all that a run makes, without its record.
func (w world) results(run record.Run) {
	w.Helper()
	for _, key := range run.Keys() {
		w.commit(key)
	}
	upload := strings.TrimPrefix(run.Spec.Data.Train, "s3://bucket/")
	w.write(upload)
	w.check(record.MarkUpload(w.Context(), w, strings.TrimSuffix(upload, "/t"), run.Name))
}

func (w world) ran(name, corpus string) record.Run {
	w.Helper()
	run := w.planned(name, corpus)
	w.save(run)
	w.results(run)
	return run
}

func (w world) save(run record.Run) { w.check(record.Save(w.Context(), w, run)) }

func (w world) commit(key string) {
	w.Helper()
	dir := filepath.Join(w.TempDir(), "result")
	w.check(os.Mkdir(dir, 0o777))
	w.check(os.WriteFile(filepath.Join(dir, "file"), []byte(key), 0o666))
	_, err := store.Commit(w.Context(), w, key, dir)
	w.check(err)
}

func (w world) write(names ...string) {
	w.Helper()
	for _, name := range names {
		w.check(w.Write(w.Context(), name, []byte(name)))
	}
}

// age makes all that a folder store holds two days old.
func (w world) age() {
	old := time.Now().Add(-2 * gc.Grace)
	w.check(filepath.WalkDir(w.String(), func(path string, _ fs.DirEntry, _ error) error { return os.Chtimes(path, old, old) }))
}

func (w world) names() (names []string) {
	w.Helper()
	objects, err := w.List(w.Context(), "")
	w.check(err)
	for _, object := range objects {
		names = append(names, object.Name)
	}
	return names
}

func (w world) collector(forget ...string) *gc.Collector {
	return &gc.Collector{Store: w, Forget: forget, Now: time.Now()}
}

func (w world) collect(c *gc.Collector) gc.Survey {
	w.Helper()
	survey, err := c.Survey(w.Context())
	w.check(err)
	_, err = c.Remove(w.Context(), survey.Garbage)
	w.check(err)
	return survey
}

func (w world) holds(want []string) {
	w.Helper()
	if got := w.names(); !slices.Equal(got, want) {
		w.Errorf("the store holds\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func (w world) whole(keys ...string) {
	w.Helper()
	for _, key := range keys {
		manifest, found, err := store.Lookup(w.Context(), w, key)
		if !found {
			w.Fatalf("%s has gone: %v", key, err)
		}
		w.check(store.Fetch(w.Context(), w, manifest, w.TempDir()))
	}
}

func trainKey(run record.Run) string { return run.Steps()[1].Key }

func TestOnlyWhatNoRunNeedsGoes(t *testing.T) {
	for name, location := range map[string]func(testing.TB) string{"folder": testing.TB.TempDir, "minio": servertest.MinIO} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, location(t))
			kept, paused := w.ran("kept", "a"), w.planned("paused", "b")
			w.save(paused)
			w.commit("checkpoints/" + trainKey(paused) + "/100")
			w.write("curves/"+trainKey(kept)+"/1", "notes.txt", "data/train.jsonl", "train/part-1.json", "uploads/mine.zip", "runs/kept/notes.txt",
				"data/"+digest("mine")+"/train.jsonl", "checkpoints/mine/1", "extracted/00000.jsonl")
			want := w.names()

			lost := w.planned("lost", "c")
			w.results(lost)
			w.commit("checkpoints/" + trainKey(lost) + "/100")
			w.commit("checkpoints/" + trainKey(kept) + "/100")
			w.write("curves/"+trainKey(lost)+"/1", trainKey(kept)+"/_files/LOSER/file", "checkpoints/"+trainKey(paused)+"/200/_files/KILLED/file")
			all := w.names()

			c := w.collector()
			if survey := w.collect(c); len(survey.Young) == 0 {
				t.Error("nothing is said to be spared")
			}
			w.holds(all)

			c.Now = c.Now.Add(gc.Grace + time.Minute)
			_, err := c.Survey(t.Context())
			w.check(err)
			w.holds(all)
			w.collect(c)
			w.holds(want)
		})
	}
}

func TestAnEditFreesTheOldResultsOnlyOnceItIsPrepared(t *testing.T) {
	w := newWorld(t, t.TempDir())
	first := w.ran("x", "a")
	w.age()
	mistyped := w.planned("x", "b")
	mistyped.Prepared, mistyped.Status.Phase = nil, v1alpha1.Failed
	w.save(mistyped)
	w.collect(w.collector())
	w.whole(first.Keys()...)

	second := w.ran("x", "c")
	w.collect(w.collector())
	w.whole(second.Keys()...)
	if left := strings.Join(w.names(), " "); strings.Contains(left, digest("a")) || strings.Contains(left, trainKey(first)) || strings.Contains(left, first.ID) {
		t.Errorf("the first run has left some of %s", left)
	}
}

func TestDataStaysWhileARunPrepares(t *testing.T) {
	w := newWorld(t, t.TempDir())
	old := w.planned("old", "a")
	w.results(old)
	w.age()
	preparing := w.planned("new", "b")
	preparing.Prepared, preparing.Status.Phase, preparing.Local = nil, v1alpha1.Running, true
	w.save(preparing)
	c := w.collector()
	if survey := w.collect(c); !slices.Equal(survey.Preparing, []string{"new"}) {
		t.Errorf("preparing: %v", survey.Preparing)
	}
	w.whole(old.Prepared.Corpus.Train, old.Prepared.Findings)

	c.Now = c.Now.Add(time.Hour) // by when a runner that says nothing must have been killed
	w.collect(c)
	w.holds([]string{record.Object("new", preparing.ID)})
}

// meddling calls act just before the nth deletion.
type meddling struct {
	store.Store
	n   int
	act func()
}

func (m *meddling) Delete(ctx context.Context, name string) error {
	if m.n--; m.n == 0 {
		m.act()
	}
	return m.Store.Delete(ctx, name)
}

func TestARunThatStartsAtAnyMomentKeepsWhatItFinds(t *testing.T) {
	for n, reached := 1, true; reached; n++ {
		w := newWorld(t, t.TempDir())
		run := w.planned("x", "a")
		w.results(run)
		w.age()
		reached = false
		c := w.collector()
		c.Store = &meddling{Store: w, n: n, act: func() {
			reached = true
			w.save(run)
			for _, key := range run.Keys() {
				w.commit(key) // which finds it, or makes it anew
			}
		}}
		if w.collect(c); reached {
			w.whole(run.Keys()...)
		}
	}
}

func TestRemovalStopsAtAnUploadThatIsSubmittedAgain(t *testing.T) {
	w := newWorld(t, t.TempDir())
	upload := "uploads/" + digest("a")
	w.write(upload+"/1", upload+"/2", upload+"/3")
	w.age()
	c := w.collector()
	c.Store = &meddling{Store: w, n: 1, act: func() { w.check(record.MarkUpload(t.Context(), w, upload, "x")) }}
	w.collect(c)
	w.holds([]string{record.Mark(upload, "x"), upload + "/2", upload + "/3"})
}

func TestWhatTheClusterNamesStays(t *testing.T) {
	w := newWorld(t, t.TempDir())
	upload := "uploads/" + digest("a") + "/t"
	w.write(upload)
	w.age()
	c := w.collector()
	c.Live = func(context.Context) ([]gc.Resource, error) {
		return []gc.Resource{{Experiment: "suspended", Text: `{"train":"s3://bucket/` + upload + `"}`}}, nil
	}
	w.collect(c)
	w.holds([]string{upload})
}

func TestForgettingTakesARunsOwnDataAtOnce(t *testing.T) {
	w := newWorld(t, t.TempDir())
	w.write("runs/twin/notes.txt")
	twin := w.ran("twin", "shared")
	want := w.names()
	w.ran("x", "own")
	run := w.ran("x", "shared")
	log := record.NewLogWriter(w, "x", "prepare", 1)
	fmt.Fprintln(log, "a line")
	w.check(log.Close())
	_, err := record.SaveStep(t.Context(), w, "x", run.Steps()[0])
	w.check(err)

	if survey := w.collect(w.collector("x")); !slices.Contains(survey.Shared, twin.Prepared.Corpus.Train) {
		t.Errorf("what stays is said to be %v", survey.Shared)
	}
	w.holds(want)
	w.collect(w.collector("twin"))
	w.holds([]string{"runs/twin/notes.txt"})
}

func TestRefusals(t *testing.T) {
	w := newWorld(t, t.TempDir())
	for name, local := range map[string]bool{"here": true, "there": false} {
		run := w.planned(name, "a")
		run.Status.Phase, run.Local = v1alpha1.Running, local
		w.save(run)
	}
	refused := func(c *gc.Collector, want string) {
		t.Helper()
		if _, err := c.Survey(t.Context()); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	refused(w.collector("here"), "here is running")
	refused(w.collector("there"), "may be running on a cluster")
	refused(w.collector("typo"), "no run named typo")
	c := w.collector("there")
	c.Live = func(context.Context) ([]gc.Resource, error) { return []gc.Resource{{Experiment: "there"}}, nil }
	refused(c, "kubectl delete experiment there")
	c.Live = func(context.Context) ([]gc.Resource, error) {
		return []gc.Resource{{Extraction: "bulk", Text: `{"model":"experiment:there/odee"}`}}, nil
	}
	refused(c, "the Extraction bulk needs")

	w.write(record.Object("broken", "1"))
	refused(w.collector(), "--forget broken")
	w.collect(w.collector("broken"))
	w.collect(w.collector())
}
