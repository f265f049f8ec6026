package network

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/tensor"
	"eventsmith.dev/eventsmith/trainer/window"
	"eventsmith.dev/eventsmith/trainer/wordpiece"
)

func TestSpansAreWidenedToWordsUnlessTrainCutsThemInThatRole(t *testing.T) {
	const text = "took 5mg aspirin"
	at := func(part string) event.Span {
		start := strings.Index(text, part)
		return event.Span{Start: start, End: start + len(part)}
	}
	dose := func(drug string) event.Document {
		return event.Document{Text: text, Events: []event.Event{{Type: "Dose", Trigger: &event.Mention{Span: at("took")}, Arguments: []event.Argument{
			{Role: "Drug", Span: at(drug)}, {Role: "Unit", Span: at("mg")},
		}}}}
	}
	docs := append(slices.Repeat([]event.Document{dose("aspirin")}, 99), dose("aspir"))
	// It has seen each letter in both places and none of the words, so every letter is a token.
	tokenizer := wordpiece.Learn(strings.Fields(strings.Repeat("tt oo kk 55 mm gg aa ss pp ii rr nn t o k 5 m g a s p i r n ", 3)), 100)
	n, err := New(Config{Kind: "idcnn", Encoder: UntrainedEncoder("idcnn", tokenizer.Size()), WindowTokens: 64, Schema: event.InferSchema(docs)}, tokenizer, tensor.Backend{})
	if err != nil {
		t.Fatal(err)
	}
	var train []window.Window
	for _, doc := range docs {
		train = append(train, n.Cutter.Cut(doc)...)
	}
	n.Prime(train)

	proposed := func(trigger, drug string) candidate.Set {
		fillers := []candidate.Filler{{Role: 0, Span: at(drug)}, {Role: 1, Span: at("mg")}}
		return candidate.Set{
			Triggers:   []candidate.Trigger{{Span: at(trigger), P: 0.9}},
			Arguments:  []candidate.Argument{{Filler: fillers[0], Trigger: at(trigger), P: 0.8}, {Filler: fillers[1], P: 0.7}},
			Links:      []candidate.Link{{Trigger: at(trigger), A: fillers[0], B: fillers[1]}},
			Attributes: []candidate.Attributes{{Trigger: at(trigger), Argument: at("spi")}},
		}
	}
	got, want := proposed("oo", "spi"), proposed("took", "aspirin")
	want.Attributes = append(want.Attributes, candidate.Attributes{Trigger: at("took"), Argument: at("aspirin")})
	if n.widen(train[0], &got); !reflect.DeepEqual(got, want) {
		t.Errorf("with %v inside words:\ngot  %+v\nwant %+v", n.InsideWords, got, want)
	}
}
