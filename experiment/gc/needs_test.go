package gc_test

import (
	"context"
	"slices"
	"testing"

	"eventsmith.dev/eventsmith/experiment/gc"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/store"
)

func (w world) collectBeside(resources ...gc.Resource) {
	w.Helper()
	c := w.collector()
	c.Live = func(context.Context) ([]gc.Resource, error) { return resources, nil }
	w.collect(c)
}

func TestAnExtractionKeepsItsModelThoughTheExperimentIsRunAgain(t *testing.T) {
	const text = `{"model":"experiment:x"}`
	w := newWorld(t, t.TempDir())
	pinned := w.ran("x", "a")
	w.age()
	w.ran("x", "b")
	w.collectBeside(gc.Resource{Extraction: "bulk", Text: text}, gc.Resource{Experiment: "x"})
	w.whole(trainKey(pinned))

	w.collectBeside(gc.Resource{Text: text}, gc.Resource{Experiment: "x"})
	if slices.Contains(w.names(), trainKey(pinned)+"/_manifest.json") {
		t.Error("the model stays after the Extraction has finished")
	}
}

func TestAnExperimentKeepsItsDataBesideALaterLocalRunOfItsName(t *testing.T) {
	w := newWorld(t, t.TempDir())
	own := w.ran("x", "a")
	w.age()
	local := w.planned("x", "b")
	local.Local = true
	w.save(local)
	w.collectBeside(gc.Resource{Experiment: "x"})
	w.whole(own.Keys()...)
}

func TestTheLastRunStaysInAStoreThatWasCopiedInAnotherOrder(t *testing.T) {
	w := newWorld(t, t.TempDir())
	first, last := w.ran("x", "a"), w.ran("x", "b")
	w.age()
	text, err := store.ReadAll(t.Context(), w, record.Object("x", first.ID))
	w.check(err)
	w.check(w.Write(t.Context(), record.Object("x", first.ID), text))
	w.collectBeside()
	w.whole(last.Keys()...)
}
