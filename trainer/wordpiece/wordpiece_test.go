package wordpiece_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/internal/sharedtest"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/wordpiece"
)

const specials = "[PAD]\n[UNK]\n[CLS]\n[SEP]\n"

// folder writes a tokenizer's files; an empty one is left out.
func folder(t *testing.T, vocabulary, config string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range map[string]string{"vocab.txt": vocabulary, "tokenizer_config.json": config} {
		if text == "" {
			continue
		}
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func load(t *testing.T, dir string) *wordpiece.Tokenizer {
	t.Helper()
	tokenizer, err := wordpiece.Load(dir)
	if err != nil {
		t.Fatal(err)
	}
	return tokenizer
}

func reloaded(t *testing.T, tokenizer *wordpiece.Tokenizer) *wordpiece.Tokenizer {
	t.Helper()
	dir := t.TempDir()
	if err := tokenizer.Save(dir); err != nil {
		t.Fatal(err)
	}
	return load(t, dir)
}

func read(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// pieces spells out the tokens of text, with spaces between them.
func pieces(tokenizer *wordpiece.Tokenizer, text string) string {
	ids, _ := tokenizer.Encode(text)
	var tokens []string
	for _, id := range ids {
		tokens = append(tokens, tokenizer.Token(id))
	}
	return strings.Join(tokens, " ")
}

func TestIDsAndOffsetsEqualHuggingFaces(t *testing.T) {
	clean := read(t, "testdata/vocab.txt")
	windows := "\uFEFF" + strings.ReplaceAll(clean, "\n", "\r\n") + "\r\n"
	for line := range strings.Lines(read(t, "testdata/cases.jsonl")) {
		var want struct {
			Name, Text string
			Config     json.RawMessage
			IDs        []int64
			Offsets    [][2]int
		}
		if err := json.Unmarshal([]byte(line), &want); err != nil {
			t.Fatal(err)
		}
		loaded := load(t, folder(t, clean, string(want.Config)))
		for how, tokenizer := range map[string]*wordpiece.Tokenizer{
			"clean files":   loaded,
			"saved again":   reloaded(t, loaded),
			"Windows files": load(t, folder(t, windows, "\uFEFF"+string(want.Config))),
		} {
			ids, offsets := tokenizer.Encode(want.Text)
			same := func(s event.Span, o [2]int) bool { return s == event.Span{Start: o[0], End: o[1]} }
			if !slices.Equal(ids, want.IDs) || !slices.EqualFunc(offsets, want.Offsets, same) {
				t.Errorf("%s, %s, %s:\n got %v %v\nwant %v %v", want.Name, want.Config, how, ids, offsets, want.IDs, want.Offsets)
			}
			if size := strings.Count(clean, "\n"); tokenizer.Size() != size {
				t.Fatalf("%s: size %d, want %d", how, tokenizer.Size(), size)
			}
		}
	}
}

func TestSpecialTokenNamesStayText(t *testing.T) {
	tokenizer := load(t, folder(t, specials+"[\n]\nSEP\n", ""))
	if got := pieces(tokenizer, "[SEP]"); got != "[ SEP ]" {
		t.Errorf("got %s", got)
	}
	if tokenizer.UNK != 1 || tokenizer.CLS != 2 || tokenizer.SEP != 3 {
		t.Errorf("UNK, CLS and SEP are %d, %d and %d", tokenizer.UNK, tokenizer.CLS, tokenizer.SEP)
	}
}

func TestInvalidUTF8CountsOneCodePointAByte(t *testing.T) {
	_, offsets := load(t, folder(t, specials+"a\né\n", "")).Encode("\xff\xe4\xb8 é")
	if want := []event.Span{{Start: 4, End: 5}}; !slices.Equal(offsets, want) {
		t.Errorf("offsets %v, want %v", offsets, want)
	}
}

func TestCasingFollowsTheConfigAndTheVocabulary(t *testing.T) {
	const uncased = specials + "<S>\ncafe\ncafé\nが\nか\n股\n"
	const cased = uncased + "Café\n"
	for _, c := range []struct{ name, vocabulary, config, want string }{
		{"capitals and no config", cased, "", "Café が 股"},
		{"no capitals and no config", uncased, "", "cafe か 股"},
		{"capitals, declared cased", cased, `{"do_lower_case": false}`, "Café が 股"},
		{"capitals, declared uncased", cased, `{"do_lower_case": true}`, "cafe か 股"},
		{"a silent config lower-cases", cased, `{}`, "cafe か 股"},
		{"no capitals, yet declared cased", uncased, `{"do_lower_case": false}`, "café が 股"},
	} {
		tokenizer := load(t, folder(t, c.vocabulary, c.config))
		for _, tokenizer := range []*wordpiece.Tokenizer{tokenizer, reloaded(t, tokenizer)} {
			if got := pieces(tokenizer, "Café が股"); got != c.want {
				t.Errorf("%s: got %s, want %s", c.name, got, c.want)
			}
		}
	}
}

func TestVocabularyMayRepeatIDsAfterATab(t *testing.T) {
	if got := pieces(load(t, folder(t, "[CLS]\t0\n[SEP]\t1\n股\t2\n[UNK]\t3\n", "")), "股票"); got != "股 [UNK]" {
		t.Errorf("got %s", got)
	}
}

func TestLoadNamesTheFileAtFault(t *testing.T) {
	for _, c := range []struct{ vocabulary, config, want string }{
		{"", "", "vocab.txt"},
		{"<s>\n</s>\n", "", "vocab.txt: no line holds [CLS]"},
		{specials, `{"do_lower_case": "yes"}`, "tokenizer_config.json: "},
	} {
		if _, err := wordpiece.Load(folder(t, c.vocabulary, c.config)); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want an error with %q", err, c.want)
		}
	}
}

func TestPublishedVocabulariesKnowCapitalisedWords(t *testing.T) {
	for _, c := range []struct {
		name, config, text, want string
		size                     int
	}{
		{"bert-base-cased", "", "The cat", "The cat", 28996},
		{"bert-base-chinese", `{"do_lower_case": false}`, "The A股", "the a 股", 21128},
		{"ernie-1.0", "", "The A股", "the a 股", 17964},
	} {
		vocabulary := read(t, sharedtest.Path(t, "data/vocab/"+c.name+"/vocab.txt"))
		tokenizer := load(t, folder(t, vocabulary, c.config))
		if got := pieces(tokenizer, c.text); got != c.want || tokenizer.Size() != c.size {
			t.Errorf("%s: got %s from %d ids, want %s from %d", c.name, got, tokenizer.Size(), c.want, c.size)
		}
	}
}
