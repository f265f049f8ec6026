package store_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/internal/servertest"
)

func TestFolderStoreMovesFilesAndLeavesNoEmptyFolders(t *testing.T) {
	root := t.TempDir()
	s, dir := open(t, root), files{"weights": "large"}.write(t)
	before, err := os.Stat(filepath.Join(dir, "weights"))
	must(t, err)
	m, err := store.Commit(t.Context(), s, "train/a", dir)
	must(t, err)
	after, err := os.Stat(filepath.Join(root, "train/a/_files", m.Attempt, "weights"))
	must(t, err)
	if !os.SameFile(before, after) {
		t.Error("the file was copied")
	}
	must(t, store.Remove(t.Context(), s, "train/a"))
	if _, err := os.Stat(filepath.Join(root, "train")); err == nil {
		t.Error("the key's folders are still there")
	}
}

func TestCommitRefusesLinksAndMissingFolders(t *testing.T) {
	s, dir := open(t, t.TempDir()), files{"a": "1"}.write(t)
	must(t, os.Symlink("a", filepath.Join(dir, "link")))
	_, err := store.Commit(t.Context(), s, "k", dir)
	wantError(t, err, "link is not a regular file")
	_, err = store.Commit(t.Context(), s, "k", filepath.Join(dir, "absent"))
	wantError(t, err, "absent")
	wantObjects(t, s, 0)
}

func TestDigestFollowsNamesAndContentsButNotOrder(t *testing.T) {
	a, b := store.File{Name: "a", SHA256: "1"}, store.File{Name: "b", SHA256: "2"}
	digest := store.Digest([]store.File{a, b})
	if digest != store.Digest([]store.File{b, a}) {
		t.Error("order matters")
	}
	for _, other := range []store.File{{Name: "c", SHA256: "2"}, {Name: "b", SHA256: "3"}} {
		if digest == store.Digest([]store.File{a, other}) {
			t.Errorf("%v has the digest of %v", other, b)
		}
	}
}

func TestAFolderHasTheDigestOfItsManifest(t *testing.T) {
	content := files{"a": "1", "sub/b": "2"}
	want := store.Digest(commit(t, open(t, t.TempDir()), "k", content).Files)
	if got, err := store.DigestOf(content.write(t)); got != want || err != nil {
		t.Errorf("got %s, %v; want %s", got, err, want)
	}
}

func TestOpenExplainsBadLocations(t *testing.T) {
	t.Setenv("AWS_ENDPOINT_URL_S3", "localhost:9000")
	for location, want := range map[string]string{
		"":                 "no store is named",
		"gs://bucket":      "give a folder or s3://",
		"s3://":            "write s3://bucket/prefix",
		"s3://bucket/../x": "not a path inside",
		"s3://bucket":      "must look like https://host",
		"store_test.go":    "is a file",

		"s3://key:planted/secret@bucket":  "holds no host or password",
		"https://key:planted@host/bucket": "give a folder or s3://",
	} {
		_, err := store.Open(location)
		wantError(t, err, want)
		if strings.Contains(err.Error(), "planted") {
			t.Errorf("the secret is in %v", err)
		}
	}
}

func TestS3MisconfigurationIsNeverTakenForAMissingKey(t *testing.T) {
	location := servertest.MinIO(t)
	_, _, err := store.Lookup(t.Context(), open(t, "s3://misspelt"), "k")
	wantError(t, err, "has no bucket misspelt")

	t.Setenv("AWS_SECRET_ACCESS_KEY", "planted-secret")
	_, _, err = store.Lookup(t.Context(), open(t, location), "k")
	wantError(t, err, "check AWS_ACCESS_KEY_ID")
	if strings.Contains(err.Error(), "planted-secret") {
		t.Errorf("the secret is in %v", err)
	}
}

// files maps names to contents.
type files map[string]string

func (f files) write(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	for name, content := range f {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o777))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666))
	}
	return dir
}

func read(t *testing.T, dir string) files {
	t.Helper()
	found := files{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		content, err := os.ReadFile(filepath.Join(dir, name))
		found[name] = string(content)
		return err
	}))
	return found
}

func open(t *testing.T, location string) store.Store {
	t.Helper()
	s, err := store.Open(location)
	must(t, err)
	return s
}

func commit(t *testing.T, s store.Store, key string, f files) store.Manifest {
	t.Helper()
	m, err := store.Commit(t.Context(), s, key, f.write(t))
	must(t, err)
	return m
}

func fetch(t *testing.T, s store.Store, m store.Manifest, prefixes ...string) files {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "new")
	must(t, store.Fetch(t.Context(), s, m, dir, prefixes...))
	return read(t, dir)
}

func wantKeys(t *testing.T, s store.Store, prefix string, want ...string) {
	t.Helper()
	if got, err := store.Keys(t.Context(), s, prefix); err != nil || !slices.Equal(got, want) {
		t.Errorf("keys below %q are %v, %v; want %v", prefix, got, err, want)
	}
}

func wantObjects(t *testing.T, s store.Store, want int) {
	t.Helper()
	if got, err := s.List(t.Context(), ""); err != nil || len(got) != want {
		t.Errorf("the store holds %v, %v; want %d objects", got, err, want)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got error %v, want one with %q", err, want)
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestFolderStoreClearsWhatKilledWritersLeftLongAgo(t *testing.T) {
	root := files{".staging/20200101T00-old": "", ".staging/" + time.Now().UTC().Format("20060102T15") + "-busy": ""}.write(t)
	must(t, open(t, root).Write(t.Context(), "a", nil))
	if left, err := filepath.Glob(filepath.Join(root, ".staging", "*")); len(left) != 1 || !strings.HasSuffix(left[0], "busy") {
		t.Errorf("left %v, %v", left, err)
	}
}
