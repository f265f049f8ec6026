package main

import (
	"context"
	"iter"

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
