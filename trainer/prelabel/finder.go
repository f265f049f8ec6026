package prelabel

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"eventsmith.dev/eventsmith/trainer/event"
)

// spanGroup names the group of a pattern that is marked in place of the whole match.
const spanGroup = "span"

type finder struct {
	keywords *keywords
	patterns []*regexp.Regexp
}

func (f Finder) compile(path, dir string, faults Faults) *finder {
	compiled := &finder{keywords: newKeywords(f.MatchCase)}
	for i, keyword := range f.Keywords {
		if strings.TrimSpace(keyword) == "" {
			faults.Add(fmt.Sprintf("%s.keywords[%d]", path, i), "is empty")
		}
		compiled.keywords.add(keyword)
	}
	for i, file := range f.Gazetteers {
		if !filepath.IsAbs(file) {
			file = filepath.Join(dir, file)
		}
		if err := readGazetteer(file, compiled.keywords.add); err != nil {
			faults.Add(fmt.Sprintf("%s.gazetteers[%d]", path, i), "%v", err)
		}
	}
	for i, text := range f.Patterns {
		if pattern, err := compilePattern(text); err != nil {
			faults.Add(fmt.Sprintf("%s.patterns[%d]", path, i), "%v", err)
		} else {
			compiled.patterns = append(compiled.patterns, pattern)
		}
	}
	return compiled
}

func compilePattern(text string) (*regexp.Regexp, error) {
	if strings.Contains(text, "\b") {
		return nil, errors.New(`holds a backspace, which is what \b means in double quotes; put the pattern in single quotes`)
	}
	pattern, err := regexp.Compile(text)
	if err != nil {
		return nil, fmt.Errorf("%w; the syntax is RE2's, which has (?<span>...) to mark a part, but no look-around or back-references", err)
	}
	for _, name := range pattern.SubexpNames() {
		if name != "" && name != spanGroup {
			return nil, fmt.Errorf("has a group named %q; only (?<%s>...) has a meaning", name, spanGroup)
		}
	}
	if pattern.MatchString("") {
		return nil, errors.New("matches the empty text; make a part of it required")
	}
	return pattern, nil
}

// readGazetteer passes on each line that is neither blank nor a # comment.
func readGazetteer(path string, add func(string)) error {
	file, err := os.Open(path)
	if err != nil {
		return fmt.Errorf("%w; the path starts from the rules file", err)
	}
	defer file.Close()
	content, err := io.ReadAll(transform.NewReader(file, textunicode.BOMOverride(transform.Nop)))
	if err != nil {
		return err
	}
	entries := 0
	for i, line := range strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(content)), "\n") {
		switch line = strings.TrimSpace(line); {
		case !utf8.ValidString(line) || strings.ContainsRune(line, 0):
			return fmt.Errorf("%s:%d is not UTF-8; save the file as UTF-8", path, i+1)
		case line == "" || line[0] == '#':
		case strings.Contains(line, "\t"):
			return fmt.Errorf("%s:%d has columns; keep only the names, one on each line", path, i+1)
		default:
			entries++
			add(line)
		}
	}
	if entries == 0 {
		return fmt.Errorf("%s has no entries; write a name on each line", path)
	}
	return nil
}

// sentence is the stretch of text in which rules match. Spans in it count from its start.
type sentence struct {
	text  string
	chars []rune
	// position gives the code point that starts at a byte of text, or its end.
	position []int
}

func newSentence(chars []rune) sentence {
	s := sentence{text: string(chars), chars: chars}
	for i, r := range chars {
		for range utf8.RuneLen(r) {
			s.position = append(s.position, i)
		}
	}
	s.position = append(s.position, len(chars))
	return s
}

// find gives spans that do not overlap, in order.
func (f *finder) find(s sentence) []event.Span {
	spans := f.keywords.find(s.chars)
	for _, pattern := range f.patterns {
		for _, match := range pattern.FindAllStringSubmatchIndex(s.text, -1) {
			if start, end, ok := marked(pattern, match); ok {
				spans = append(spans, s.trimmed(event.Span{Start: s.position[start], End: s.position[end]}))
			}
		}
	}
	return longest(slices.DeleteFunc(spans, event.Span.Empty), len(s.chars))
}

// marked gives the bytes that a match marks. Each alternative of a pattern may have a span group.
func marked(pattern *regexp.Regexp, match []int) (start, end int, ok bool) {
	if pattern.SubexpIndex(spanGroup) < 0 {
		return match[0], match[1], true
	}
	for i, name := range pattern.SubexpNames() {
		if name == spanGroup && match[2*i] >= 0 {
			return match[2*i], match[2*i+1], true
		}
	}
	return 0, 0, false
}

func (s sentence) trimmed(span event.Span) event.Span {
	for !span.Empty() && unicode.IsSpace(s.chars[span.Start]) {
		span.Start++
	}
	for !span.Empty() && unicode.IsSpace(s.chars[span.End-1]) {
		span.End--
	}
	return span
}

// longest keeps, of spans that overlap, the longest and then the first. It sorts them in text order.
func longest(spans []event.Span, length int) []event.Span {
	slices.SortFunc(spans, func(a, b event.Span) int { return cmp.Or(b.Len()-a.Len(), a.Compare(b)) })
	var kept []event.Span
	taken := make([]bool, length)
	for _, span := range spans {
		// Whatever is taken is at least as long, so it cannot lie between the two ends.
		if taken[span.Start] || taken[span.End-1] {
			continue
		}
		for i := span.Start; i < span.End; i++ {
			taken[i] = true
		}
		kept = append(kept, span)
	}
	slices.SortFunc(kept, event.Span.Compare)
	return kept
}
