// Command bench times the eventsmith CLI against tuned PyTorch and ONNX Runtime, in turn, on the same
// texts and threads. docs/performance.md describes the method.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"regexp"
	"slices"

	"eventsmith.dev/eventsmith/trainer/settings"
	"eventsmith.dev/eventsmith/trainer/tensor"
)

type bench struct {
	eventsmith, python, peers, corpus, work string
	// device and precision are what both sides train in.
	device, precision string
	// tokens sizes the work of a BERT.
	tokens, rounds int
	only, skip     *regexp.Regexp
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	var b bench
	flag.StringVar(&b.eventsmith, "eventsmith", "eventsmith", "the CLI")
	flag.StringVar(&b.python, "python", "python3", "a Python with PyTorch and Transformers, and for a CPU ONNX Runtime")
	flag.StringVar(&b.peers, "peers", "hack/bench", "the folder of the peers")
	flag.StringVar(&b.corpus, "corpus", "", "a corpus of Chinese sentences, such as FewFC, in place of the synthetic one")
	flag.StringVar(&b.device, "device", settings.Auto, "auto, cpu or cuda")
	flag.StringVar(&b.work, "work", "", "a folder that keeps encoders and models for the next run of the same build")
	flag.IntVar(&b.tokens, "tokens", 0, "tokens that a BERT reads in a round (default 20,000 on a CPU and 2 million on a GPU)")
	flag.IntVar(&b.rounds, "rounds", 3, "rounds to take the median of")
	b.only, b.skip = new(regexp.Regexp), new(regexp.Regexp)
	flag.TextVar(b.only, "only", regexp.MustCompile(""), "run only the cases whose names match this regular expression")
	flag.TextVar(b.skip, "skip", regexp.MustCompile("^$"), "leave out the peers whose names match this one")
	flag.Parse()
	backend, err := tensor.Choose(b.device, settings.Auto)
	if err != nil {
		return err
	}
	b.device, b.precision = backend.Names()
	if b.tokens == 0 {
		b.tokens = map[string]int{settings.CPU: 20_000, settings.CUDA: 2_000_000}[b.device]
	}
	if b.work == "" {
		if b.work, err = os.MkdirTemp("", "eventsmith-bench-"); err != nil {
			return err
		}
		defer func() { err = errors.Join(err, os.RemoveAll(b.work)) }()
	}
	return b.all()
}

func (b *bench) all() error {
	cases, err := b.cases()
	if err != nil {
		return err
	}
	fmt.Printf("On the %s in %s; rounds: %d. A ratio is the case's first rate over this one's.\n\n", b.device, b.precision, b.rounds)
	fmt.Println("| Case | Runs | Texts a second | Ratio | Peak GiB | First result |\n|---|---|--:|--:|--:|--:|")
	for _, c := range cases {
		if b.only.MatchString(c.name) {
			c.sides = slices.DeleteFunc(c.sides, func(s side) bool { return b.skip.MatchString(s.name) })
			if err := b.compare(c); err != nil {
				return fmt.Errorf("%s: %w", c.name, err)
			}
		}
	}
	return nil
}

// compare runs a case's sides in turn, so that a machine that slows down slows them all.
func (b *bench) compare(c comparison) error {
	rounds := make([][]result, b.rounds)
	for i := range rounds {
		for _, s := range c.sides {
			r, err := s.run()
			if err != nil {
				return fmt.Errorf("%s: %w", s.name, err)
			}
			rounds[i] = append(rounds[i], r)
		}
	}
	median := func(of func(round []result) float64) float64 {
		var values []float64
		for _, round := range rounds {
			values = append(values, of(round))
		}
		slices.Sort(values)
		return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
	}
	for i, s := range c.sides {
		first := ""
		if seconds := median(func(r []result) float64 { return r[i].first.Seconds() }); seconds > 0 {
			first = fmt.Sprintf("%.2f s", seconds)
		}
		fmt.Printf("| %s | %s | %.3g | %.2f | %.2f | %s |\n", c.name, s.name, median(func(r []result) float64 { return r[i].rate }),
			median(func(r []result) float64 { return r[0].rate / r[i].rate }), median(func(r []result) float64 { return r[i].memory / (1 << 30) }), first)
	}
	return nil
}
