package findings_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/findings"
	"eventsmith.dev/eventsmith/trainer/score"
)

// went makes a document with one event on "went", and an argument for each role and text in pairs.
func went(id, text, eventType string, pairs ...string) event.Document {
	at := func(part string) event.Mention {
		start := strings.Index(text, part)
		return event.Mention{Start: start, End: start + len(part), Text: part}
	}
	e := event.Event{Type: eventType, Trigger: new(at("went"))}
	for pair := range slices.Chunk(pairs, 2) {
		e.Arguments = append(e.Arguments, event.Argument{Role: pair[0], Mention: at(pair[1])})
	}
	return event.Document{ID: id, Text: text, Events: []event.Event{e}}
}

// split has ten sound documents, and then the given ones.
func split(name string, docs ...event.Document) findings.Split {
	s := findings.Split{Name: name}
	for i := range 10 {
		s.Docs = append(s.Docs, went(fmt.Sprint(name, i), fmt.Sprintf("Zelda went to %s %d.", name, i), "Visit", "who", "Zelda"))
	}
	s.Docs = append(s.Docs, docs...)
	return s
}

func TestSoundDataGetsNoWarningAndAFullCeiling(t *testing.T) {
	found := findings.Of([]findings.Split{split("train"), split("dev")}, []findings.View{{Encoder: "scratch", WindowTokens: 64}})
	if best, _ := found.Splits[1].Ceilings[0].Scores.Metric(score.Best); found.Warnings != nil || best != 100 {
		t.Errorf("got a ceiling of %v and %q", best, found.Warnings)
	}
}

func TestEachOddityIsNamedWithoutQuotingAText(t *testing.T) {
	train := split("train",
		went("a", "Zelda went home.", "Visit", "who", "Zelda"), went("b", "Zelda went home.", "Visit"),
		went("c", "Zelda went out.", "Trip", "who", "Zelda "))
	train.Source.Disputes = []corpus.Dispute{{ID: "17"}}
	test := split("test",
		went("d", "Zelda went home.", "Visit", "who", "Zelda"), went("e", "Zelda went out.", "visit"),
		went("f", "Zelda went far.", "Visit", "to", "far"))
	found := findings.Of([]findings.Split{train, test}, nil)
	want := []string{
		`train leaves out texts whose annotations have no majority (1): "17"; have them annotated once more`,
		`train repeats texts with other events (1), such as "a" and "b"; make them agree`,
		"train has types with fewer than 10 events, which are hard to learn: Trip (1); annotate more, or merge or drop them in the schema",
		`train has spans with white space at an end (1), first in "c", which no model can match; trim them`,
		"2 of 13 test texts also stand in train, which flatters the scores",
		`train and test give the same texts other events (1), such as "c" and "e"; make them agree`,
		"test has types or roles that train lacks, which count as missed: to of Visit (1), visit (1)",
		`the labels ["Visit" "visit"] look alike; if they are one, merge them with schema.rename`,
	}
	if !slices.Equal(found.Warnings, want) {
		t.Errorf("got\n%s", strings.Join(found.Warnings, "\n"))
	}
	if text, err := json.Marshal(found); err != nil || strings.Contains(string(text), "Zelda") || strings.Contains(string(text), "went") {
		t.Errorf("got %s, %v", text, err)
	}
}

func TestTheCeilingLosesWhatWindowsAndTokensCannotHold(t *testing.T) {
	train := split("train",
		went("far", "Zelda"+strings.Repeat(" ,", 40)+" went.", "Visit", "who", "Zelda"),
		went("inside", "Zelda went away.", "Visit", "who", "Zel"))
	found := findings.Of([]findings.Split{train}, []findings.View{{Encoder: "scratch", WindowTokens: 16}, {Encoder: "scratch", WindowTokens: 64}})
	for i, want := range []score.Counts{{Right: 10, Predicted: 11, Gold: 12}, {Right: 11, Predicted: 12, Gold: 12}} {
		if got := found.Splits[0].Ceilings[i].Scores.AC; got != want {
			t.Errorf("view %d: got %+v, want %+v", i, got, want)
		}
	}
	if len(found.Warnings) != 1 || !strings.HasPrefix(found.Warnings[0], "a faultless model would score 93.5 on train, with windows of 16 scratch tokens") {
		t.Errorf("got %q", found.Warnings)
	}
}

func TestArgumentsInAnotherSentenceAreCountedWhetherOrNotTheyAreLeftOut(t *testing.T) {
	whole := split("train", went("a", "Zelda slept. She went home.", "Visit", "who", "Zelda"))
	cut := whole
	cut.BySentence()
	for arguments, s := range map[int]findings.Split{11: whole, 10: cut} {
		got := findings.Of([]findings.Split{s}, nil).Splits[0]
		if got.OutsideSentence != corpus.ShareOf(1, 11) || got.Summary.Arguments != arguments || got.Sentences != (arguments == 10) {
			t.Errorf("got %+v of %d arguments, by sentence: %v", got.OutsideSentence, got.Summary.Arguments, got.Sentences)
		}
	}
}
