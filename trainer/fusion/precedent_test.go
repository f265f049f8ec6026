package fusion

import (
	"reflect"
	"testing"

	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/score"
)

func TestTheLexiconCountsWholeWordsWhateverTheirCase(t *testing.T) {
	on := func(typ string, start, end int) event.Event {
		return event.Event{Type: typ, Trigger: &event.Mention{Start: start, End: end}}
	}
	train := []event.Document{
		{Text: "Bind, bind or unbind a binding", Events: []event.Event{on("A", 0, 4), on("A", 0, 4), on("B", 0, 4)}},
		{Text: "起火后再起火", Events: []event.Event{on("B", 4, 6), {Type: "A"}}},
	}
	want := lexicon{
		"bind": {Seen: 2, Triggers: 1, ByType: map[int]int{0: 1, 1: 1}},
		"起火":   {Seen: 2, Triggers: 1, ByType: map[int]int{1: 1}},
	}
	if got := learnLexicon(train, event.InferSchema(train)); !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestAWordIsReadAlikeFromBothSides(t *testing.T) {
	text := newLayout("May 12, 到店")
	for _, c := range []struct {
		at, step, after int
		word            string
	}{{0, 1, 3, "may"}, {4, -1, 0, "may"}, {3, 1, 6, "34"}, {7, -1, 6, ","}, {7, 1, 9, "到"}, {10, 1, 10, ""}, {0, -1, 0, ""}} {
		word := newLayout(c.word)
		if hash, after := text.word(c.at, c.step); after != c.after || hash != word.hash(event.Span{End: len(word.runes)}) {
			t.Errorf("from %d by %d: stopped at %d, want %q up to %d", c.at, c.step, after, c.word, c.after)
		}
	}
}

func TestTrainTeachesAttachmentThatDevIsTooSmallFor(t *testing.T) {
	dev, unseen := newTrial(reports(1, 10), taggers), newTrial(reports(2, 100), taggers)
	acPlus := func() float64 {
		m, _ := dev.fit(t)
		return score.Of(unseen.docs, unseen.fuse(t, m)).ACPlus.F1()
	}
	without := acPlus()
	dev.train = reports(3, 100)
	with := acPlus()
	if with < without+5 {
		t.Errorf("AC+ is %.1f with train and %.1f without", with, without)
	}
}
