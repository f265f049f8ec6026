package corpus_test

import (
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/trainer/corpus"
)

const (
	bratText = "😷 News\nTNF may induce A and B to bind up tightly.\n"
	bratAnn  = "E2\tCause:Induce:T2 Agent:T1 Theme:E1\n" +
		"T1\tProtein 7 10\tTNF\n" +
		"T2\tCause:Induce 15 21\tinduce\n" +
		"T3\tProtein 22 23\tA\n" +
		"T4\tProtein 28 29\tB\n" +
		"T5\tBinding 33 37;41 48\tbind tightly\n" +
		"T6\tHeading 2 6\tNews\n" +
		"E1\tBinding:T5 Theme:T3 Theme2:T4 \n" +
		"M1\tSpeculation E2\n" +
		"A1\tConfidence E2 Low\n" +
		"A2\tHuman T1\n" +
		"R1\tNear Arg1:T3 Arg2:T4\t\n" +
		"*\tEquiv T3 T4\n" +
		"*\tEquiv T1 T4\n" +
		"N1\tReference T1 Db:1\tTNF\n" +
		"#1\tAnnotatorNotes T1\tsure?\n"
	bratEvents = "Cause:Induce[induce] Agent=TNF Theme=bind up tightly->E1; Binding[bind up tightly] Theme=A Theme=B"
)

func TestEveryKindOfStandoffLineIsReadOrCounted(t *testing.T) {
	files{"d.txt": bratText, "d.ann": bratAnn}.enter(t)
	for _, path := range []string{".", "d.txt", "d.ann"} {
		docs, source := load(t, path, corpus.Options{})
		equal(t, []any{len(docs), docs[0].ID, outline(docs[0])}, []any{1, "d", bratEvents})
		equal(t, docs[0].Events[0].Attributes, map[string]string{"Speculation": "true", "Confidence": "Low"})
		equal(t, noteCounts(source), map[string]int{
			"relations left out": 1, "equivalences left out": 2, "normalisations left out": 1, "comments left out": 1,
			"attributes left out: not of an event": 1, "entities left out: in no event": 1,
			"numbered roles read without their number":                           1,
			"discontinuous spans read as one span, from first to last character": 1,
		})
	}
}

func TestBioNLPJoinsBothFilesAndGroupsAnArticlesSections(t *testing.T) {
	corpusFiles := files{}
	for _, name := range []string{"PMC-12-00-TIAB", "PMC-12-02-Results-01", "PMID-34"} {
		corpusFiles[name+".txt"] = "TNF binds"
		corpusFiles[name+".a1"] = "T1\tProtein 0 3\tTNF\n"
		corpusFiles[name+".a2"] = "T2\tBinding 4 9\tbinds\nE1\tBinding:T2 ARG1:T1\n"
	}
	corpusFiles.enter(t)
	docs, _ := load(t, ".", corpus.Options{})
	equal(t, outline(docs[0]), "Binding[binds] ARG1=TNF")
	equal(t, []string{docs[0].Group, docs[1].Group, docs[2].Group}, []string{"PMC-12", "PMC-12", ""})
}

func TestStandoffOffsetsAreReadAsTheAnnotationToolCountedThem(t *testing.T) {
	const unix, windows = "a\nb ran", "a\r\nb ran"
	ann := func(offsets string) string { return "T1\tRun " + offsets + "\tran\nE1\tRun:T1\n" }
	for name, c := range map[string]struct {
		text, ann, want string
		start, notes    int
	}{
		"CRLF counted":            {windows, ann("5 8"), windows, 5, 0},
		"CRLF put in afterwards":  {windows, ann("4 7"), unix, 4, 1},
		"CRLF taken out":          {unix, ann("5 8"), windows, 5, 1},
		"BOM not counted":         {"\uFEFF" + unix, ann("4 7"), unix, 4, 0},
		"BOM counted":             {"\uFEFFb ran", ann("3 6"), "b ran", 2, 1},
		"emoji as one":            {"😷 ran", ann("2 5"), "😷 ran", 2, 0},
		"emoji as two":            {"😷 ran", ann("3 6"), "😷 ran", 2, 1},
		"annotations on Windows":  {unix, "\uFEFF" + strings.ReplaceAll(ann("4 7"), "\n", "\r\n\r\n"), unix, 4, 0},
		"annotations with CR":     {unix, strings.ReplaceAll(ann("4 7"), "\n", "\r"), unix, 4, 0},
		"annotations with spaces": {unix, strings.ReplaceAll(ann("4 7"), "\t", "    "), unix, 4, 0},
	} {
		t.Run(name, func(t *testing.T) {
			files{"d.txt": c.text, "d.ann": c.ann}.enter(t)
			docs, source := load(t, ".", corpus.Options{})
			trigger := docs[0].Events[0].Trigger
			equal(t, []any{docs[0].Text, trigger.Text, trigger.Start, len(source.Notes)}, []any{c.want, "ran", c.start, c.notes})
		})
	}
}

func TestAllFaultsOfStandoffFilesComeInOneGo(t *testing.T) {
	files{
		"a.txt": "TNF binds",
		"a.ann": "T1\tProtein 1 4\tTNF\n" +
			"T2\tBinding 4 90\tbinds\n" +
			"T3\tProtein one two\n" +
			"T1\tProtein 0 3\tTNF\n" +
			"E1\tBinding:T2 Theme:T9\n" +
			"E2\tBinding T2\n" +
			"A1\tNegation E7\n" +
			"Hello\n",
		"b.ann": "",
		"c.txt": "fine\ncaf\xe9", "c.ann": "",
		"d.txt": "T\x00N\x00F\x00", "d.ann": "",
		"e.txt": "TNF binds", "e.ann": "T1\tBinding 4 9\tbinds\nE1\tBinding:T1\nE2\tBinding:E1\n",
	}.enter(t)
	_, err := corpus.Read(".", corpus.Options{})
	wantError(t, err,
		`a.ann:1: span "T1" says "TNF" but offsets 1-4 hold "NF "`,
		`a.ann:2: span "T2" has offsets 4-90`,
		`a.ann:3: "T3" is not a span`,
		`a.ann:4: "T1" is already defined at a.ann:1`,
		`a.ann:5: refers to "T9", which no line defines`,
		`a.ann:6: "E2" is not an event`,
		`a.ann:7: refers to "E7"`,
		`a.ann:8: starts with "Hello"`,
		"b.ann: its text is missing; put b.txt beside it",
		"c.txt:2: is not UTF-8 text",
		"d.txt:1: is not UTF-8 text",
		`e.ann:3: refers to "E1", which marks no text`,
	)
}

func FuzzStandoffIsRefusedOrSound(f *testing.F) {
	f.Add(bratText, bratAnn)
	f.Add("\uFEFFa\r\nb", "T1\tX 0 99999999999999999999\tb\nE1\tX:E1 Y:E1")
	f.Fuzz(func(t *testing.T, text, ann string) {
		wantSoundSpans(t, files{"d.txt": text, "d.ann": ann}.write(t))
	})
}
