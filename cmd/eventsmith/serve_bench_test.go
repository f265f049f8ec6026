//go:build cgo

package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"flag"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"eventsmith.dev/eventsmith"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/synthetic"
	"eventsmith.dev/eventsmith/worker"
)

// The benchmarks run the real program, on b.N texts: give -benchtime 1000x or the like.
var (
	benchModel     = flag.String("model", "", "the model to benchmark (default a tiny ODEE)")
	benchTexts     = flag.String("texts", "", "the texts to benchmark on (default the synthetic corpus)")
	benchPrecision = flag.String("precision", "auto", "the precision to benchmark in")
	benchThreads   = flag.Int("threads", 0, "the model's threads in a benchmark (default all)")
)

const benchClients = 32

// benchmarked gives the model's location, the program's flags for it, and b.N texts in a fixed order.
func benchmarked(b *testing.B) (model string, flags []string, texts []event.Document) {
	if b.N == 1 {
		return "", nil, nil // the trial run, which would only load the model once more
	}
	if model = *benchModel; model == "" {
		model = served(b, "out/models/odee")
	}
	all, _, _ := synthetic.Corpus(2)
	if *benchTexts != "" {
		all = rawTexts(b, *benchTexts)
	}
	rng := rand.New(rand.NewPCG(1, 1))
	for range b.N {
		texts = append(texts, event.Document{Text: all[rng.IntN(len(all))].Text})
	}
	b.ReportMetric(0, "ns/op")
	return model, []string{"--model", model, "--precision", *benchPrecision, "--threads", strconv.Itoa(*benchThreads)}, texts
}

// load has the clients send the texts, each one at a time, and gives the time taken.
func (s service) load(b *testing.B, clients int, texts []event.Document) time.Duration {
	var (
		group errgroup.Group
		next  atomic.Int64
	)
	start := time.Now()
	for range clients {
		group.Go(func() (err error) {
			for i := int(next.Add(1)); i <= len(texts) && err == nil; i = int(next.Add(1)) {
				_, err = s.extract(texts[i-1])
			}
			return err
		})
	}
	succeeds(b, group.Wait())
	return time.Since(start)
}

func (s service) metric(b *testing.B, name string) float64 {
	value := regexp.MustCompile(`(?m)^` + name + ` (\S+)`).FindSubmatch(got(s.ask("/metrics", nil))(b))[1]
	return got(strconv.ParseFloat(string(value), 64))(b)
}

func quantile(times []time.Duration, share float64) (milliseconds float64) {
	slices.Sort(times)
	return times[int(share*float64(len(times)-1))].Seconds() * 1000
}

// BenchmarkServeRate times both from their first answer on, so that neither pays for loading.
func BenchmarkServeRate(b *testing.B) {
	_, flags, texts := benchmarked(b)
	if texts == nil {
		return
	}
	file := filepath.Join(b.TempDir(), "texts.jsonl")
	succeeds(b, worker.WriteDocuments(file, texts))
	cli := exec.Command("eventsmith", append([]string{"extract", "--quiet", file}, flags...)...)
	cli.Stderr = os.Stderr
	lines := bufio.NewReader(got(cli.StdoutPipe())(b))
	succeeds(b, cli.Start())
	var start time.Time
	for range texts {
		got(lines.ReadBytes('\n'))(b)
		start = cmp.Or(start, time.Now())
	}
	bulk := time.Since(start)
	succeeds(b, cli.Wait())

	s := startServe(b, flags...)
	s.load(b, 1, texts[:1])
	overHTTP := s.load(b, benchClients, texts[1:])
	b.ReportMetric(float64(b.N-1)/bulk.Seconds(), "CLI-texts/s")
	b.ReportMetric(float64(b.N-1)/overHTTP.Seconds(), "HTTP-texts/s")
	b.ReportMetric(100*bulk.Seconds()/overHTTP.Seconds(), "%-of-CLI")
	b.ReportMetric((cli.ProcessState.UserTime() + cli.ProcessState.SystemTime()).Seconds(), "CLI-CPU-s")
	b.ReportMetric(s.metric(b, "process_cpu_seconds_total"), "HTTP-CPU-s")
	b.ReportMetric(float64(b.N)/s.metric(b, "eventsmith_batches_total"), "texts/batch")
}

// BenchmarkServeLone takes each text through the Go API and through the server. Both have been idle
// for a moment, since a thread pool spins for that long after its work and would slow the other down.
func BenchmarkServeLone(b *testing.B) {
	location, flags, texts := benchmarked(b)
	if texts == nil {
		return
	}
	model := got(eventsmith.Load(b.Context(), location, eventsmith.Options{Precision: *benchPrecision, Threads: *benchThreads}))(b)
	defer model.Close()
	s := startServe(b, flags...)
	const rest = 250 * time.Millisecond // LLVM's OpenMP spins for 200
	var own, added []time.Duration
	for i, doc := range texts {
		time.Sleep(rest)
		start := time.Now()
		got(model.Extract(b.Context(), doc.Text))(b)
		own = append(own, time.Since(start))
		time.Sleep(rest)
		added = append(added, s.load(b, 1, texts[i:i+1])-own[i])
	}
	b.ReportMetric(quantile(own, 0.5), "model-ms")
	b.ReportMetric(quantile(added, 0.5), "added-ms")
}

// BenchmarkServeBesideHuge times small requests alone, and while a megabyte is always being worked on.
func BenchmarkServeBesideHuge(b *testing.B) {
	_, flags, texts := benchmarked(b)
	if texts == nil {
		return
	}
	s := startServe(b, flags...)
	latencies := func() (times []time.Duration) {
		for i := range texts {
			times = append(times, s.load(b, 1, texts[i:i+1]))
		}
		return times
	}
	b.ReportMetric(quantile(latencies(), 0.5), "alone-ms")

	var huge strings.Builder
	for i := 0; huge.Len() < 1<<20; i++ {
		huge.WriteString(texts[i%len(texts)].Text + "\n")
	}
	ctx, abandon := context.WithCancel(b.Context())
	large, ended := s, make(chan error, 1)
	large.ctx = ctx
	before := s.metric(b, "eventsmith_batches_total")
	go func() {
		var err error
		for err == nil {
			_, err = large.extract(event.Document{Text: huge.String()})
		}
		ended <- err
	}()
	for len(ended) == 0 && s.metric(b, "eventsmith_batches_total") == before {
		time.Sleep(10 * time.Millisecond)
	}
	beside := latencies()
	abandon()
	if err := <-ended; !errors.Is(err, context.Canceled) {
		b.Fatal(err)
	}
	b.ReportMetric(quantile(beside, 0.5), "beside-ms")
	b.ReportMetric(quantile(beside, 1), "worst-ms")
}

// BenchmarkServeMemory gives the server's resident memory after each fifth of the requests. Their
// lengths run from nothing to a whole text, and one in a hundred is up to twenty texts.
func BenchmarkServeMemory(b *testing.B) {
	_, flags, texts := benchmarked(b)
	if texts == nil {
		return
	}
	rng := rand.New(rand.NewPCG(2, 2))
	for i, doc := range texts {
		whole := []rune(doc.Text)
		if i%100 == 0 {
			whole = []rune(strings.Repeat(doc.Text+"\n", 20))
		}
		texts[i].Text = string(whole[:rng.IntN(len(whole)+1)])
	}
	s := startServe(b, flags...)
	for fifth := range 5 {
		s.load(b, benchClients, texts[fifth*b.N/5:(fifth+1)*b.N/5])
		b.ReportMetric(s.metric(b, "process_resident_memory_bytes")/(1<<20), "MiB-at-"+strconv.Itoa(fifth+1)+"/5")
	}
}
