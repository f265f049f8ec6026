//go:build cgo

package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/store"
)

// gated is a store that asks gate before each call, and fails the call if that does.
type gated struct {
	store.Store
	gate func(call, name string) error
}

func (g gated) Put(ctx context.Context, name, localFile string) error {
	return g.pass("Put", name, func() error { return g.Store.Put(ctx, name, localFile) })
}

func (g gated) Create(ctx context.Context, name string, data []byte) error {
	return g.pass("Create", name, func() error { return g.Store.Create(ctx, name, data) })
}

func (g gated) Write(ctx context.Context, name string, data []byte) error {
	return g.pass("Write", name, func() error { return g.Store.Write(ctx, name, data) })
}

func (g gated) Delete(ctx context.Context, name string) error {
	return g.pass("Delete", name, func() error { return g.Store.Delete(ctx, name) })
}

func (g gated) Get(ctx context.Context, name string) (io.ReadCloser, error) {
	if err := g.gate("Get", name); err != nil {
		return nil, err
	}
	return g.Store.Get(ctx, name)
}

func (g gated) List(ctx context.Context, folder string) ([]store.Object, error) {
	if err := g.gate("List", folder); err != nil {
		return nil, err
	}
	return g.Store.List(ctx, folder)
}

func (g gated) pass(call, name string, do func() error) error {
	if err := g.gate(call, name); err != nil {
		return err
	}
	return do()
}

func through(r Results, gate func(call, name string) error) Worker {
	return Worker{Store: gated{r.Store, gate}, Scratch: r.Scratch, Threads: 1}
}

func smallSpec(t *testing.T) *v1alpha1.Spec {
	t.Helper()
	e, err := v1alpha1.Parse("spec", []byte(`{apiVersion: eventsmith.dev/v1alpha1, kind: Experiment, metadata: {name: x}, spec: {
		data: {train: "synthetic://train?documents=8", dev: "synthetic://dev?documents=4", test: "synthetic://test?documents=2"},
		encoder: scratch, models: [{kind: idcnn}, {kind: odee}],
		training: {epochs: 2, batchSize: 2, device: cpu, precision: fp32, checkpointEvery: 1ns}}}`))
	must(t, err)
	return &e.Spec
}

// smallPlan prepares smallSpec, and gives the steps that follow.
func smallPlan(t *testing.T, w Worker) []plan.Step {
	t.Helper()
	spec := smallSpec(t)
	first := plan.Prepare(spec, "run", "")
	must(t, w.Do(t.Context(), first))
	prepared, err := Read[plan.Prepared](t.Context(), Results{Store: store.Patient(w.Store), Scratch: w.Scratch}, first.Key, plan.PreparedFile)
	must(t, err)
	return plan.For(spec, prepared, nil)
}

// outcome gives the digest of a result's model and predictions.
func outcome(t *testing.T, r Results, step plan.Step) string {
	t.Helper()
	m, found, err := store.Lookup(t.Context(), r.Store, step.Key)
	if !found {
		t.Fatalf("%s has no result: %v", step.Name, err)
	}
	return store.Digest(m.Select(record.ModelDir, record.PredictionsDir))
}

func TestEveryCallOfEveryStepOutlastsAStoreThatIsDown(t *testing.T) {
	t.Parallel()
	calm, rough := newResults(t), newResults(t)
	var mu sync.Mutex
	tries, calls := map[string]int{}, map[string]bool{}
	w := through(rough, func(call, name string) error {
		mu.Lock()
		defer mu.Unlock()
		calls[call] = true
		if tries[call+name]++; tries[call+name]%2 == 1 {
			return store.ErrUnavailable
		}
		return nil
	})
	undisturbed := Worker{Results: calm, Threads: 1}
	smallPlan(t, undisturbed)
	for _, step := range smallPlan(t, w) {
		must(t, errors.Join(w.Do(t.Context(), step), undisturbed.Do(t.Context(), step)))
		if outcome(t, rough, step) != outcome(t, calm, step) {
			t.Errorf("%s has another result", step.Name)
		}
	}
	if len(calls) != 6 {
		t.Errorf("only %v were called", slices.Collect(maps.Keys(calls)))
	}
}

func TestAStepWaitsFiveMinutesForTheStoreButNotOnceItIsInterrupted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		back := time.Now().Add(5 * time.Minute)
		w := through(newResults(t), func(call, _ string) error {
			if call == "Put" && time.Now().Before(back) {
				return store.ErrUnavailable
			}
			return nil
		})
		ctx, interrupt := context.WithCancelCause(t.Context())
		time.AfterFunc(time.Minute, func() { interrupt(errors.New("a signal")) })
		step := plan.Prepare(smallSpec(t), "run", "")
		if err := w.Do(ctx, step); ExitCode(err) != plan.ExitInterrupted || time.Until(back) != 4*time.Minute {
			t.Errorf("%v before the store is back, the step gave %v", time.Until(back), err)
		}
		must(t, w.Do(t.Context(), step))
		if late := time.Since(back); late > 10*time.Second {
			t.Errorf("the step ended %v after the store came back", late)
		}
	})
}

func TestSavingAndResumingOutlastFiveMinutesWithoutTheStore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// Each kind of call meets an outage of its own.
		var mu sync.Mutex
		back := map[string]time.Time{}
		c := checkpoints{key: "train/k", Results: through(newResults(t), func(call, _ string) error {
			mu.Lock()
			defer mu.Unlock()
			if back[call].IsZero() {
				back[call] = time.Now().Add(5 * time.Minute)
			}
			if time.Now().Before(back[call]) {
				return store.ErrUnavailable
			}
			return nil
		}).Results}
		c.Store = task{}.patience().With(c.Store)
		for position := range keptCheckpoints + 1 {
			must(t, c.Save(t.Context(), position, func(dir string) error { return writeJSON(dir+"/position", position) }))
		}
		if len(back) != 5 {
			t.Errorf("only %v were called", slices.Collect(maps.Keys(back)))
		}
		clear(back)
		dir, err := c.Latest(t.Context())
		must(t, err)
		if got, err := readJSON[int](dir + "/position"); got != keptCheckpoints {
			t.Errorf("the latest is %d, %v", got, err)
		}
	})
}

func TestTheLastWholeCheckpointStandsWhenGraceEndsDuringAnUpload(t *testing.T) {
	t.Parallel()
	calm, rough := newResults(t), newResults(t)
	step := smallPlan(t, Worker{Results: calm})[0]
	smallPlan(t, Worker{Results: rough})
	must(t, Worker{Results: calm, Threads: 1}.Do(t.Context(), step))

	// SIGTERM comes with the first checkpoint. The save that it causes gets one file through, and then
	// nothing that the worker does reaches the store, as after SIGKILL.
	ctx, terminate := context.WithCancel(t.Context())
	defer terminate()
	var first, killed atomic.Bool
	step.Train.Model.CheckpointEvery = time.Nanosecond
	err := through(rough, func(call, name string) error {
		if killed.Load() {
			return errors.New("killed")
		}
		if strings.HasPrefix(name, "checkpoints/") && call == "Put" {
			killed.Store(first.Load())
			terminate()
		}
		first.CompareAndSwap(false, call == "Create")
		return nil
	}).Do(ctx, step)
	if ExitCode(err) != plan.ExitInterrupted {
		t.Fatal(err)
	}
	if keys, err := store.Keys(t.Context(), rough.Store, "checkpoints"); len(keys) != 1 || !strings.HasSuffix(keys[0], "/1") {
		t.Fatalf("the checkpoints are %v, %v", keys, err)
	}
	must(t, Worker{Results: rough, Threads: 1}.Do(t.Context(), step))
	training, err := Read[struct{ Resumes int }](t.Context(), rough, step.Key, record.RecordFile)
	if training.Resumes != 1 || outcome(t, rough, step) != outcome(t, calm, step) {
		t.Errorf("after %d resumes (%v) the result differs", training.Resumes, err)
	}
}

// The attempts have different seeds, as if on different hardware, so a mix of the two would show.
func TestAttemptsThatRunAtOnceLeaveTheResultOfOne(t *testing.T) {
	t.Parallel()
	shared := newResults(t)
	step := smallPlan(t, Worker{Results: shared})[0]
	var alone []string
	attempts := make([]plan.Step, 2)
	for i := range attempts {
		attempts[i], attempts[i].Train = step, new(*step.Train)
		attempts[i].Train.Seed = int64(i)
		r := newResults(t)
		smallPlan(t, Worker{Results: r})
		must(t, Worker{Results: r, Threads: 1}.Do(t.Context(), attempts[i]))
		alone = append(alone, outcome(t, r, step))
	}

	var begun, ended sync.WaitGroup
	begun.Add(len(attempts))
	for _, attempt := range attempts {
		// Neither saves until both have found nothing to resume from.
		together := sync.OnceFunc(func() { begun.Done(); begun.Wait() })
		ended.Go(func() {
			if err := through(shared, func(call, _ string) error {
				if call == "Put" {
					together()
				}
				return nil
			}).Do(t.Context(), attempt); err != nil {
				t.Error(err)
			}
		})
	}
	ended.Wait()
	if got := outcome(t, shared, step); alone[0] == alone[1] || !slices.Contains(alone, got) {
		t.Errorf("the result is %s; the attempts alone give %v", got, alone)
	}
	_, err := shared.Fetch(t.Context(), step.Key)
	must(t, err)
}

func TestCheckpointsOfAttemptsThatPruneEachOtherAreNeverMixed(t *testing.T) {
	t.Parallel()
	c := checkpoints{Results: newResults(t), key: "train/k"}
	var ended sync.WaitGroup
	for attempt := range 3 {
		ended.Go(func() {
			for position := range 15 {
				mark := fmt.Sprint(attempt, position)
				err := c.Save(t.Context(), position, func(dir string) error {
					return errors.Join(writeJSON(dir+"/a", mark), writeJSON(dir+"/b", mark))
				})
				dir, latestErr := c.Latest(t.Context())
				a, _ := readJSON[string](dir + "/a")
				b, _ := readJSON[string](dir + "/b")
				if err != nil || latestErr != nil || a != b || dir != "" && a == "" {
					t.Errorf("saving gives %v, and the latest holds %q and %q, %v", err, a, b, latestErr)
				}
			}
		})
	}
	ended.Wait()
	if dir, err := c.Latest(t.Context()); dir == "" {
		t.Errorf("no checkpoint is left: %v", err)
	}
}
