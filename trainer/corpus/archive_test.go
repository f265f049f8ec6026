package corpus_test

import (
	"archive/tar"
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
)

func must(tb testing.TB, errs ...error) {
	tb.Helper()
	if err := errors.Join(errs...); err != nil {
		tb.Fatal(err)
	}
}

func put(tb testing.TB, w io.Writer, content string) {
	tb.Helper()
	_, err := io.WriteString(w, content)
	must(tb, err)
}

func gzipped(tb testing.TB, content string) string {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	put(tb, w, content)
	must(tb, w.Close())
	return out.String()
}

func (f files) zip(tb testing.TB) string {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		w, err := archive.Create(name)
		must(tb, err)
		put(tb, w, f[name])
	}
	must(tb, archive.Close())
	return out.String()
}

// tar makes a link of a file whose content is "-> TARGET".
func (f files) tar(tb testing.TB) string {
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		if target, link := strings.CutPrefix(f[name], "-> "); link {
			must(tb, archive.WriteHeader(&tar.Header{Name: name, Typeflag: tar.TypeSymlink, Linkname: target}))
		} else {
			must(tb, archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(f[name]))}))
			put(tb, archive, f[name])
		}
	}
	must(tb, archive.Close())
	return out.String()
}

func (f files) below(prefix string) files {
	moved := files{}
	for name, content := range f {
		moved[prefix+name] = content
	}
	return moved
}

var project = files{"Zoë 1.txt": bratText, "Zoë 1.ann": bratAnn, "more/b.jsonl": clean}

func TestArchivesAndGlobsReadLikeTheFolder(t *testing.T) {
	want, _ := load(t, project.write(t), corpus.Options{})
	mac := project.below("p/")
	mac["__MACOSX/p/._b.jsonl"], mac[".DS_Store"] = "\x00", "\x00"
	all := project.below("my [1]/")
	maps.Copy(all, files{
		"flat.zip": project.zip(t), "mac.zip": mac.zip(t), "windows.zip": project.below(`p\`).zip(t),
		"p.tar.gz": gzipped(t, project.below("./p/").tar(t)), "download": project.tar(t),
		"gz/Zoë 1.txt.gz": gzipped(t, bratText), "gz/Zoë 1.ann.gz": gzipped(t, bratAnn), "gz/more/b.jsonl.gz": gzipped(t, clean),
	})
	all.enter(t)
	scratch := t.TempDir()
	t.Setenv("TMPDIR", scratch)
	for _, path := range []string{"flat.zip", "mac.zip", "windows.zip", "p.tar.gz", "download", "gz", "my [1]/*", "my [1]/**", "my [1]/**/*.{ann,jsonl}"} {
		docs, _ := load(t, path, corpus.Options{})
		equal(t, map[string][]event.Document{path: docs}, map[string][]event.Document{path: want})
	}
	left, err := os.ReadDir(scratch)
	equal(t, []any{len(left), err}, []any{0, nil})
	_, err = corpus.Read("gz/*.xml", corpus.Options{})
	wantError(t, err, "gz/*.xml: matches no file")
}

func TestFaultsNameTheArchiveNotItsTemporaryFolder(t *testing.T) {
	packed := gzipped(t, strings.Repeat(clean, 9))
	files{"a.zip": files{"p/x.json": "{"}.zip(t), "cut.zip": project.zip(t)[:90], "cut.jsonl.gz": packed[:len(packed)-9]}.enter(t)
	for path, want := range map[string]string{
		"a.zip": "https://example.org/d/p/x.json:1: is not valid JSON", "cut.zip": "/d: is damaged", "cut.jsonl.gz": "is damaged or cut short",
	} {
		_, err := corpus.Read(path, corpus.Options{Name: "https://example.org/d"})
		wantError(t, err, want)
	}
}

func TestAnArchiveCannotWriteOutsideItsFolder(t *testing.T) {
	files{}.enter(t)
	outside := t.TempDir()
	t.Setenv("TMPDIR", outside)
	for _, name := range []string{"../x.json", "a/../../x.json", `..\x.json`, outside + "/x.json"} {
		for _, packed := range []string{files{name: clean}.zip(t), files{name: clean}.tar(t)} {
			must(t, os.WriteFile("archive", []byte(packed), 0o600))
			_, err := corpus.Read("archive", corpus.Options{})
			wantError(t, err, "lies outside the archive's folder")
		}
	}
	must(t, os.WriteFile("archive", []byte(files{"link": "-> " + outside, "link/x.json": clean}.tar(t)), 0o600))
	_, source := load(t, "archive", corpus.Options{})
	equal(t, noteCounts(source), map[string]int{"archive entries left out: links and devices": 1})
	left, err := os.ReadDir(outside)
	equal(t, []any{len(left), err}, []any{0, nil})
}

// sparseTar holds x.txt of the given size, all of it a hole but three bytes.
func sparseTar(tb testing.TB, size int) string {
	var out bytes.Buffer
	archive := tar.NewWriter(&out)
	// Package tar writes no sparse files, so the records get their real names afterwards.
	must(tb, archive.WriteHeader(&tar.Header{Name: "x.txt", Size: 3, PAXRecords: map[string]string{
		"GNU_sparse.major": "0", "GNU_sparse.minor": "1", "GNU_sparse.size": fmt.Sprint(size),
		"GNU_sparse.numblocks": "3", "GNU_sparse.map": "0,1,32768,1,65536,1",
	}}))
	put(tb, archive, "abc")
	must(tb, archive.Close())
	return strings.ReplaceAll(out.String(), "GNU_sparse", "GNU.sparse")
}

func TestASmallSparseFileDoesNotStopAnArchive(t *testing.T) {
	const end = 1024 // two blocks of zeros
	sparse := sparseTar(t, 1<<20)
	files{"a.tar": sparse[:len(sparse)-end] + project.tar(t)}.enter(t)
	docs, _ := load(t, "a.tar", corpus.Options{})
	want, _ := load(t, project.write(t), corpus.Options{})
	equal(t, docs, want)
}

func TestWhatIsOverALimitIsRefused(t *testing.T) {
	// Gzip streams join into one, which makes large inputs cheap to build.
	megabytes := func(n int, unit string) string {
		return strings.Repeat(gzipped(t, strings.Repeat(unit, 1<<20/len(unit))), n)
	}
	var claimsMuch bytes.Buffer
	archive := zip.NewWriter(&claimsMuch)
	_, err := archive.CreateRaw(&zip.FileHeader{Name: "x.json", Method: zip.Deflate, UncompressedSize64: 1 << 30})
	must(t, err, archive.Close())
	long := gzipped(t, `{"text": "`) + megabytes(33, "a")
	wholeText := fmt.Sprintf(`{"role": "R", "start": 0, "end": %d}`, 1<<20)
	for name, c := range map[string]struct{ content, want string }{
		"line.json.gz":  {long, "line.json.gz:1: is over 32 MiB"},
		"array.json.gz": {gzipped(t, "[\n") + long, ": is over 32 MiB"},
		"text.xml.gz":   {long, "is over 32 MiB"},
		"deep.json":     {`{"text": "", "x": ` + strings.Repeat("[", 20000), "nests more than 10000 levels"},
		"deep.xml":      {"<Body>" + strings.Repeat("<a>", 200), "nests more than 100 tags"},
		"deep.zip":      {files{strings.Repeat("a/", 40) + "x": ""}.zip(t), "nests folders more than 32 deep"},
		"much.zip":      {claimsMuch.String(), "unpacks to more than 200 times"},
		"much.tar.gz":   {gzipped(t, project.tar(t)) + megabytes(200, "\x00"), "unpacks to more than 200 times"},
		"sparse.tar":    {sparseTar(t, 1<<30), "unpacks to more than 200 times"},
		"huge.tar":      {sparseTar(t, 33<<30), "holds more than 32 GiB"},
		"marks.json": {`{"text": "` + strings.Repeat("a", 1<<20) + `", "events": [{"type": "T", "arguments": [` +
			strings.Repeat(wholeText+",", 300) + wholeText + `]}]}`, "spans add up to over 256 MiB"},
	} {
		files{name: c.content}.enter(t)
		_, err := corpus.Read(name, corpus.Options{})
		wantError(t, err, c.want)
	}
}

func FuzzArchivesAreRefusedOrSound(f *testing.F) {
	for _, seed := range []string{project.zip(f), project.tar(f), gzipped(f, project.tar(f)), gzipped(f, clean)} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) { wantSoundSpans(t, files{"x": string(content)}.write(t)+"/x") })
}
