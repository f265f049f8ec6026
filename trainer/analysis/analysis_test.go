package analysis_test

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"eventsmith.dev/eventsmith/trainer/analysis"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/score"
)

func at(start, end int) event.Mention { return event.Mention{Start: start, End: end} }

func happening(typ string, trigger event.Mention, role string, span event.Mention) []event.Event {
	return []event.Event{{Type: typ, Trigger: &trigger, Arguments: []event.Argument{{Role: role, Mention: span}}}}
}

func TestEachKindOfMistakeIsToldApart(t *testing.T) {
	gold := happening("A", at(0, 2), "r", at(5, 8))
	for name, c := range map[string]struct {
		predicted []event.Event
		want      []analysis.Kind
	}{
		"the same, twice": {slices.Concat(gold, gold), []analysis.Kind{analysis.Right, analysis.Right}},
		"nothing":         {nil, []analysis.Kind{analysis.Missed, analysis.Missed}},
		"a longer span":   {happening("A", at(0, 2), "r", at(4, 8)), []analysis.Kind{analysis.Right, analysis.Boundary}},
		"a touching span": {happening("A", at(0, 2), "r", at(8, 9)), []analysis.Kind{analysis.Right, analysis.Missed, analysis.Spurious}},
		"another role":    {happening("A", at(0, 2), "s", at(5, 8)), []analysis.Kind{analysis.Right, analysis.WrongRole}},
		"another type":    {happening("B", at(0, 2), "r", at(5, 8)), []analysis.Kind{analysis.WrongType, analysis.WrongType}},
		"a short trigger": {happening("A", at(0, 1), "r", at(5, 8)), []analysis.Kind{analysis.Boundary, analysis.WrongTrigger}},
		"another trigger": {happening("A", at(9, 10), "r", at(5, 8)), []analysis.Kind{analysis.Missed, analysis.WrongTrigger, analysis.Spurious}},
	} {
		var got []analysis.Kind
		for _, v := range analysis.Compare(gold, c.predicted) {
			got = append(got, v.Kind)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func randomDocuments(r *rand.Rand) []event.Document {
	span := func() event.Mention { start := r.IntN(5); return at(start, start+1+r.IntN(2)) }
	docs := make([]event.Document, 500)
	for i := range docs {
		for range r.IntN(4) {
			e := event.Event{Type: string(rune('A' + r.IntN(2))), Trigger: new(span())}
			for range r.IntN(4) {
				e.Arguments = append(e.Arguments, event.Argument{Role: string(rune('r' + r.IntN(2))), Mention: span()})
			}
			docs[i].Events = append(docs[i].Events, e)
		}
	}
	return docs
}

func add(a, b score.Counts) score.Counts {
	return score.Counts{Right: a.Right + b.Right, Predicted: a.Predicted + b.Predicted, Gold: a.Gold + b.Gold}
}

func analyse(t *testing.T, gold, predicted []event.Document) (summary analysis.Summary, read func(string) []byte) {
	t.Helper()
	dir := t.TempDir()
	check := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	w, err := analysis.NewWriter(dir, gold, gold)
	check(err)
	check(w.Add("m", false, predicted, predicted))
	check(w.Close())
	read = func(name string) []byte {
		data, err := os.ReadFile(filepath.Join(dir, name))
		check(err)
		return data
	}
	check(json.Unmarshal(read(analysis.SummaryFile), &summary))
	return summary, read
}

func TestVerdictsAndBreakdownsAddUpToTheScorersCounts(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	gold, predicted := randomDocuments(r), randomDocuments(r)
	want := score.Of(gold, predicted)
	summary, read := analyse(t, gold, predicted)
	tallies, err := analysis.Search(bytes.NewReader(read(analysis.IndexFile("m"))), summary.Labels, analysis.Filter{}, func(analysis.Hit, bool) {})
	if err != nil {
		t.Fatal(err)
	}
	judged, brokenDown := map[bool]score.Counts{}, map[bool]score.Counts{}
	for tally, n := range tallies {
		counts, ok := map[analysis.Kind]score.Counts{
			analysis.Right: {Right: n, Predicted: n, Gold: n}, analysis.Missed: {Gold: n}, analysis.Spurious: {Predicted: n},
		}[tally.Kind]
		if !ok {
			counts = score.Counts{Predicted: n, Gold: n}
		}
		judged[tally.Gold.Role != ""] = add(judged[tally.Gold.Role != ""], counts)
	}
	for _, row := range summary.Models[0].Dev.Labels {
		isRole := row.Role != ""
		brokenDown[isRole] = add(brokenDown[isRole], row.Counts[map[bool]string{false: "TC", true: "AC+"}[isRole]])
	}
	for name, got := range map[string]map[bool]score.Counts{"verdicts": judged, "breakdown": brokenDown} {
		if got[false] != want.TC || got[true] != want.ACPlus {
			t.Errorf("%s: got %+v, but the scorer has TC %+v and AC+ %+v", name, got, want.TC, want.ACPlus)
		}
	}
}

func TestSearchLocatesJustTheDocumentsThatAFilterChooses(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	gold, predicted := randomDocuments(r), randomDocuments(r)
	summary, read := analyse(t, gold, predicted)
	index, goldFile, predictedFile := read(analysis.IndexFile("m")), read(analysis.GoldFile), read(analysis.PredictedFile("m"))
	filter, found := analysis.Filter{Kind: analysis.WrongRole, Type: "A", Role: "s"}, 0
	_, err := analysis.Search(bytes.NewReader(index), summary.Labels, filter, func(hit analysis.Hit, chosen bool) {
		var doc event.Document
		var events []event.Event
		if json.Unmarshal(goldFile[hit.Gold.Offset:][:hit.Gold.Size], &doc) != nil ||
			json.Unmarshal(predictedFile[hit.Predicted.Offset:][:hit.Predicted.Size], &events) != nil ||
			slices.ContainsFunc(analysis.Compare(doc.Events, events), filter.Chooses) != chosen {
			t.Errorf("document %d is misplaced, or wrongly chosen: %v", hit.Position, chosen)
		}
		if chosen {
			found++
		}
	})
	if err != nil || found == 0 || found == len(gold) {
		t.Errorf("found %d: %v", found, err)
	}
	if _, err := analysis.Search(bytes.NewReader(index[:len(index)-1]), summary.Labels, filter, func(analysis.Hit, bool) {}); err == nil {
		t.Error("a truncated index was read")
	}
}
