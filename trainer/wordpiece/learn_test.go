package wordpiece_test

import (
	"reflect"
	"slices"
	"testing"

	"eventsmith.dev/eventsmith/trainer/wordpiece"
)

var texts = []string{
	"The patient saw the other patient on 2020 walks, walking and talking.",
	"Patients were resting, testing IL2RA, coughing and sneezing in 2020 (il2ra).",
	"患者质押2000万股，患者质押A股。",
}

func TestLearnKeepsFrequentWordsAndSpellsOutTheRest(t *testing.T) {
	learnt := wordpiece.Learn(texts, 1000)
	for _, tokenizer := range []*wordpiece.Tokenizer{learnt, reloaded(t, learnt)} {
		for text, want := range map[string]string{
			"THE Patient": "the patient",
			"saw":         "s ##a ##w",
			"nesting":     "n ##e ##s ##t ##ing",
			"2020 97":     "2 ##0 ##2 ##0 9 ##7",
			"IL3RA":       "il ##3 ##ra",
			"患者万A股":       "患 者 [UNK] a 股",
		} {
			if got := pieces(tokenizer, text); got != want {
				t.Errorf("%s: got %s, want %s", text, got, want)
			}
		}
	}
}

func TestLearnIgnoresTheOrderOfTexts(t *testing.T) {
	reversed := slices.Clone(texts)
	slices.Reverse(reversed)
	if !reflect.DeepEqual(wordpiece.Learn(texts, 70), wordpiece.Learn(reversed, 70)) {
		t.Error("the vocabularies differ")
	}
}

func TestLearnFillsMaxSizeButAlwaysHasTheSpecialTokens(t *testing.T) {
	for maxSize := range wordpiece.Learn(texts, 1000).Size() {
		tokenizer := wordpiece.Learn(texts, maxSize)
		if tokenizer.Size() != max(4, maxSize) || tokenizer.Token(0) != "[PAD]" || tokenizer.Token(tokenizer.SEP) != "[SEP]" {
			t.Errorf("maxSize %d gave %d ids", maxSize, tokenizer.Size())
		}
	}
}
