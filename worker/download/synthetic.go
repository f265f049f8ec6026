package download

import (
	"bytes"
	"context"
	"fmt"
	"net/url"
	"path/filepath"
	"strconv"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/synthetic"
)

// fromGenerator writes a split of the demo's corpus: synthetic://SPLIT, with ?documents=N for only the
// first N, and ?seed=N for another corpus.
func fromGenerator(_ context.Context, location, dir string, _ Progress) (string, error) {
	malformed := fmt.Errorf("%s: write synthetic://train, synthetic://dev or synthetic://test; "+
		"the options are documents=N and seed=N, from 1, as in a URL's query", location)
	address, err := url.Parse(location)
	if err != nil || address.Path != "" {
		return "", malformed
	}
	options := map[string]int{"seed": 1, "documents": 0}
	for name, values := range address.Query() {
		n, err := strconv.Atoi(values[0])
		if _, known := options[name]; !known || err != nil || n < 1 {
			return "", malformed
		}
		options[name] = n
	}
	train, dev, test := synthetic.Corpus(int64(options["seed"]))
	docs, known := map[string][]event.Document{"train": train, "dev": dev, "test": test}[address.Host]
	switch n := options["documents"]; {
	case !known:
		return "", malformed
	case n > len(docs):
		return "", fmt.Errorf("%s has only %d documents", location, len(docs))
	case n > 0:
		docs = docs[:n]
	}
	var content bytes.Buffer
	if err := corpus.Write(&content, docs); err != nil {
		return "", err
	}
	target := filepath.Join(dir, address.Host+".jsonl")
	return target, save(&content, -1, target, nil)
}
