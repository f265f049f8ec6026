package fusion

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/gbdt"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
	"eventsmith.dev/eventsmith/trainer/settings"
)

func (c trial) fit(t *testing.T) (*Model, []event.Document) {
	t.Helper()
	m, crossFitted, err := Fit(Design{c.members, c.schema, c.without}, c.train, c.docs, c.sets, score.Best)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(m.Close)
	return m, candidate.Documents(c.docs, crossFitted, c.schema, m.Summary().Thresholds)
}

func (c trial) fuse(t *testing.T, m *Model) []event.Document {
	t.Helper()
	fused, err := m.Fuse(c.docs, c.sets)
	if err != nil {
		t.Fatal(err)
	}
	return candidate.Documents(c.docs, fused, c.schema, m.Summary().Thresholds)
}

func reloaded(t *testing.T, m *Model) *Model {
	t.Helper()
	dir := filepath.Join(t.TempDir(), "new")
	if err := m.Save(dir); err != nil {
		t.Fatal(err)
	}
	loaded, err := Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(loaded.Close)
	return loaded
}

func (c trial) wantNoWorseThanAnyMember(t *testing.T, fused []event.Document, metrics ...string) {
	t.Helper()
	scores := score.Of(c.docs, fused)
	for _, metric := range metrics {
		got, _ := scores.Metric(metric)
		for i, member := range c.scores {
			if alone, _ := member.Metric(metric); got < alone {
				t.Errorf("%s is %.1f fused and %.1f for %s alone", metric, got, alone, c.members[i].Name)
			}
		}
	}
}

func keepEvents(docs []event.Document, keep func(event.Event) bool) []event.Document {
	for i := range docs {
		docs[i].Events = slices.DeleteFunc(docs[i].Events, func(e event.Event) bool { return !keep(e) })
	}
	return docs
}

func TestFusionIsNoWorseThanItsMembersOutOfFoldAndOnNewText(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		team    []simulated
		metrics []string
	}{
		"ensemble":             {ensemble, score.Metrics},
		"baselines":            {baselines, score.Metrics},
		"classifiers":          {classifiers, []string{"ETI"}},
		"joint and one tagger": {[]simulated{joint, taggers[0]}, []string{"TC", "AC", "AC+", "Event"}},
		"a silent member":      {[]simulated{silent, taggers[0], taggers[1]}, score.Metrics},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dev, test := usualDev().with(c.team...), usualTest().with(c.team...)
			m, crossFitted := dev.fit(t)
			dev.wantNoWorseThanAnyMember(t, crossFitted, c.metrics...)
			test.wantNoWorseThanAnyMember(t, test.fuse(t, m), c.metrics...)
		})
	}
}

func TestAFusionOfTaggers(t *testing.T) {
	t.Parallel()
	dev, test := usualDev().with(taggers...), usualTest().with(taggers...)
	m, crossFitted := dev.fit(t)
	t.Run("is no worse than its members", func(t *testing.T) {
		dev.wantNoWorseThanAnyMember(t, crossFitted, score.Metrics...)
		test.wantNoWorseThanAnyMember(t, test.fuse(t, m), score.Metrics...)
	})
	t.Run("learns the attachment that they lack", func(t *testing.T) { wantAttachmentLearned(t, m, dev, crossFitted) })
	t.Run("names its file if that is damaged", func(t *testing.T) { wantDamageNamed(t, m) })
}

func wantAttachmentLearned(t *testing.T, m *Model, dev trial, crossFitted []event.Document) {
	alone, fused := dev.scores[0], score.Of(dev.docs, crossFitted)
	if lost := alone.AC.F1() - alone.ACPlus.F1(); lost < 8 {
		t.Fatalf("the nearest trigger costs a tagger only %.1f, so the corpus tests nothing", lost)
	}
	if lost := fused.AC.F1() - fused.ACPlus.F1(); lost > 5 {
		t.Errorf("attachment costs the fusion %.1f", lost)
	}
	if l := m.Summary().Levels[arguments]; l.Method != report.Trees || *l.TreesScore <= l.AverageScore || len(l.Importances) == 0 {
		t.Errorf("summary %+v, want trees that beat the average", l)
	}
}

func wantDamageNamed(t *testing.T, m *Model) {
	dir := t.TempDir()
	if err := m.Save(dir); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, FileName)
	saved, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for want, text := range map[string]string{
		"end of JSON":  string(saved[:len(saved)/2]),
		"has format 2": strings.Replace(string(saved), `"format": 1`, `"format": 2`, 1),
		"columns":      strings.Replace(string(saved), `"task": "tagger"`, `"task": "classifier"`, 1),
		"3 weights":    strings.Replace(string(saved), `"anyType": null`, `"anyType": "AAAA"`, 1),
		"checksum":     strings.ReplaceAll(string(saved), "num_leaves=", "num_leafs="),
	} {
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Load(dir); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), path) {
			t.Errorf("error %v, want one with the path and %q", err, want)
		}
	}
}

func TestAnEnsembleFittedOnSentences(t *testing.T) {
	t.Parallel()
	triggered := func(e event.Event) bool { return e.Trigger != nil }
	m, _ := newTrial(keepEvents(reports(1, 150), triggered), ensemble).fit(t)
	apart := newTrial(keepEvents(reports(2, 100), triggered), ensemble)
	scores := score.Of(apart.docs, apart.fuse(t, m))
	t.Run("holds on one long text", func(t *testing.T) {
		joined := newTrial([]event.Document{join(apart.docs)}, ensemble)
		want, _ := scores.Metric(score.Best)
		fused := joined.fuse(t, m)
		if got, _ := score.Of(joined.docs, fused).Metric(score.Best); got < want-3 {
			t.Errorf("the texts score %.1f joined and %.1f apart", got, want)
		}
		joined.wantNoWorseThanAnyMember(t, fused, "TC", "AC+")
	})
	t.Run("splits events by its joint member's links", func(t *testing.T) {
		for i := range apart.sets[0] {
			apart.sets[0][i].Links = nil
		}
		if with, without := scores.Event.F1(), score.Of(apart.docs, apart.fuse(t, m)).Event.F1(); with < without+10 {
			t.Errorf("Event is %.1f with links and %.1f without", with, without)
		}
	})
}

// join makes each document a sentence of one text.
func join(docs []event.Document) (whole event.Document) {
	for _, doc := range docs {
		shift := func(m event.Mention) event.Mention {
			m.Start, m.End = m.Start+len(whole.Text), m.End+len(whole.Text)
			return m
		}
		for _, e := range doc.Events {
			moved := event.Event{Type: e.Type, Trigger: new(shift(*e.Trigger))}
			for _, a := range e.Arguments {
				moved.Arguments = append(moved.Arguments, event.Argument{Role: a.Role, Mention: shift(a.Mention)})
			}
			whole.Events = append(whole.Events, moved)
		}
		whole.Text += doc.Text + ".\n\n"
	}
	return whole
}

func TestACorpusWithoutTriggersFuses(t *testing.T) {
	t.Parallel()
	docs := reports(1, 150)
	for _, doc := range docs {
		for i := range doc.Events {
			doc.Events[i].Trigger = nil
		}
	}
	dev := newTrial(docs, ensemble)
	m, crossFitted := dev.fit(t)
	dev.wantNoWorseThanAnyMember(t, crossFitted, "ETI", "AC")
	if levels := m.Summary().Levels; len(levels) != 2 || levels[1].Name != "arguments" {
		t.Errorf("levels %+v, want types and arguments", levels)
	}
}

func TestCrossFittedScoresStayAtChanceWhenLabelsAreRandom(t *testing.T) {
	// Every document stands twice, so a fold that split the two would let the trees look up the answer.
	rng := rand.New(rand.NewPCG(1, 1))
	c := trial{schema: event.Schema{Types: []event.Type{{Name: "A"}}}, sets: make([][]candidate.Set, 2),
		members: []Member{{Name: "a", Task: settings.Classifier}, {Name: "b", Task: settings.Classifier}}}
	for i := range 200 {
		doc := event.Document{Text: strings.Repeat("x", i+1), Events: []event.Event{{Type: "A"}}[:rng.IntN(4)/3]}
		c.docs = append(c.docs, doc, doc)
		for member := range c.sets {
			set := candidate.Set{Types: []candidate.Type{{P: rng.Float32()}}}
			c.sets[member] = append(c.sets[member], set, set)
		}
	}
	_, crossFitted := c.fit(t)
	eti := score.Of(c.docs, crossFitted).ETI
	if chance := (score.Counts{Right: eti.Gold, Predicted: len(c.docs), Gold: eti.Gold}).F1(); eti.F1() > chance+5 {
		t.Errorf("ETI %.1f out of fold, where always saying yes gives %.1f", eti.F1(), chance)
	}
}

func TestTheAverageIsUsedWhereTreesCannotBeJudgedOrDoNotWin(t *testing.T) {
	t.Parallel()
	oneGroup := reports(1, 80)
	for i := range oneGroup {
		oneGroup[i].Group = "one"
	}
	// A member this sure leaves nothing to gain.
	sure := simulated{"sure", settings.Classifier, 12, 0, -1}
	for reason, dev := range map[string]trial{
		"trees need":   newTrial(reports(1, 1), ensemble),
		"one fold":     newTrial(oneGroup, ensemble),
		"did not beat": newTrial(reports(1, 80), []simulated{sure, {"surer", settings.Classifier, 15, 0, -1}, classifiers[0]}),
	} {
		m, crossFitted := dev.fit(t)
		for _, l := range m.Summary().Levels {
			if l.Method != report.Average || !strings.Contains(l.Reason, reason) {
				t.Errorf("%s uses %s (%s), want the average and %q", l.Name, l.Method, l.Reason, reason)
			}
		}
		if !reflect.DeepEqual(dev.fuse(t, m), crossFitted) {
			t.Errorf("%s: the average gives other events in Fuse than in Fit", reason)
		}
	}
}

func TestEventsFollowTheTypesLevel(t *testing.T) {
	schema := event.Schema{Types: []event.Type{
		{Name: "Bare", Triggered: true, Triggerless: true}, {Name: "Denied", Triggered: true},
		{Name: "Weak", Triggered: true}, {Name: "Without a trigger to stand on", Triggered: true},
	}}
	text, trigger := "one two six", event.Mention{Start: 4, End: 7, Text: "two"}
	core := event.Span{End: len(text)}
	sure := candidate.Set{Types: []candidate.Type{{Type: 0, Core: core, P: 0.75}, {Type: 2, Core: core, P: 0.875}, {Type: 3, Core: core, P: 1}}}
	c := trial{
		docs:    []event.Document{{Text: text, Events: []event.Event{{Type: "Bare"}, {Type: "Weak", Trigger: &trigger}}}},
		schema:  schema,
		members: []Member{{Name: "a", Task: settings.Classifier}, {Name: "b", Task: settings.Classifier}, {Name: "c", Task: settings.Tagger}},
		sets: [][]candidate.Set{{sure}, {sure}, {{Triggers: []candidate.Trigger{
			{Type: 1, Span: event.Span{End: 3}, P: 0.9},
			{Type: 2, Span: trigger.Span, P: 0.03125},
			{Type: 2, Span: event.Span{Start: 8, End: 11}, P: 0.025},
		}}}},
	}
	m, _ := c.fit(t)
	want := []event.Event{
		{ID: "E1", Type: "Bare", Arguments: []event.Argument{}, Confidence: 0.5},
		{ID: "E2", Type: "Weak", Trigger: &trigger, Arguments: []event.Argument{}, Confidence: 0.03125},
	}
	if got := c.fuse(t, m)[0].Events; !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	c.members, c.sets = c.members[:2], c.sets[:2]
	m, _ = c.fit(t)
	if got := c.fuse(t, m)[0].Events; len(got) != 3 {
		t.Errorf("classifiers alone give %+v, want each of their three types", got)
	}
}

func TestMembersThatPredictNothingFuseToNothing(t *testing.T) {
	dev := newTrial(reports(1, 10), []simulated{silent, {name: "b", task: settings.Classifier}})
	m, crossFitted := dev.fit(t)
	for _, doc := range slices.Concat(crossFitted, dev.fuse(t, m)) {
		if doc.Events == nil || len(doc.Events) > 0 {
			t.Fatalf("events %#v, want an empty list", doc.Events)
		}
	}
	if err := m.Save(t.TempDir()); err != nil {
		t.Error(err)
	}
}

func TestADocumentFusesTheSameAloneRefittedAndReloaded(t *testing.T) {
	t.Parallel()
	dev := newTrial(reports(1, 80), ensemble)
	dev.train = reports(3, 40)
	m, _ := dev.fit(t)
	want := dev.fuse(t, m)
	again, _ := dev.fit(t)
	loaded := reloaded(t, again)
	if !reflect.DeepEqual(loaded.Summary(), m.Summary()) || loaded.levels[arguments].Boosted == nil {
		t.Fatalf("summary %+v, want %+v, with trees", loaded.Summary(), m.Summary())
	}
	for i := range dev.docs {
		one := trial{schema: dev.schema, docs: dev.docs[i : i+1]}
		for _, sets := range dev.sets {
			one.sets = append(one.sets, sets[i:i+1])
		}
		if got := one.fuse(t, loaded)[0]; !reflect.DeepEqual(got, want[i]) {
			t.Fatalf("got  %+v\nwant %+v", got, want[i])
		}
	}
}

func TestFitRefusesInputsThatDoNotMatch(t *testing.T) {
	c := newTrial(reports(1, 3), taggers[:1])
	fit := func(members []Member, docs []event.Document, sets [][]candidate.Set, metric string) error {
		_, _, err := Fit(Design{Members: members, Schema: c.schema}, nil, docs, sets, metric)
		return err
	}
	for want, err := range map[string]error{
		"at least one member": fit(nil, c.docs, nil, score.Best),
		"candidates of 0":     fit(c.members, c.docs, nil, score.Best),
		"3 documents, not 2":  fit(c.members, c.docs[:2], c.sets, score.Best),
		"no documents":        fit(c.members, nil, [][]candidate.Set{nil}, score.Best),
		"unknown score":       fit(c.members, c.docs, c.sets, "F1"),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("error %v, want one with %q", err, want)
		}
	}
}

func TestTheStackRecoversProbabilitiesAndIgnoresAMisleadingColumn(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	x := gbdt.Matrix{Columns: 2}
	var labels []bool
	for range 5000 {
		// The first column is twice as sure as it should be, and the second points the wrong way.
		logOdds, against := rng.NormFloat64(), rng.NormFloat64()
		x.Values = append(x.Values, float32(sigmoid(2*logOdds)), float32(sigmoid(against)))
		labels = append(labels, rng.Float64() < sigmoid(logOdds-against/3))
	}
	s := fitStack(x, labels, []int{0, 1})
	if got := s.logOdds(gbdt.Matrix{Columns: 2, Values: []float32{float32(sigmoid(2)), 0.5}})[0]; math.Abs(got-1) > 0.15 {
		t.Errorf("log-odds %.2f, want 1", got)
	}
	if s.Weights[3] != 0 || s.Weights[4] != 0 {
		t.Errorf("weights %v, want none for the second column", s.Weights)
	}
}
