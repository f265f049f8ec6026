package corpus_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"eventsmith.dev/eventsmith/trainer/corpus"
)

const toolText = "😷 Ivo met\nUna in Oslo, then left."

func textBefore(words string) string {
	before, _, _ := strings.Cut(toolText, words)
	return before
}

// region is a Label Studio span on the first occurrence of words. Its id is the words too.
func region(words, label string) string {
	start := len([]rune(textBefore(words)))
	return fmt.Sprintf(`{"id": %q, "type": "labels", "from_name": "label", "value": {"start": %d, "end": %d, "text": %q, "labels": [%q]}}`,
		words, start, start+len([]rune(words)), strings.ReplaceAll(words, "\n", `\n`), label)
}

func relation(from, to, rest string) string {
	return fmt.Sprintf(`{"type": "relation", "from_id": %q, "to_id": %q%s}`, from, to, rest)
}

func chosen(names string) string {
	return `{"type": "choices", "from_name": "kind", "value": {"choices": [` + names + `]}}`
}

func annotation(results ...string) string { return `{"result": [` + strings.Join(results, ",") + `]}` }

func task(annotations ...string) string {
	return fmt.Sprintf(`{"id": 7, "data": {"text": %q}, "annotations": [%s]}`, toolText, strings.Join(annotations, ","))
}

func export(tasks ...string) string { return "[" + strings.Join(tasks, ",\n") + "]" }

var (
	met, ivo, una, oslo = region("met", "Meet"), region("Ivo", "Person"), region("Una", "Person"), region("Oslo", "Place")
	meeting             = annotation(met, ivo, relation("met", "Ivo", ""))
)

func TestLabelStudioRelationsAndChoicesBecomeEvents(t *testing.T) {
	for name, c := range map[string]struct{ annotation, want string }{
		"role from the target":   {meeting, "Meet[met] Person=Ivo"},
		"role from the relation": {annotation(met, ivo, relation("met", "Ivo", `, "labels": ["Host", "Agent"]`)), "Meet[met] Host=Ivo Agent=Ivo"},
		"pointing left":          {annotation(relation("Ivo", "met", `, "direction": "left", "labels": []`), met, ivo), "Meet[met] Person=Ivo"},
		"pointing both ways":     {annotation(met, ivo, relation("Ivo", "met", `, "direction": "bi"`)), "Meet[met] Person=Ivo"},
		"trigger alone":          {annotation(met, oslo), "Meet[met]"},
		"padded label":           {annotation(region("met", "Meet ")), "Meet[met]"},
		"event as argument": {annotation(met, region("left", "Leave"), relation("left", "met", `, "labels": ["After"]`)),
			"Meet[met]; Leave[left] After=met->E1"},
		"choice with spans":  {annotation(chosen(`"Case"`), ivo, oslo), "Case Person=Ivo Place=Oslo"},
		"choice alone":       {annotation(chosen(`"Fine"`)), ""},
		"submitted empty":    {annotation(), ""},
		"over a line break":  {annotation(chosen(`"Case"`), region("met\nUna", "Act")), "Case Act=met\nUna"},
		"UTF-16 of old":      {strings.NewReplacer(`"start": 2, "end": 5`, `"start": 3, "end": 6`, `"start": 6, "end": 9`, `"start": 7, "end": 10`).Replace(meeting), "Meet[met] Person=Ivo"},
		"after a cancelling": {`{"was_cancelled": true, "result": [` + region("left", "Leave") + `]},` + meeting, "Meet[met] Person=Ivo"},
		"ground truth":       {annotation() + `,{"ground_truth": true,` + meeting[1:], "Meet[met] Person=Ivo"},
	} {
		t.Run(name, func(t *testing.T) {
			// The second task is what shows Meet to be an event type.
			files{"x.json": export(task(c.annotation), task(meeting))}.enter(t)
			docs, source := load(t, "x.json", corpus.Options{})
			equal(t, []any{source.Formats[0], len(docs), docs[0].ID, outline(docs[0])}, []any{"labelstudio", 2, "7", c.want})
		})
	}
}

func TestLabelStudioCountsWhatItLeavesOut(t *testing.T) {
	files{"x.json": strings.ReplaceAll(export(
		task(), task(`{"was_cancelled": true, "result": []}`),
		task(annotation(met, ivo, oslo, relation("met", "Ivo", ""), `{"type": "textarea", "value": {"text": ["hm"]}}`,
			`{"id": "met", "type": "choices", "from_name": "Polarity", "value": {"start": 6, "end": 9, "choices": ["Negative"]}}`)),
	), `"data": {"text"`, `"data": {"ward": 3, "body"`)}.enter(t)
	docs, source := load(t, "x.json", corpus.Options{TextField: "body", GroupBy: "ward"})
	equal(t, []any{len(docs), docs[0].Group, docs[0].Events[0].Attributes}, []any{1, "3", map[string]string{"Polarity": "Negative"}})
	equal(t, noteCounts(source), map[string]int{
		"texts left out: not annotated": 2, "cancelled annotations left out": 1, "entities left out: in no event": 1,
		"results left out: neither a span, a relation nor a choice": 1,
	})
}

func TestRemarksOnSpansAreCountedAndAreNoAttributes(t *testing.T) {
	remark := func(region, lines string) string { return `{"meta": {"text": [` + lines + `]},` + region[1:] }
	docs, source := load(t, files{"x.json": export(task(annotation(
		remark(met, `"Negation=true", "Ivo says day 1 = Monday"`), remark(ivo, `"or Una?"`), relation("met", "Ivo", ""),
	)))}.write(t), corpus.Options{})
	equal(t, docs[0].Events[0].Attributes, map[string]string{"Negation": "true"})
	equal(t, noteCounts(source), map[string]int{"comments left out": 2})

	// Outside any relation, a first line that names the span's event is no remark.
	_, source = load(t, files{"x.json": export(task(annotation(
		chosen(`"Case"`), remark(ivo, `"Case", "or Una?"`), remark(oslo, `"unsure"`),
	)))}.write(t), corpus.Options{})
	equal(t, noteCounts(source), map[string]int{"comments left out": 2})
}

func TestADuEEClassIsCountedUnlessItsTypeRepeatsIt(t *testing.T) {
	const rest = `"trigger": "met", "trigger_start_index": 0, "arguments": []}`
	_, source := load(t, files{"x.json": `{"id": 1, "text": "met", "event_list": [` +
		`{"class": "Life", "event_type": "Life-Meet", ` + rest + `, {"class": "Work", "event_type": "Talk", ` + rest + `]}`,
	}.write(t), corpus.Options{})
	equal(t, noteCounts(source), map[string]int{"classes of events left out: not the start of their type": 1})
}

func TestAWrongLabelStudioExportGivesCauseAndRemedy(t *testing.T) {
	for content, want := range map[string]string{
		task(annotation(met, relation("met", "Ivo", ""))):          `a relation joins "met" and "Ivo", but not both are spans`,
		task(annotation(ivo, oslo)):                                "has spans but no events; draw relations",
		task(annotation(chosen(`"Case", "Trip"`), ivo)):            "the text has several choices",
		task(strings.Replace(meeting, `"end": 5`, `"end": 4`, 1)):  `x.json:1: record 1: span "Person" says "Ivo" but offsets 2-4 hold "Iv"`,
		task(strings.ReplaceAll(meeting, `"label"`, `"argument"`)): "draw it from the trigger to the argument",
		task(): "texts left out: not annotated: 1",
		`{"text": "a", "label": [], "annotator": 1, "annotation_id": 1}`: "JSON-MIN",
	} {
		files{"x.json": export(content)}.enter(t)
		_, err := corpus.Read("x.json", corpus.Options{})
		wantError(t, err, want)
	}
}

func TestAnnotationsOfOneTextAreMergedByMajority(t *testing.T) {
	with := func(regions ...string) string {
		results := []string{met}
		for _, r := range regions {
			results = append(results, r, relation("met", strings.Split(r, `"`)[3], ""))
		}
		return annotation(results...)
	}
	for name, c := range map[string]struct {
		annotations    []string
		want, disputed string
	}{
		"same in another order":  {[]string{with(ivo, oslo), with(oslo, ivo)}, "Meet[met] Person=Ivo Place=Oslo", ""},
		"each part by itself":    {[]string{with(ivo, oslo), with(ivo, una), with(oslo)}, "Meet[met] Person=Ivo Place=Oslo", ""},
		"most see nothing":       {[]string{with(ivo), annotation(), annotation()}, "", ""},
		"tie":                    {[]string{with(ivo), with(ivo, oslo)}, "", `"Place" = "Oslo" of the event "Meet" on "met"`},
		"three spans for a role": {[]string{with(ivo), with(una), with(region("Oslo", "Person"))}, "", `"Person" = "Una" of the event "Meet" on "met"`},
		"three triggers for one": {[]string{with(), annotation(region("then", "Meet")), annotation(region("left", "Meet"))}, "", `the event "Meet" on "then"`},
	} {
		t.Run(name, func(t *testing.T) {
			files{"x.json": export(task(meeting), task(c.annotations...))}.enter(t)
			docs, source := load(t, "x.json", corpus.Options{})
			if c.disputed == "" {
				equal(t, []any{outline(docs[1]), len(source.Disputes)}, []any{c.want, 0})
			} else {
				equal(t, []any{len(docs), source.Disputes}, []any{1, []corpus.Dispute{{ID: "7", At: "x.json:2: record 2", About: c.disputed}}})
			}
		})
	}
}

// entity is a doccano span, in the UTF-16 units of a browser.
func entity(id int, words, label string) string {
	units := func(s string) int { return len(utf16.Encode([]rune(s))) }
	start := units(textBefore(words))
	return fmt.Sprintf(`{"id": %d, "label": %q, "start_offset": %d, "end_offset": %d}`, id, label, start, start+units(words))
}

func doccanoRecord(person string) string {
	return fmt.Sprintf(`{"id": 1, "text": %q, "Comments": [], "entities": [%s, %s], "relations": [{"id": 9, "from_id": 2, "to_id": 3, "type": "Host"}]}`,
		toolText, entity(2, "met", "Meet"), entity(3, person, "Person"))
}

func TestDoccanoCountsUTF16UnitsAndMergesItsAnnotatorsFiles(t *testing.T) {
	untouched := fmt.Sprintf(`{"id": 1, "text": %q, "entities": [], "relations": []}`, toolText)
	files{
		"all/a.jsonl": doccanoRecord("😷 Ivo"), "all/b.jsonl": doccanoRecord("Una"), "all/c.jsonl": doccanoRecord("😷 Ivo"), "all/d.jsonl": untouched,
		"slots.jsonl": `{"text": "😷 Ivo", "entities": [[3, 6, "Name"]], "cats": ["Case"]}`,
		"half.jsonl":  `{"text": "😷 Ivo", "entities": [[1, 6, "Name"]], "cats": ["Case"]}`,
	}.enter(t)
	docs, source := load(t, "all", corpus.Options{})
	equal(t, []any{source.Formats[0], len(docs), outline(docs[0])}, []any{"doccano", 1, "Meet[met] Host=😷 Ivo"})
	equal(t, noteCounts(source)["events, arguments and attributes left out: outvoted"], 1)
	_, source = load(t, files{"x.jsonl": doccanoRecord(" Ivo")}.write(t), corpus.Options{})
	equal(t, noteCounts(source)["spans that start or end in white space, kept as they are"], 1)
	docs, _ = load(t, "slots.jsonl", corpus.Options{})
	equal(t, outline(docs[0]), "Case Name=Ivo")
	_, err := corpus.Read("half.jsonl", corpus.Options{})
	wantError(t, err, "half.jsonl:1: ", "cut a character in two")
}

func TestExportsWithoutRelationsGiveTextsButNoCorpus(t *testing.T) {
	for content, want := range map[string]string{
		`{"id": 1, "text": "Ivo", "label": [[0, 3, "Name"]], "Comments": []}`:         "doccano's export of a project without relations",
		`[{"id": 1, "text": "Ivo", "label": [], "annotator": 1, "annotation_id": 1}]`: "JSON-MIN",
	} {
		dir := files{"x.json": content}.write(t)
		_, err := corpus.Read(dir, corpus.Options{})
		wantError(t, err, want)
		equal(t, texts(t, dir), map[string]string{"1": "Ivo"})
	}
}

func TestAnExportWithNowhereToWaitIsRefusedOnce(t *testing.T) {
	files{"x.json": export(task(meeting), task(meeting))}.enter(t)
	t.Setenv("TMPDIR", "absent")
	_, err := corpus.Read("x.json", corpus.Options{SkipFaulty: true})
	wantError(t, err, "x.json:1: record 1: cannot be put aside", "TMPDIR")
	equal(t, strings.Count(fmt.Sprint(err), "\n"), 0)
}

func FuzzToolExportsAreRefusedOrSound(f *testing.F) {
	f.Add(export(task(meeting, meeting, annotation(chosen(`"Case"`), ivo, oslo))))
	f.Add(doccanoRecord("Ivo") + "\n" + `{"text": "😷 Ivo", "entities": [[3, 6, "Name"]], "cats": ["Case"]}`)
	f.Fuzz(func(t *testing.T, content string) { wantSoundSpans(t, files{"x.json": content}.write(t)) })
}
