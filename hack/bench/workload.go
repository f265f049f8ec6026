package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/window"
	"eventsmith.dev/eventsmith/trainer/wordpiece"
)

// vocabulary is the size of bert-base-chinese's, on both sides.
const vocabulary = 21128

// workload is a corpus, with a folder for the files made from it.
type workload struct {
	name, dir string
	docs      []event.Document
	window.Cutter
}

func (b *bench) workloads() ([]*workload, error) {
	chinese := language{stop: "。", length: 84, word: func(n int) string { return string(rune(0x4e00 + n)) }}
	english := language{stop: ".", space: " ", length: 28, word: func(n int) string {
		return string([]rune{'A' + rune(n%26), 'a' + rune(n/26%26), 'e', 'a' + rune(n/676), 'n'})
	}}
	all := []*workload{
		{name: "Chinese sentences, 10 types", docs: chinese.corpus(4000, 1, 10)},
		{name: "English sentences, 65 types", docs: english.corpus(4000, 1, 65)},
		{name: "English documents, 10 types", docs: english.corpus(100, 40, 10)},
	}
	if b.corpus != "" {
		docs, err := corpus.Read(b.corpus, corpus.Options{})
		if err != nil {
			return nil, err
		}
		all[0] = &workload{name: b.corpus, docs: docs}
	}
	for i, w := range all {
		var texts []string
		for _, d := range w.docs {
			texts = append(texts, d.Text)
		}
		w.dir = filepath.Join(b.work, fmt.Sprint(i))
		w.Cutter = window.Cutter{Tokenizer: wordpiece.Learn(texts, vocabulary), Schema: event.InferSchema(w.docs), MaxTokens: 256}
	}
	return all, nil
}

// take gives the first documents that hold so many tokens, going round the corpus if need be.
func (w *workload) take(tokens int) []event.Document {
	var docs []event.Document
	for tokens > 0 {
		d := w.docs[len(docs)%len(w.docs)]
		d.ID = fmt.Sprint(len(docs))
		ids, _ := w.Tokenizer.Encode(d.Text)
		docs, tokens = append(docs, d), tokens-len(ids)
	}
	return docs
}

// held is the last document that has events.
func (w *workload) held() event.Document {
	for _, d := range slices.Backward(w.docs) {
		if len(d.Events) > 0 {
			return d
		}
	}
	return event.Document{}
}

// everyLabel is a document with all types and roles, so that a model has the whole schema however
// little else it trains on.
func (w *workload) everyLabel() event.Document {
	text := w.held().Events[0].Trigger.Text
	whole := event.Mention{End: utf8.RuneCountInString(text), Text: text}
	d := event.Document{ID: "every label", Text: text}
	for _, t := range w.Schema.Types {
		e := event.Event{Type: t.Name, Trigger: &whole}
		for _, role := range t.Roles {
			e.Arguments = append(e.Arguments, event.Argument{Role: role, Mention: whole})
		}
		d.Events = append(d.Events, e)
	}
	return d
}

// language writes meaningless text of a realistic shape, one token a word.
type language struct {
	word        func(int) string
	space, stop string
	// length is the mean number of words in a sentence.
	length float64
}

func (l language) corpus(documents, sentences, types int) []event.Document {
	rng := rand.New(rand.NewPCG(1, 1))
	docs := make([]event.Document, documents)
	for i := range docs {
		for range sentences {
			l.addSentence(&docs[i], rng, types)
		}
	}
	return docs
}

// addSentence writes one of log-normal length, with one or two events of three arguments.
func (l language) addSentence(d *event.Document, rng *rand.Rand, types int) {
	const spread, words, roles, shortest = 0.5, 3000, 6, 8
	text := make([]string, max(shortest, int(l.length*math.Exp(spread*rng.NormFloat64()-spread*spread/2))))
	for i := range text {
		text[i] = l.word(rng.IntN(words))
	}
	start, stride := utf8.RuneCountInString(d.Text), utf8.RuneCountInString(text[0]+l.space)
	mention := func(length int) event.Mention {
		at := rng.IntN(len(text) - length)
		span := event.Span{Start: start + at*stride, End: start + (at+length)*stride - len(l.space)}
		return event.Mention{Span: span, Text: strings.Join(text[at:at+length], l.space)}
	}
	for range 1 + rng.IntN(2) {
		typ := rng.IntN(types)
		e := event.Event{Type: l.word(2*typ) + l.space + l.word(2*typ+1), Trigger: new(mention(1 + rng.IntN(2)))}
		for _, role := range rng.Perm(roles)[:3] {
			e.Arguments = append(e.Arguments, event.Argument{Role: fmt.Sprint("role", typ%12+role), Mention: mention(1 + rng.IntN(5))})
		}
		d.Events = append(d.Events, e)
	}
	d.Text += strings.Join(text, l.space) + l.stop + l.space
}
