package odee

import (
	"reflect"
	"slices"
	"testing"

	"eventsmith.dev/eventsmith/internal/sharedtest"
	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/score"
	"eventsmith.dev/eventsmith/trainer/synthetic"
	"eventsmith.dev/eventsmith/trainer/window"
	"eventsmith.dev/eventsmith/trainer/wordpiece"
)

// perfect gives what a model would find whose outputs equal its training labels.
func perfect(l layout, w window.Window) candidate.Set {
	batch, width := []window.Window{w}, len(w.IDs)+1
	rows := l.goldRows(batch)
	table := slices.Repeat([]float32{-10}, len(rows)*width*l.slots)
	for _, at := range l.positions(l.goldCells(batch), rows, width, func(_, token int) int { return token }) {
		table[at] = 10
	}
	logits := map[row][]float32{}
	for i, r := range rows {
		logits[r] = table[i*width*l.slots:]
	}
	set := candidates(batch, l.decode(w, logits))[0]
	pairs, linked := goldPairs(batch)
	for i, pair := range pairs {
		if !slices.Contains(linked, i) {
			addLink(&set, w, pair, 0)
		}
	}
	return set
}

func roundTrip(docs []event.Document, windowTokens int) score.Scores {
	var texts []string
	for _, doc := range docs {
		texts = append(texts, doc.Text)
	}
	schema := event.InferSchema(docs)
	cutter := window.Cutter{Tokenizer: wordpiece.Learn(texts, wordpiece.UsualSize), Schema: schema, MaxTokens: windowTokens}
	sets := make([]candidate.Set, len(docs))
	for i, doc := range docs {
		for _, w := range cutter.Cut(doc) {
			sets[i].Add(perfect(newLayout(schema, false), w))
		}
	}
	return score.Of(docs, candidate.Documents(docs, sets, schema, candidate.Even))
}

func TestGoldLabelsSurviveEncodingAndDecodingOnFewFC(t *testing.T) {
	for _, split := range []string{"train", "dev"} {
		docs, err := corpus.Read(sharedtest.Path(t, "data/fewfc/"+split+".json"), corpus.Options{})
		if err != nil {
			t.Fatal(err)
		}
		s := roundTrip(docs, 256)
		t.Logf("%s: TC %.2f, AC %.2f, Event %.2f", split, s.TC.F1(), s.AC.F1(), s.Event.F1())
		if s.AC.F1() < 99 || s.Event.F1() < 95 {
			t.Errorf("%s falls short of AC 99 and Event 95", split)
		}
	}
}

func TestGoldLabelsSurviveEncodingAndDecodingOnTheSyntheticCorpus(t *testing.T) {
	docs, _, _ := synthetic.Corpus(1)
	if s := roundTrip(docs, 256); s.TC.F1() != 100 || s.ACPlus.F1() != 100 || s.Event.F1() < 99 {
		t.Errorf("TC %.2f, AC+ %.2f, Event %.2f", s.TC.F1(), s.ACPlus.F1(), s.Event.F1())
	}
}

func TestDecodingBothWaysFindsArgumentsThatShareAStartOrAnEnd(t *testing.T) {
	schema := event.Schema{Types: []event.Type{{Name: "A", Roles: []string{"R"}, Triggered: true}}}
	want := []event.Span{{Start: 0, End: 2}, {Start: 0, End: 4}, {Start: 6, End: 9}, {Start: 8, End: 9}}
	w := window.Window{IDs: make([]int64, 9), Core: event.Span{End: 9}, Events: []window.Event{{Trigger: event.Span{Start: 4, End: 6}}}}
	for i := range w.IDs {
		w.Offsets = append(w.Offsets, event.Span{Start: i, End: i + 1})
	}
	for _, span := range want {
		w.Events[0].Arguments = append(w.Events[0].Arguments, window.Argument{Span: span})
	}
	var got []event.Span
	for _, a := range perfect(newLayout(schema, false), w).Arguments {
		got = append(got, a.Span)
	}
	if slices.SortFunc(got, event.Span.Compare); !reflect.DeepEqual(got, want) {
		t.Errorf("arguments = %v, want %v", got, want)
	}
}

func TestDistancesFallIntoBucketsInOrder(t *testing.T) {
	for d := 1; d <= 2*farthest; d++ {
		if step := bucket(d) - bucket(d-1); step < 0 || step > 1 || bucket(d) >= distances/2 || bucket(-d) != distances/2+bucket(d) {
			t.Fatalf("bucket(%d) = %d and bucket(%d) = %d", d, bucket(d), -d, bucket(-d))
		}
	}
}
