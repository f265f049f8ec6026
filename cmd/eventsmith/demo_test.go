package main

import (
	"path/filepath"
	"testing"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/trainer/corpus"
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
