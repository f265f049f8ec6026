package store_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/internal/servertest"
)

func TestFolderConforms(t *testing.T) { conforms(t, t.TempDir()) }

func TestS3Conforms(t *testing.T) { conforms(t, servertest.MinIO(t)) }

// conforms runs every behaviour on an empty store of its own below root.
func conforms(t *testing.T, root string) {
	for name, behaviour := range map[string]func(*testing.T, store.Store){
		"a committed folder comes back the same":        roundTrip,
		"prefixes pick whole names":                     fetchByPrefix,
		"racing commits agree on one winner":            race,
		"a second commit changes nothing":               secondCommit,
		"a lost answer does not undo a commit":          lostAnswer,
		"a failed commit can be tried again":            failedCommit,
		"damage is found and nothing is fetched":        damage,
		"editing a fetched file leaves the store alone": editAfterFetch,
		"pruning keeps the newest checkpoints":          prune,
		"removing a key spares its neighbours":          remove,
		"names cannot leave the root":                   badNames,
		"bad manifests are refused by name":             badManifests,
		"writing replaces an object":                    replace,
		"ranges are cut to the object":                  ranges,
		"a cancelled listing is an error":               cancelledListing,
	} {
		t.Run(name, func(t *testing.T) { behaviour(t, open(t, root+"/"+strings.ReplaceAll(name, " ", "-"))) })
	}
}

func roundTrip(t *testing.T, s store.Store) {
	if _, found, err := store.Lookup(t.Context(), s, "train/a"); found || err != nil {
		t.Fatalf("an empty store gives found %v, error %v", found, err)
	}
	want := files{
		"model/weights": strings.Repeat("0123456789abcdef", 1<<20+1), // over 16 MiB, so S3 takes it in parts
		"empty":         "", "事件 a+b%20.txt": "text", "_manifest.json": "a file like any other",
	}
	dir := want.write(t)
	committed, err := store.Commit(t.Context(), s, "train/a", dir)
	must(t, err)
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the committed folder is still there: %v", err)
	}
	m, found, err := store.Lookup(t.Context(), open(t, s.String()), "train/a")
	if !found || err != nil || !reflect.DeepEqual(m, committed) {
		t.Fatalf("Lookup gives %v, %v, %v; want %v", m, found, err, committed)
	}
	if got := fetch(t, s, m); !maps.Equal(got, want) {
		t.Errorf("fetched %v, which differ from those committed", slices.Collect(maps.Keys(got)))
	}
	wantKeys(t, s, "", "train/a")
}

func fetchByPrefix(t *testing.T, s store.Store) {
	m := commit(t, s, "k", files{"model/a": "1", "model/b/c": "2", "models": "3", "dev.jsonl": "4"})
	want := files{"model/a": "1", "model/b/c": "2", "dev.jsonl": "4"}
	if got := fetch(t, s, m, "model/", "dev.jsonl", "dev"); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// hooked lets a test step in around the writes of a real store.
type hooked struct {
	store.Store
	create func(create func() error) error
	put    func(name string) error
}

func (h hooked) Create(ctx context.Context, name string, data []byte) error {
	return h.create(func() error { return h.Store.Create(ctx, name, data) })
}

func (h hooked) Put(ctx context.Context, name, localFile string) error {
	if h.put != nil {
		if err := h.put(name); err != nil {
			return err
		}
	}
	return h.Store.Put(ctx, name, localFile)
}

func race(t *testing.T, s store.Store) {
	const racers = 8
	var uploaded, finished sync.WaitGroup
	uploaded.Add(racers)
	together := hooked{Store: s, create: func(create func() error) error {
		uploaded.Done()
		uploaded.Wait()
		return create()
	}}
	manifests, errs := make([]store.Manifest, racers), make([]error, racers)
	for i := range racers {
		dir := files{"a": fmt.Sprint(i), "deep/b": fmt.Sprint(i)}.write(t)
		finished.Go(func() { manifests[i], errs[i] = store.Commit(t.Context(), together, "k", dir) })
	}
	finished.Wait()
	must(t, errors.Join(errs...))
	for _, m := range manifests {
		if !reflect.DeepEqual(m, manifests[0]) {
			t.Fatalf("two winners: %v and %v", m, manifests[0])
		}
	}
	if got := fetch(t, s, manifests[0]); len(got) != 2 || got["a"] != got["deep/b"] {
		t.Errorf("the result mixes attempts: %v", got)
	}
	wantObjects(t, s, 3)
}

func secondCommit(t *testing.T, s store.Store) {
	commit(t, s, "k", files{"a": "first"})
	if got := fetch(t, s, commit(t, s, "k", files{"a": "second"})); got["a"] != "first" {
		t.Errorf("got %v", got)
	}
	wantObjects(t, s, 2)
}

func lostAnswer(t *testing.T, s store.Store) {
	repeats := hooked{Store: s, create: func(create func() error) error {
		must(t, create())
		err := create()
		if !errors.Is(err, fs.ErrExist) {
			t.Errorf("a second Create gives %v", err)
		}
		return err
	}}
	if got := fetch(t, s, commit(t, repeats, "k", files{"a": "1"})); got["a"] != "1" {
		t.Errorf("got %v", got)
	}
}

func failedCommit(t *testing.T, s store.Store) {
	full := errors.New("no space")
	want := files{"a": "1", "b": "2", "c": "3"}
	dir := want.write(t)
	noUpload := hooked{Store: s, put: func(name string) error {
		if strings.HasSuffix(name, "/c") {
			return full
		}
		return nil
	}}
	noManifest := hooked{Store: s, create: func(func() error) error { return full }}
	for _, failing := range []hooked{noUpload, noManifest} {
		if _, err := store.Commit(t.Context(), failing, "k", dir); !errors.Is(err, full) {
			t.Fatalf("got %v, want %v", err, full)
		}
		wantKeys(t, s, "")
	}
	m, err := store.Commit(t.Context(), s, "k", dir)
	must(t, err)
	if got := fetch(t, s, m); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	must(t, store.Remove(t.Context(), s, "k"))
	wantObjects(t, s, 0)
}

func damage(t *testing.T, s store.Store) {
	m := commit(t, s, "k", files{"good": "fine", "weights": "right"})
	object := "k/_files/" + m.Attempt + "/weights"
	for _, content := range []string{"wrong", "righ", "right and more", "deleted"} {
		must(t, s.Put(t.Context(), object, filepath.Join(files{"f": content}.write(t), "f")))
		if content == "deleted" {
			must(t, s.Delete(t.Context(), object))
		}
		dir := files{"good": "the user's"}.write(t)
		err := store.Fetch(t.Context(), s, m, dir)
		if !errors.Is(err, store.ErrDamaged) || !strings.Contains(err.Error(), "weights") {
			t.Errorf("%s: got %v", content, err)
		}
		if left := read(t, dir); !maps.Equal(left, files{"good": "the user's"}) {
			t.Errorf("%s: left %v", content, left)
		}
	}
}

func editAfterFetch(t *testing.T, s store.Store) {
	m := commit(t, s, "k", files{"a": "kept"})
	dir := t.TempDir()
	must(t, store.Fetch(t.Context(), s, m, dir))
	must(t, os.WriteFile(filepath.Join(dir, "a"), []byte("edited"), 0o666))
	must(t, store.Fetch(t.Context(), s, m, dir))
	if got := read(t, dir); got["a"] != "kept" {
		t.Errorf("got %v", got)
	}
}

func prune(t *testing.T, s store.Store) {
	for _, key := range []string{"run", "run/100", "run/9", "run/20", "run2/5"} {
		commit(t, s, key, files{"a": key})
	}
	for _, unfinished := range []string{"run/15", "run/200"} { // one that was killed, and one under way
		must(t, s.Create(t.Context(), unfinished+"/_files/attempt/a", nil))
	}
	wantKeys(t, s, "run", "run/100", "run/20", "run/9")
	must(t, store.Prune(t.Context(), s, "run", 2))
	wantKeys(t, s, "", "run/100", "run2/5", "run/20", "run")
	wantObjects(t, s, 9)
	_, err := store.ReadAll(t.Context(), s, "run/200/_files/attempt/a")
	must(t, err)
}

func remove(t *testing.T, s store.Store) {
	for _, key := range []string{"a", "a/below", "ab"} {
		commit(t, s, key, files{"f": key})
	}
	for range 2 {
		must(t, store.Remove(t.Context(), s, "a"))
	}
	wantKeys(t, s, "", "a/below", "ab")
	wantObjects(t, s, 4)
}

func badNames(t *testing.T, s store.Store) {
	dir := files{"a": "1"}.write(t)
	for _, name := range []string{"", ".", "..", "../x", "a/../../x", "a//b", `..\x`} {
		_, commitErr := store.Commit(t.Context(), s, name, dir)
		_, getErr := s.Get(t.Context(), name)
		for call, err := range map[string]error{
			"Commit": commitErr, "Get": getErr, "Remove": store.Remove(t.Context(), s, name),
			"Put": s.Put(t.Context(), name, filepath.Join(dir, "a")), "Create": s.Create(t.Context(), name, nil),
			"Delete": s.Delete(t.Context(), name),
		} {
			if err == nil || !strings.Contains(err.Error(), "is not a") {
				t.Errorf("%s(%q) gives %v", call, name, err)
			}
		}
	}
	if _, err := store.Commit(t.Context(), s, "a/_files", dir); err == nil {
		t.Error("a key may stand among another's files")
	}
	wantObjects(t, s, 0)
}

func badManifests(t *testing.T, s store.Store) {
	for key, c := range map[string]struct{ manifest, want string }{
		"torn":    {`{"format": 1, "ke`, "damaged"},
		"newer":   {`{"format": 2, "files": {}}`, "upgrade eventsmith"},
		"moved":   {`{"format": 1, "key": "other", "attempt": "A"}`, "damaged"},
		"outside": {`{"format": 1, "key": "outside", "attempt": "A", "files": [{"name": "../x"}]}`, "damaged"},
	} {
		must(t, s.Create(t.Context(), key+"/_manifest.json", []byte(c.manifest)))
		_, found, err := store.Lookup(t.Context(), s, key)
		if found || err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), key+"/_manifest.json") {
			t.Errorf("%s: found %v, error %v", key, found, err)
		}
	}
}

func cancelledListing(t *testing.T, s store.Store) {
	commit(t, s, "k", files{"a": "1"})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if keys, err := store.Keys(ctx, s, ""); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, %v", keys, err)
	}
}

func replace(t *testing.T, s store.Store) {
	for _, want := range []string{"first", "", "2nd"} {
		must(t, s.Write(t.Context(), "a/b", []byte(want)))
		if got, err := store.ReadAll(t.Context(), s, "a/b"); string(got) != want || err != nil {
			t.Errorf("got %q, %v; want %q", got, err, want)
		}
	}
	wantObjects(t, s, 1)
}

func ranges(t *testing.T, s store.Store) {
	name, _ := commit(t, s, "k", files{"digits": "0123456789"}).Object("digits")
	for span, want := range map[[2]int64]string{
		{0, 1}: "0", {2, 3}: "234", {7, -1}: "789", {0, -1}: "0123456789", {8, 99}: "89", {3, 0}: "", {10, 1}: "", {99, -1}: "",
	} {
		body, err := s.GetRange(t.Context(), name, span[0], span[1])
		must(t, err)
		if got, err := io.ReadAll(body); string(got) != want || err != nil {
			t.Errorf("%v gives %q, %v; want %q", span, got, err, want)
		}
		must(t, body.Close())
		if _, err := s.GetRange(t.Context(), "absent", span[0], span[1]); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%v of a missing object gives %v", span, err)
		}
	}
}
