package main

import (
	"path/filepath"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
)

func TestTheDemoWritesAValidExperimentAndMayDoSoAgain(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "demo")
	file := filepath.Join(dir, "experiment.yaml")
	for range 2 {
		if err := writeDemo(dir, file); err != nil {
			t.Fatal(err)
		}
	}
	e, err := v1alpha1.Load(file)
	if err != nil {
		t.Fatal(err)
	}
	for _, split := range []string{e.Spec.Data.Train, e.Spec.Data.Dev, e.Spec.Data.Test} {
		if _, err := corpus.Read(filepath.Join(dir, split), corpus.Options{}); err != nil {
			t.Error(err)
		}
	}
}

func TestEventsArePrintedBelowTheirText(t *testing.T) {
	docs := []event.Document{{Text: "It rained."}, {Text: "Ann said she left.", Events: []event.Event{
		{ID: "E1", Type: "Trip", Trigger: &event.Mention{Text: "left"}, Confidence: 0.9},
		{ID: "E2", Type: "Claim", Confidence: 0.5, Arguments: []event.Argument{{Role: "What", Mention: event.Mention{Text: "left"}, Event: "E1"}}},
	}}}
	const want = `
It rained.
  no events

Ann said she left.
  E1 Trip: "left" (0.90)
  E2 Claim: no trigger (0.50)
       What: left (event E1)
`
	var got strings.Builder
	if err := printEvents(&got, docs); err != nil || got.String() != want {
		t.Errorf("got %s(%v), want %s", &got, err, want)
	}
}
