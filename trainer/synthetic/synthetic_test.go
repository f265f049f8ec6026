package synthetic

import (
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
)

func splits(seed int64) map[string][]event.Document {
	train, dev, test := Corpus(seed)
	return map[string][]event.Document{"train": train, "dev": dev, "test": test}
}

func TestTheSeedDecidesTheCorpus(t *testing.T) {
	if !reflect.DeepEqual(splits(1), splits(1)) {
		t.Error("one seed gave two corpora")
	}
	if reflect.DeepEqual(splits(1)["test"], splits(2)["test"]) {
		t.Error("two seeds gave one test split")
	}
}

func TestSpansAndLinksPassTheReadersChecks(t *testing.T) {
	for name, docs := range splits(1) {
		var lines strings.Builder
		if err := corpus.Write(&lines, docs); err != nil {
			t.Fatal(err)
		}
		path := filepath.Join(t.TempDir(), name+".jsonl")
		if err := os.WriteFile(path, []byte(lines.String()), 0o600); err != nil {
			t.Fatal(err)
		}
		read, err := corpus.Read(path, corpus.Options{})
		if err != nil || !reflect.DeepEqual(read, docs) {
			t.Errorf("%s changed in writing and reading: %v", name, err)
		}
	}
}

func TestEverySplitHasThePapersTypesAndRoles(t *testing.T) {
	want := map[string]string{
		"Activity":        "group place time type",
		"Affected":        "place plate_number source time type",
		"CaseInformation": "address age case gender name occupation origo place relation",
		"Confirmed":       "hospital source time",
		"Outbreak":        "city cumulative_cases new_cases recovered_cases suspected_cases time",
	}
	for name, docs := range splits(1) {
		got := map[string]string{}
		for _, typ := range event.InferSchema(docs).Types {
			got[typ.Name] = strings.Join(typ.Roles, " ")
			if triggerless := typ.Name == "CaseInformation"; typ.Triggerless != triggerless || typ.Triggered == triggerless {
				t.Errorf("%s: %+v", name, typ)
			}
		}
		if !maps.Equal(got, want) {
			t.Errorf("%s has %v", name, got)
		}
	}
}

func TestEverySplitHasTheHardShapes(t *testing.T) {
	for name, docs := range splits(1) {
		s := corpus.Inspect(docs)
		for shape, share := range map[string]corpus.Share{
			"overlapping": s.Overlapping, "nested": s.Nested, "same type and trigger": s.SameTypeAndTrigger,
			"without trigger": s.WithoutTrigger, "without events": s.WithoutEvents,
		} {
			if share.Percent < 4 {
				t.Errorf("%s: only %.1f%% %s", name, share.Percent, shape)
			}
		}
	}
}

func TestNoTextStandsTwice(t *testing.T) {
	all := slices.Concat(Corpus(1))
	for _, text := range Examples {
		all = append(all, event.Document{Text: text})
	}
	if repeats := corpus.Inspect(all).RepeatedTexts.Count; repeats > 0 {
		t.Errorf("%d texts repeat", repeats)
	}
}

func TestDevAndTestHaveTriggersAndNamesOfTheirOwn(t *testing.T) {
	wording := map[string]map[string]map[string]bool{"trigger": {}, "name": {}} // kind, first letters, split
	see := func(kind, text, split string) {
		start := text[:3]
		if wording[kind][start] == nil {
			wording[kind][start] = map[string]bool{}
		}
		wording[kind][start][split] = true
	}
	for name, docs := range splits(1) {
		for _, doc := range docs {
			for _, e := range doc.Events {
				if e.Trigger != nil {
					see("trigger", e.Trigger.Text, name)
				} else {
					see("name", e.Arguments[0].Text, name)
				}
			}
		}
	}
	for kind, starts := range wording {
		for _, split := range []string{"dev", "test"} {
			only := func(in map[string]bool) bool { return len(in) == 1 && in[split] }
			if !slices.ContainsFunc(slices.Collect(maps.Values(starts)), only) {
				t.Errorf("%s has no %s of its own", split, kind)
			}
		}
	}
}

// A slot that a pattern's events forget would be a wrong label that no other check sees.
func TestPatternsLabelEverySlotThatCarriesAFact(t *testing.T) {
	word := regexp.MustCompile(`\w+`)
	for _, c := range []choices[pattern]{outbreaks, cases, activities, infections, confirmations} {
		for _, p := range slices.Concat(c.shared, c.dev, c.test) {
			labelled := append(word.FindAllString(p.events, -1), "patient", "official")
			for _, mark := range slotMark.FindAllStringSubmatch(p.text, -1) {
				if !slices.Contains(labelled, mark[1]) {
					t.Errorf("%q leaves %s unlabelled", p.text, mark[0])
				}
			}
		}
	}
}
