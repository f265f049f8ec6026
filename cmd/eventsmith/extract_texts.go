package main

import (
	"context"
	"iter"
	"slices"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
)

// withoutFaults reports each fault and goes on, until ctx ends.
func withoutFaults(ctx context.Context, texts iter.Seq2[event.Document, error], report func(error)) iter.Seq2[event.Document, error] {
	return func(yield func(event.Document, error) bool) {
		for doc, err := range texts {
			if err != nil && ctx.Err() == nil {
				report(err)
			} else if !yield(doc, err) {
				return
			}
		}
	}
}

// untilDone ends with ctx even while texts waits for a pipe or a keyboard, which nothing can interrupt.
// That read is then left behind.
func untilDone(ctx context.Context, texts iter.Seq2[event.Document, error]) iter.Seq2[event.Document, error] {
	type item struct {
		doc event.Document
		err error
	}
	return func(yield func(event.Document, error) bool) {
		items, more := make(chan item), make(chan bool)
		go func() {
			defer close(items)
			texts(func(doc event.Document, err error) bool {
				items <- item{doc, err}
				return <-more
			})
		}()
		for {
			select {
			case next, open := <-items:
				if !open {
					return
				}
				goOn := yield(next.doc, next.err)
				if more <- goOn; !goOn {
					<-items // closed once texts has tidied up
					return
				}
			case <-ctx.Done():
				yield(event.Document{}, ctx.Err())
				return
			}
		}
	}
}

// leftOut gives the tables of what did not make it from the texts to the output.
func leftOut(read *corpus.Series, written corpus.Writer) []string {
	return slices.Concat(notesUnder("Left out in reading", read.Notes()), notesUnder("Left out or changed in writing", written.Notes()))
}
