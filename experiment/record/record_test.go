package record_test

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/internal/servertest"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func open(t *testing.T, location string) store.Store {
	t.Helper()
	s, err := store.Open(location)
	check(t, err)
	return s
}

func runOf(t *testing.T, name, id, fields string) record.Run {
	t.Helper()
	e, err := v1alpha1.Parse("spec", []byte("{apiVersion: eventsmith.dev/v1alpha1, kind: Experiment, metadata: {name: x}, spec: {encoder: scratch, "+fields+"}}"))
	check(t, err)
	return record.Run{Name: name, ID: id, Spec: e.Spec}
}

func TestANameGivesItsLastRun(t *testing.T) {
	s := open(t, servertest.MinIO(t))
	for _, at := range [][2]string{{"b", "3"}, {"a", "9"}, {"a", "1"}, {"a-2", "5"}} {
		check(t, record.Save(t.Context(), s, runOf(t, at[0], at[1], "data: {train: t}")))
	}
	// As when a store is copied, the older record is written last.
	older, err := store.ReadAll(t.Context(), s, record.Object("a", "9"))
	check(t, err)
	check(t, s.Write(t.Context(), record.Object("a", "9"), older))
	runs, err := record.List(t.Context(), s)
	check(t, err)
	var got string
	for _, run := range runs {
		got += run.Name + ":" + run.ID + " "
	}
	if got != "a:1 a-2:5 b:3 " {
		t.Errorf("listed %s", got)
	}
	if run, err := record.Load(t.Context(), s, "a"); err != nil || run.ID != "1" {
		t.Errorf("loaded %s, %v", run.ID, err)
	}
	if run, err := record.LoadRevised(t.Context(), s, "a", "9"); err != nil || run.ID != "9" {
		t.Errorf("asked for an earlier ID, and loaded %s, %v", run.ID, err)
	}
	if _, err := record.Load(t.Context(), s, "c"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("an unknown name gave %v", err)
	}
}

func TestARecordHoldsNoCredential(t *testing.T) {
	run := runOf(t, "x", "1", "data: {train: 'https://me:planted@example.com/t?sig=planted'}, pod: {env: [{name: HF_TOKEN, value: planted}]}")
	text, err := run.Encode()
	check(t, err)
	if strings.Contains(string(text), "planted") || !strings.Contains(string(text), "https://example.com/t") {
		t.Errorf("the record is %s", text)
	}
	if !strings.Contains(run.Spec.Data.Train, "planted") {
		t.Error("the engine's own spec was changed")
	}
}

func TestANewerRecordIsRefused(t *testing.T) {
	dir := t.TempDir()
	check(t, os.WriteFile(filepath.Join(dir, record.File), []byte(`{"format": 2, "spec": []}`), 0o666))
	if _, err := record.LoadFolder(dir); err == nil || !strings.Contains(err.Error(), "upgrade eventsmith") {
		t.Errorf("got %v", err)
	}
}

func TestAFusedModelIsFetchedWithItsMembers(t *testing.T) {
	s := open(t, t.TempDir())
	run := runOf(t, "x", "1", "data: {train: t}, models: [{kind: odee}, {kind: idcnn}]")
	run.Prepared = &plan.Prepared{}
	if _, err := record.Report(t.Context(), s, run); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a report that is yet to be made gave %v", err)
	}
	for _, step := range run.Steps() {
		dir := filepath.Join(t.TempDir(), "result")
		check(t, os.MkdirAll(filepath.Join(dir, record.ModelDir), 0o777))
		check(t, os.WriteFile(filepath.Join(dir, record.ModelDir, "made-by"), []byte(step.Name), 0o666))
		check(t, os.WriteFile(filepath.Join(dir, record.ReportFile), []byte(`{"best": "ensemble", "models": [{"name": "ensemble", "bestSeed": 1}]}`), 0o666))
		_, err := store.Commit(t.Context(), s, step.Key, dir)
		check(t, err)
	}
	check(t, record.Save(t.Context(), s, run))
	result, err := record.Best(t.Context(), s, "x", "")
	check(t, err)
	dir := filepath.Join(t.TempDir(), "model")
	check(t, record.FetchModel(t.Context(), s, result, dir))
	for path, want := range map[string]string{".": "fuse-ensemble", "members/odee": "train-odee", "members/idcnn": "train-idcnn"} {
		if got, err := os.ReadFile(filepath.Join(dir, path, "made-by")); string(got) != want {
			t.Errorf("%s is from %q, %v", path, got, err)
		}
	}
	if _, err := record.Best(t.Context(), s, "x", "typo"); err == nil || !strings.Contains(err.Error(), "one of ensemble") {
		t.Errorf("an unknown model gave %v", err)
	}
}

// flaky refuses writes while it is down.
type flaky struct {
	store.Store
	down    atomic.Bool
	refused atomic.Int32
}

func (f *flaky) Write(ctx context.Context, name string, data []byte) error {
	if f.down.Load() {
		f.refused.Add(1)
		return store.ErrUnavailable
	}
	return f.Store.Write(ctx, name, data)
}

func TestALogIsStoredAsItIsWrittenAndCatchesUpAfterAnOutage(t *testing.T) {
	synctest.Test(t, storesALog)
}

func storesALog(t *testing.T) {
	s := &flaky{Store: open(t, t.TempDir())}
	stored := func() string {
		var text strings.Builder
		parts, err := record.Logs(t.Context(), s, "x")
		check(t, err)
		check(t, record.CopyParts(t.Context(), s, &text, parts))
		return text.String()
	}
	await := func(done func() bool) {
		for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatal("gave up waiting")
			}
		}
	}
	var want strings.Builder
	for _, attempt := range []int{9, 10} {
		log := record.NewLogWriter(s, "x", "train-odee", attempt)
		say := func(line int) {
			text := fmt.Sprintf("attempt %d, line %d\n", attempt, line)
			want.WriteString(text)
			fmt.Fprint(log, text)
		}
		if say(0); attempt == 9 {
			await(func() bool { return stored() == want.String() })
			s.down.Store(true)
			for line := range 50_000 { // several parts
				say(line)
			}
			await(func() bool { return s.refused.Load() > 0 })
			s.down.Store(false)
		}
		check(t, log.Close())
	}
	if got := stored(); got != want.String() {
		t.Errorf("stored %d bytes of %d, or in another order", len(got), want.Len())
	}
	for step, has := range map[string]bool{"train-odee": true, "train-ode": false} {
		if parts, err := record.StepLogs(t.Context(), s, "x", step); err != nil || len(parts) > 0 != has {
			t.Errorf("%s has %d parts: %v", step, len(parts), err)
		}
	}
}
