package wordpiece

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

const (
	vocabularyFile = "vocab.txt"
	configFile     = "tokenizer_config.json"
)

// config is the part of Hugging Face's tokenizer_config.json that changes ids.
type config struct {
	LowerCase bool `json:"do_lower_case"`
	// StripAccents follows LowerCase when it is null.
	StripAccents *bool `json:"strip_accents"`
	SplitChinese bool  `json:"tokenize_chinese_chars"`
}

// Load reads dir/vocab.txt, and dir/tokenizer_config.json if it is there. Without a config, text
// is lower-cased unless the vocabulary has capitals, as BioBERT's does.
//
// A vocabulary without capitals lower-cases even if its config says otherwise, as that of
// bert-base-chinese does: every capitalised word would be [UNK]. Accents then stay as declared,
// since stripping them also takes kana and Hangul apart.
func Load(dir string) (*Tokenizer, error) {
	tokens, err := readVocabulary(filepath.Join(dir, vocabularyFile))
	if err != nil {
		return nil, err
	}
	uncased := !hasCapitals(tokens)
	c, err := readConfig(filepath.Join(dir, configFile))
	if errors.Is(err, fs.ErrNotExist) {
		c = config{LowerCase: uncased, SplitChinese: true}
	} else if err != nil {
		return nil, err
	}
	n := normaliser{lowerCase: c.LowerCase || uncased, stripAccents: c.LowerCase, splitChinese: c.SplitChinese}
	if c.StripAccents != nil {
		n.stripAccents = *c.StripAccents
	}
	return newTokenizer(tokens, n), nil
}

// Save writes the files from which Load, or Hugging Face's BertTokenizer, makes the same tokenizer.
func (t *Tokenizer) Save(dir string) error {
	n := t.normaliser
	c, err := json.Marshal(config{LowerCase: n.lowerCase, StripAccents: &n.stripAccents, SplitChinese: n.splitChinese})
	if err == nil {
		err = os.MkdirAll(dir, 0o755)
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, configFile), append(c, '\n'), 0o644)
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, vocabularyFile), []byte(strings.Join(t.tokens, "\n")+"\n"), 0o644)
	}
	if err != nil {
		return fmt.Errorf("save tokenizer: %w", err)
	}
	return nil
}

// readVocabulary gives one token a line. A line's number is its id, so only "\n" ends one
// (bert-base-chinese has U+2028 as a token) and only trailing blank lines are dropped.
func readVocabulary(path string) ([]string, error) {
	text, err := readText(path)
	if err != nil {
		return nil, fmt.Errorf("read WordPiece vocabulary: %w", err)
	}
	tokens := strings.Split(strings.TrimRight(text, "\r\n"), "\n")
	for i, token := range tokens {
		// Baidu's own ERNIE vocabularies repeat the id after a tab.
		tokens[i] = strings.TrimSuffix(strings.TrimSuffix(token, "\r"), "\t"+strconv.Itoa(i))
	}
	for _, special := range []string{clsToken, sepToken, unkToken} {
		if !slices.Contains(tokens, special) {
			return nil, fmt.Errorf("%s: no line holds %s; use a BERT or ERNIE vocabulary with one token a line", path, special)
		}
	}
	return tokens, nil
}

func readConfig(path string) (config, error) {
	text, err := readText(path)
	if err != nil {
		return config{}, fmt.Errorf("read tokenizer config: %w", err)
	}
	c := config{LowerCase: true, SplitChinese: true} // Hugging Face's defaults
	if err := json.Unmarshal([]byte(text), &c); err != nil {
		return config{}, fmt.Errorf("%s: %w; repair the file or fetch it again", path, err)
	}
	return c, nil
}

func readText(path string) (string, error) {
	data, err := os.ReadFile(path)
	return strings.TrimPrefix(string(data), "\uFEFF"), err
}

// hasCapitals reports whether more than 1 in 100 of the tokens that have case hold a capital.
// Markers such as [CLS] and <S> do not count.
func hasCapitals(tokens []string) bool {
	upper, lower := 0, 0
	for _, token := range tokens {
		switch {
		case strings.HasPrefix(token, "["), strings.HasPrefix(token, "<"):
		case strings.ContainsFunc(token, unicode.IsUpper):
			upper++
		case strings.ContainsFunc(token, unicode.IsLower):
			lower++
		}
	}
	return 100*upper > upper+lower
}
