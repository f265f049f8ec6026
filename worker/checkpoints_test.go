package worker

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"eventsmith.dev/eventsmith/experiment/store"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func newResults(t *testing.T) Results {
	t.Helper()
	s, err := store.Open(t.TempDir())
	must(t, err)
	return Results{Store: s, Scratch: t.TempDir()}
}

func TestTwoCheckpointsAreKeptAndADamagedOneIsPassedOver(t *testing.T) {
	c := checkpoints{Results: newResults(t), key: "train/k"}
	save := func(step int) {
		must(t, c.Save(t.Context(), step, func(dir string) error { return writeJSON(filepath.Join(dir, "step"), step) }))
	}
	wantLatest := func(want int) {
		t.Helper()
		dir, err := c.Latest(t.Context())
		must(t, err)
		if got, err := readJSON[int](filepath.Join(dir, "step")); got != want {
			t.Fatalf("the latest is %d (%v), want %d", got, err, want)
		}
	}
	wantKeys := func(want ...string) {
		t.Helper()
		if got, err := store.Keys(t.Context(), c.Store, ""); !slices.Equal(got, want) {
			t.Fatalf("the store has %v (%v), want %v", got, err, want)
		}
	}

	if dir, err := c.Latest(t.Context()); dir != "" || err != nil {
		t.Fatalf("an empty store gave %q, %v", dir, err)
	}
	for _, step := range []int{8, 9, 10} {
		save(step)
	}
	wantKeys("checkpoints/train/k/10", "checkpoints/train/k/9")
	wantLatest(10)

	files, err := filepath.Glob(filepath.Join(c.Store.String(), "checkpoints/train/k/10/_files/*/step"))
	must(t, err)
	must(t, os.WriteFile(files[0], []byte("77\n"), 0o666))
	wantLatest(9)
	save(10) // the damaged one must not stand in its way
	wantLatest(10)

	// What a save leaves when it is killed before its commit.
	must(t, c.Store.Create(t.Context(), "checkpoints/train/k/11/_files/attempt/step", []byte("11")))
	must(t, c.removeAll(t.Context()))
	if left, err := c.Store.List(t.Context(), ""); len(left) > 0 || err != nil {
		t.Errorf("the store still holds %v (%v)", left, err)
	}
}

func TestAResultWithADamagedManifestIsMadeAgain(t *testing.T) {
	r := newResults(t)
	commit := func() string {
		key, err := r.commitContent(t.Context(), "data", func(dir string) error { return writeJSON(filepath.Join(dir, "n"), 7) })
		must(t, err)
		return key
	}
	key := commit()
	damage := func() { must(t, os.WriteFile(filepath.Join(r.Store.String(), key, "_manifest.json"), nil, 0o666)) }

	damage()
	if found, err := r.Has(t.Context(), key); found || err != nil {
		t.Fatalf("Has gives %v, %v", found, err)
	}
	commit()
	damage()
	if got, err := Read[int](t.Context(), r, commit(), "n"); got != 7 {
		t.Errorf("got %d, %v", got, err)
	}
}
