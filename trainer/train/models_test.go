package train

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/network"
	"eventsmith.dev/eventsmith/trainer/score"
	"eventsmith.dev/eventsmith/trainer/settings"
)

// eachModel runs a test on every kind from scratch, and on a Transformer where the kind takes one.
func eachModel(t *testing.T, test func(t *testing.T, kind settings.Kind, transformer bool)) {
	for _, kind := range settings.Kinds {
		t.Run(kind.Name, func(t *testing.T) { test(t, kind, false) })
		if kind.UsesEncoder {
			t.Run(kind.Name+" on BERT", func(t *testing.T) { test(t, kind, true) })
		}
	}
}

// learnable gives the examples that a task can express. A flat model's have no spans that overlap.
func learnable(task settings.Task) []event.Document {
	docs := examples()
	if task == settings.Flat {
		for i := 0; i < len(docs); i += len(docs) / 2 {
			docs[i].Events = docs[i].Events[:1]
			// Two types have the role, so a label without a type must take it from the nearer trigger.
			docs[i+1] = doc("the court blocked elm , and then the purchase of cedar", "Block:blocked Goods:elm", "Buy:purchase Goods:cedar")
		}
	}
	return docs
}

// checkFit wants full marks on what the task can express: only a joint model can split events.
func checkFit(t *testing.T, n *network.Network, task settings.Task, docs []event.Document) {
	t.Helper()
	sets, err := n.Candidates(t.Context(), docs)
	must(t, err)
	scores := score.Of(docs, candidate.Documents(docs, sets, n.Schema, n.Thresholds))
	for _, metric := range map[settings.Task][]string{
		settings.Classifier: {"ETI"}, settings.Tagger: {"TC", "AC", "AC+"}, settings.Flat: {"TC", "AC", "AC+"}, settings.Joint: score.Metrics,
	}[task] {
		if c, _ := scores.Counts(metric); c.Right != c.Gold || c.Right != c.Predicted {
			t.Errorf("%s = %+v", metric, c)
		}
	}
}

// fitJob trains long enough to learn docs by heart, and keeps the epoch that best shows it.
func fitJob(t *testing.T, kind settings.Kind, transformer bool, docs []event.Document) Job {
	t.Helper()
	job := newJob(t, kind.Name, transformer, docs, 30)
	if kind.Task == settings.Joint {
		job.Settings.Metric = "Event"
	}
	return job
}

func TestEachModelFitsAFewExamples(t *testing.T) {
	eachModel(t, func(t *testing.T, kind settings.Kind, transformer bool) {
		dir, _ := run(t, fitJob(t, kind, transformer, learnable(kind.Task)))
		checkFit(t, load(t, dir, settings.CPU, settings.FP32), kind.Task, learnable(kind.Task))
	})
}

func TestEachModelFitsACorpusWithoutTriggers(t *testing.T) {
	for _, kind := range settings.Kinds {
		t.Run(kind.Name, func(t *testing.T) {
			docs := withoutTriggers(learnable(kind.Task))
			job := fitJob(t, kind, false, docs)
			job.Settings.Precision = settings.BF16
			dir, _ := run(t, job)
			checkFit(t, load(t, dir, settings.CPU, settings.BF16), kind.Task, docs)
		})
	}
}

func TestThePrintedRecipeFitsEventsThatHaveArguments(t *testing.T) {
	docs := []event.Document{examples()[0], examples()[3], examples()[0], examples()[3]}
	job := newJob(t, "odee", true, docs, 60)
	job.Settings.Recipe, job.Settings.BatchSize = settings.PrintedRecipe, 2
	dir, record := run(t, job)
	if record.Thresholds.Argument != 0.5 {
		t.Errorf("thresholds = %+v", record.Thresholds)
	}
	checkFit(t, load(t, dir, settings.CPU, settings.FP32), settings.Joint, docs)
}

func TestVerbalisedTypesLeaveRoomForTheText(t *testing.T) {
	// The encoder has 64 positions, of which types may take 16.
	for name, extra := range map[string]int{"as words": 0, "one vector each": 8, "skipping the encoder": 20} {
		t.Run(name, func(t *testing.T) {
			kind, _ := settings.KindNamed("odee")
			job := fitJob(t, kind, true, examples())
			job.Settings.Recipe = settings.VerbalisedRecipe
			for i := range extra {
				job.Schema.Types = append(job.Schema.Types, event.Type{Name: fmt.Sprint("Unused", i), Words: "the far north", Triggered: true})
			}
			dir, _ := run(t, job)
			n := load(t, dir, settings.CPU, settings.FP32)
			if want := map[int]int{0: 64 - 4 - 3, 8: 64 - 12 - 3, 20: 64 - 2}[extra]; n.Cutter.MaxTokens != want {
				t.Errorf("a window holds %d tokens, want %d", n.Cutter.MaxTokens, want)
			}
			checkFit(t, n, settings.Joint, examples())
		})
	}
}

func TestEventsAreFoundAtTheEndOfATextLongerThanTheEncoder(t *testing.T) {
	filler := strings.Repeat("Rain fell on the town. ", 20)
	long := doc(filler+"Alder corp bought birch ltd.", "Buy:bought Buyer:Alder_corp Goods:birch_ltd")
	docs := []event.Document{long, long}
	for _, name := range []string{"odee", "bert-bilstm-crf", "bert-crf"} {
		kind, _ := settings.KindNamed(name)
		job := fitJob(t, kind, true, docs)
		job.Settings.BatchSize = 1 // six windows make too few steps otherwise
		dir, _ := run(t, job)
		checkFit(t, load(t, dir, settings.CPU, settings.FP32), kind.Task, docs)
	}
}

func TestEventsInAWindowsContextAreLeftToTheirOwnWindow(t *testing.T) {
	// Sentences repeat, so only their place in the core can tell a model whose events they hold.
	const sentence = "Elm bought fir. "
	var long event.Document
	for i := range 9 {
		e := doc(sentence, "Buy:bought Buyer:Elm").Events[0]
		for _, m := range []*event.Mention{e.Trigger, &e.Arguments[0].Mention} {
			m.Start, m.End = m.Start+i*len(sentence), m.End+i*len(sentence)
		}
		long.Text, long.Events = long.Text+sentence, append(long.Events, e)
	}
	for _, name := range []string{"idcnn", "odee"} {
		docs := []event.Document{long, long}
		if name == "odee" {
			docs = withoutTriggers(docs)
		}
		job := newJob(t, name, false, docs, 15)
		job.Settings.WindowTokens = 12
		dir, record := run(t, job)
		if last := record.Epochs[len(record.Epochs)-1]; last.Loss > 0.5 {
			t.Errorf("%s cannot fit its windows: %+v", name, last)
		}
		checkFit(t, load(t, dir, settings.CPU, settings.FP32), settings.Tagger, docs)
	}
}

func TestProbabilitiesDoNotDependOnTheBatch(t *testing.T) {
	eachModel(t, func(t *testing.T, kind settings.Kind, transformer bool) {
		// Half trained, a model is unsure of much, which is where differences show.
		dir, _ := run(t, newJob(t, kind.Name, transformer, examples(), 4))
		n := load(t, dir, settings.CPU, settings.FP32)
		docs := slices.Concat(examples()[:6], []event.Document{doc(strings.Repeat("oak bought yew and ", 9)), doc("")})
		alone := map[string]float32{}
		for i := range docs {
			maps.Copy(alone, probabilities(t, n, docs[i:i+1]))
		}
		agree(t, probabilities(t, n, docs), alone, 1e-4)
	})
}
