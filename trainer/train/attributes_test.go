package train

import (
	"slices"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/score"
	"eventsmith.dev/eventsmith/trainer/settings"
)

// marked gives a document's last event an attribute.
func marked(d event.Document, name, value string) event.Document {
	d.Events[len(d.Events)-1].Attributes = map[string]string{name: value}
	return d
}

// hedged differ in their cue words alone, and fill them in with one buyer and one purchase.
func hedged(buyer, goods string) []event.Document {
	buy := func(cue string) event.Document {
		return doc(buyer+" "+cue+" buy "+goods, "Buy:buy Buyer:"+buyer+" Goods:"+goods)
	}
	return []event.Document{
		buy("did"), marked(buy("did not"), "Negation", "true"),
		marked(buy("may"), "Certainty", "low"), marked(buy("will surely"), "Certainty", "high"),
	}
}

func attributeScores(t *testing.T, job Job, docs []event.Document) score.AttributeScores {
	t.Helper()
	dir, _ := run(t, job)
	n := load(t, dir, settings.CPU, job.Settings.Precision)
	sets, err := n.Candidates(t.Context(), docs)
	must(t, err)
	return score.Of(docs, candidate.Documents(docs, sets, n.Schema, n.Thresholds)).Attributes
}

func TestEachModelThatFindsSpansReadsCueWordsInNewSentences(t *testing.T) {
	train := slices.Concat(hedged("elm", "fir"), hedged("oak", "yew"), hedged("ash", "fir"), hedged("elm", "box"))
	for _, kind := range settings.Kinds {
		if kind.Task == settings.Classifier {
			continue
		}
		t.Run(kind.Name, func(t *testing.T) {
			job := newJob(t, kind.Name, false, train, 20)
			if got := attributeScores(t, job, hedged("oak", "fir")).AttributePlus; got != (score.Counts{Right: 3, Predicted: 3, Gold: 3}) {
				t.Errorf("Attribute+ = %+v", got)
			}
		})
	}
}

func TestEventsOnOneTriggerAndEventsWithoutOneGetTheirOwnAttributes(t *testing.T) {
	docs := []event.Document{
		marked(doc("elm bought fir but not yew", "Buy:bought Buyer:elm Goods:fir", "Buy:bought Buyer:elm Goods:yew"), "Negation", "true"),
		marked(doc("hazel is no bank", "Profile: Name:hazel Trade:bank"), "Negation", "true"),
		doc("hazel is a bank", "Profile: Name:hazel Trade:bank"),
	}
	job := newJob(t, "odee", true, slices.Concat(docs, docs), 30)
	job.Settings.Metric, job.Settings.Precision = "Event", settings.BF16
	if got := attributeScores(t, job, docs).AttributePlus; got != (score.Counts{Right: 2, Predicted: 2, Gold: 2}) {
		t.Errorf("Attribute+ = %+v", got)
	}
}

func TestAttributesLeaveTheRestOfThePrintedRecipeAsItIs(t *testing.T) {
	docs := slices.Concat(hedged("elm", "fir"), hedged("oak", "yew"))
	job := newJob(t, "odee", false, docs, 2)
	job.Settings.Recipe, job.Settings.ClipNorm, job.Settings.HeadRate = settings.PrintedRecipe, 0, 1e-5
	with, _ := run(t, job)
	job.Schema.Attributes = nil
	without, _ := run(t, job)
	plain := load(t, without, settings.CPU, settings.FP32)
	if slices.ContainsFunc(plain.Params.All(), func(p *layers.Param) bool { return strings.HasPrefix(p.Name, "attributes.") }) {
		t.Error("a schema without attributes has weights for them")
	}
	agree(t, probabilities(t, load(t, with, settings.CPU, settings.FP32), docs), probabilities(t, plain, docs), 0)
}
