package train

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/settings"
)

func TestEachAblationTrainsAnotherModelThatLacksItsPart(t *testing.T) {
	for recipe, gone := range map[string]map[string]string{
		settings.DefaultRecipe: {settings.TriggerTask: "", settings.ArgumentTask: "roles.", settings.Sampling: "", settings.Links: "links."},
		settings.PrintedRecipe: {settings.TriggerTask: "triggers.", settings.ArgumentTask: "roles.", settings.Sampling: ""},
	} {
		job := newJob(t, "odee", false, examples(), 1)
		job.Settings.Recipe = recipe
		whole, _ := run(t, job)
		for without, prefix := range gone {
			job.Settings.Without = without
			dir, _ := run(t, job)
			if bytes.Equal(weightsOf(t, dir), weightsOf(t, whole)) {
				t.Errorf("%s without %s trains the same weights", recipe, without)
			}
			has := func(dir string) bool {
				params := load(t, dir, settings.CPU, settings.FP32).Params.All()
				return slices.ContainsFunc(params, func(p *layers.Param) bool { return strings.HasPrefix(p.Name, prefix) })
			}
			if prefix != "" && (has(dir) || !has(whole)) {
				t.Errorf("%s without %s has weights under %s: %v; with it: %v", recipe, without, prefix, has(dir), has(whole))
			}
		}
	}
}

func TestAblationsOfTheDefaultRecipeFitAndOnlyLinksSplitEvents(t *testing.T) {
	for _, without := range settings.Ablations {
		t.Run(without, func(t *testing.T) {
			docs := examples()
			job := newJob(t, "odee", false, docs, 30)
			job.Settings.Without = without
			dir, _ := run(t, job)
			n := load(t, dir, settings.CPU, settings.FP32)
			checkFit(t, n, settings.Tagger, docs)

			two := docs[2:3] // purchases with one trigger
			sets, err := n.Candidates(t.Context(), two)
			must(t, err)
			events := candidate.Documents(two, sets, n.Schema, n.Thresholds)[0].Events
			if merged := len(events) == 1; merged != (without == settings.Links) {
				t.Errorf("events = %+v", events)
			}
		})
	}
}
