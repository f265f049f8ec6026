package corpus_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/synthetic"
)

// repeated writes a file of about size bytes that holds lines over and over.
func repeated(tb testing.TB, lines string, size int) (path string, written int) {
	tb.Helper()
	path, content := tb.TempDir()+"/corpus.jsonl", strings.Repeat(lines, size/len(lines)+1)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		tb.Fatal(err)
	}
	return path, len(content)
}

func syntheticLines(tb testing.TB) string {
	tb.Helper()
	var lines bytes.Buffer
	docs, _, _ := synthetic.Corpus(1)
	if err := corpus.Write(&lines, docs); err != nil {
		tb.Fatal(err)
	}
	return lines.String()
}

func TestConversionHoldsOnToNoDocuments(t *testing.T) {
	const size = 8 << 20
	live := func() int64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.ReadMemStats(&stats)
		return int64(stats.HeapAlloc)
	}
	for name, lines := range map[string]string{"native": syntheticLines(t), "doccano": doccanoRecord("Ivo") + "\n", "labelstudio": task(meeting) + "\n"} {
		path, _ := repeated(t, lines, size)
		out, before, docs := corpus.NewNativeWriter(io.Discard), live(), 0
		_, err := corpus.Scan(path, corpus.Options{}, func(doc event.Document) error {
			if docs++; docs%2000 == 0 {
				if grown := live() - before; grown > size/8 {
					return fmt.Errorf("holds %d more bytes after %d documents", grown, docs)
				}
			}
			return out.Write(doc)
		})
		if err != nil || docs < 4000 {
			t.Error(name, docs, err)
		}
	}
}

// BenchmarkConvert also reports megabytes for each second of CPU time, which other load does not change.
func BenchmarkConvert(b *testing.B) {
	cpu := func() time.Duration {
		var usage syscall.Rusage
		if err := syscall.Getrusage(syscall.RUSAGE_SELF, &usage); err != nil {
			b.Fatal(err)
		}
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	for _, c := range []struct{ name, lines string }{
		{"native", syntheticLines(b)}, {"fewfc", fewfcRecord + "\n"}, {"ecr", ecrRecord + "\n"},
		{"duee", dueeRecord + "\n"}, {"textee", texteeRecord + "\n"}, {"doccano", doccanoRecord("Ivo") + "\n"},
	} {
		b.Run(c.name, func(b *testing.B) {
			path, size := repeated(b, c.lines, 8<<20)
			b.SetBytes(int64(size))
			start := cpu()
			for b.Loop() {
				out := corpus.NewNativeWriter(io.Discard)
				if _, err := corpus.Scan(path, corpus.Options{}, out.Write); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(size*b.N)/1e6/(cpu()-start).Seconds(), "MB/cpu-s")
		})
	}
}
