//go:build cgo

package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/sync/errgroup"

	"eventsmith.dev/eventsmith"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/folder"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
)

// TestExtractScripts runs each file of testdata/extract, with a finished run in $RUN.
func TestExtractScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, scriptsIn(t, "testdata/extract", []string{"RUN=" + served(t, "out")}, nil))
}

func servedReport(t *testing.T, name string) report.Run {
	t.Helper()
	var r report.Report
	succeeds(t, json.Unmarshal(got(os.ReadFile(served(t, "out/report.json")))(t), &r))
	run, _ := r.Models[slices.IndexFunc(r.Models, func(m report.Model) bool { return m.Name == name })].Best()
	return run
}

// together extracts each document in a call of its own, all at once.
func together(t *testing.T, docs []event.Document, extract func(event.Document) ([]byte, error)) []byte {
	t.Helper()
	var group errgroup.Group
	answers := make([][]byte, len(docs))
	for i, doc := range docs {
		group.Go(func() (err error) {
			answers[i], err = extract(doc)
			return err
		})
	}
	succeeds(t, group.Wait())
	return bytes.Join(answers, nil)
}

func TestAllFourWaysGiveTheEventsThatTheReportScored(t *testing.T) {
	t.Parallel()
	gold := decodeDocuments(t, got(os.ReadFile(served(t, "test.jsonl")))(t))
	texts := rawTexts(t, served(t, "test.jsonl"))
	for _, name := range []string{"odee", "ensemble"} {
		flags := append([]string{"--model", "experiment:tiny/" + name, "--store", served(t, "out/store")}, exactly...)
		model, bulk := loadServed(t, name), newBulkJob(t, texts)
		bulk.finish(bulk.plan("--model", served(t, "out/models/"+name), "--precision", "fp32"))
		ways := map[string][]byte{
			"CLI":    output(t, append([]string{"extract", served(t, "test.jsonl")}, flags...)...),
			"HTTP":   together(t, texts, startServe(t, flags...).extract),
			"shards": bulk.parts(),
			"Go": together(t, texts, func(doc event.Document) ([]byte, error) {
				found, err := model.Extract(t.Context(), doc.Text)
				found.ID = doc.ID
				line, _ := json.Marshal(found)
				return line, err
			}),
		}
		predicted, run := decodeDocuments(t, got(os.ReadFile(served(t, "out/predictions/"+name+"/test.jsonl")))(t)), servedReport(t, name)
		if run.Test.ACPlus.Right == 0 || run.DevCalibration.Events.From(0).Predicted == 0 {
			t.Fatalf("%s learned nothing, or has no calibration in the report: %+v", name, run)
		}
		for way, lines := range ways {
			found := decodeDocuments(t, lines)
			if agreement := score.Of(predicted, found); !reflect.DeepEqual(agreement, score.Of(predicted, predicted)) || !reflect.DeepEqual(score.Of(gold, found), run.Test) {
				t.Errorf("%s by %s gives\n%s", name, way, lines)
			}
			if gap := score.NewGold(gold).Calibration(found).Arguments.Gap() - run.TestCalibration.Arguments.Gap(); max(gap, -gap) > 0.1 {
				t.Errorf("%s by %s has other confidences than the report", name, way)
			}
		}
	}
}

// awkward are the things that make bytes, code points, UTF-16 units and normalised text disagree.
var awkward = []string{
	"😀", "👩‍👩‍👧", "🇳🇴", "e\u0301", "o\u0308\u0323", "\u0301", "ＡＢＣ１２３", "，", "\u3000", "ﬁ", "İ", "ß", "한국어", "𠮷",
	"\r\n", "\r\n\r\n", "\t", "\u00a0", "\u200b", "\uFEFF", "\u2028", "\x00", "\uFFFD",
}

func disturbed(rng *rand.Rand, docs []event.Document) string {
	var text strings.Builder
	for range 1 + rng.IntN(4) {
		for word := range strings.FieldsSeq(docs[rng.IntN(len(docs))].Text) {
			switch rng.IntN(10) {
			case 0:
				word = awkward[rng.IntN(len(awkward))] + word
			case 1:
				word += awkward[rng.IntN(len(awkward))]
			case 2:
				word += " " + word
			}
			text.WriteString(word + " ")
		}
	}
	return text.String()
}

func TestEverySpanCutsItsTextOutOfTheInput(t *testing.T) {
	t.Parallel()
	known, rng := rawTexts(t, served(t, "dev.jsonl")), rand.New(rand.NewPCG(6, 2))
	docs := []event.Document{{}, {Text: " \r\n"}, {Text: strings.Join(awkward, "")}}
	for range 60 {
		docs = append(docs, event.Document{Text: disturbed(rng, known)})
	}
	// Most of the megabyte is words too long to be more than one token, which keeps this quick.
	var huge strings.Builder
	for huge.Len() < 1<<20 {
		huge.WriteString(disturbed(rng, known) + strings.Repeat(strings.Repeat("ｘé", 1000)+"\r\n", 8))
	}
	for _, doc := range known {
		huge.WriteString(" " + doc.Text)
	}
	docs = append(docs, event.Document{Text: huge.String()})

	for _, name := range []string{"odee", "ensemble"} {
		found := got(loadServed(t, name).ExtractAll(t.Context(), docs, eventsmith.MinConfidence(0.001)))(t)
		spans, fromEnd := 0, 0
		for i, doc := range found {
			text := []rune(docs[i].Text)
			fromEnd = len(text)
			for _, m := range mentions(doc) {
				if m.Empty() || m.End > len(text) || string(text[m.Start:m.End]) != m.Text {
					t.Fatalf("%s, document %d: %+v is not what its offsets hold", name, i, m)
				}
				spans, fromEnd = spans+1, min(fromEnd, len(text)-m.End)
			}
			if doc.Text != docs[i].Text || i < 2 && len(doc.Events) > 0 {
				t.Errorf("%s, document %d: %+v", name, i, doc)
			}
		}
		if spans < len(docs) || fromEnd > len(known[len(known)-1].Text) {
			t.Errorf("%s found %d spans, the last of them %d characters from the end of the megabyte", name, spans, fromEnd)
		}
	}
}

func mentions(doc event.Document) (all []event.Mention) {
	for _, e := range doc.Events {
		if e.Trigger != nil {
			all = append(all, *e.Trigger)
		}
		for _, a := range e.Arguments {
			all = append(all, a.Mention)
		}
	}
	return all
}

func TestSmallCallsPassAHugeOneAndShareBatchesAndAnAbandonedCallStops(t *testing.T) {
	model, texts := loadServed(t, "odee"), rawTexts(t, served(t, "train.jsonl"))
	ctx, abandon := context.WithCancel(t.Context())
	defer abandon()
	huge := make(chan error, 1)
	go func() {
		_, err := model.Extract(ctx, strings.Repeat(texts[0].Text+" ", (2<<20)/len(texts[0].Text)))
		huge <- err
	}()
	for model.Info().Batches == 0 {
		time.Sleep(time.Millisecond)
	}
	before, texts := model.Info().Batches, slices.Repeat(texts, 4)
	together(t, texts, func(doc event.Document) ([]byte, error) {
		_, err := model.Extract(t.Context(), doc.Text)
		return nil, err
	})
	if used := model.Info().Batches - before; len(huge) > 0 || int(used) >= len(texts)/2 {
		t.Errorf("%d small calls took %d batches, the huge one's included; it is finished: %v", len(texts), used, len(huge) > 0)
	}

	abandon()
	if err := <-huge; !errors.Is(err, context.Canceled) {
		t.Errorf("error = %v", err)
	}
	got(model.Extract(t.Context(), texts[0].Text))(t)
	before = model.Info().Batches
	for range 3 {
		got(model.Extract(t.Context(), texts[0].Text))(t)
	}
	if used := model.Info().Batches - before; used != 3 {
		t.Errorf("three calls took %d batches", used)
	}
}

func TestClosingAmidCallsFailsThemCleanlyAndBadArgumentsAreRefused(t *testing.T) {
	t.Parallel()
	model := loadServed(t, "ensemble")
	if _, err := model.Extract(t.Context(), "caf\xe9"); err == nil {
		t.Error("invalid UTF-8 passes")
	}
	if _, err := model.Extract(t.Context(), "a", eventsmith.MinConfidence(90)); err == nil {
		t.Error("a confidence of 90 passes")
	}
	var callers sync.WaitGroup
	for range 4 {
		callers.Go(func() {
			var err error
			for err == nil {
				_, err = model.Extract(t.Context(), "Anna flew to Oslo.")
			}
			if err.Error() != "the model is closed" {
				t.Error(err)
			}
		})
	}
	got(model.Extract(t.Context(), "Anna flew to Oslo."))(t)
	succeeds(t, model.Close())
	callers.Wait()
}

func TestEachLineOfStandardInputIsAnsweredBeforeTheNextComes(t *testing.T) {
	t.Parallel()
	for format, line := range map[string]string{"native": `{"text": "Text %d"}`, "lines": "Text %d", "csv": "Text %d"} {
		ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
		defer cancel()
		cmd := exec.CommandContext(ctx, "eventsmith", append([]string{"extract", "--model", served(t, "out/models/odee"), "--format", format, "-"}, exactly...)...)
		in, out := got(cmd.StdinPipe())(t), bufio.NewReader(got(cmd.StdoutPipe())(t))
		succeeds(t, cmd.Start())
		if format == "csv" {
			fmt.Fprintln(in, "text")
		}
		for i := range 4 {
			fmt.Fprintf(in, line+"\n", i)
			if answer := got(out.ReadString('\n'))(t); !strings.Contains(answer, fmt.Sprintf(`"Text %d"`, i)) {
				t.Errorf("%s: line %d got %s", format, i, answer)
			}
		}
		succeeds(t, errors.Join(in.Close(), cmd.Wait()))
	}
}

func TestInt8IsTheDefaultOnlyWhereItCostsLittleOnDev(t *testing.T) {
	t.Parallel()
	if cost, run := servedReport(t, "bert-rcnn").Int8, servedReport(t, "bert-rcnn"); cost == nil || cost.Full != run.Dev.ETI.F1() || cost.Int8 == 0 {
		t.Errorf("a BERT's cost is %+v", cost)
	}
	if fused, scratch := servedReport(t, "ensemble").Int8, servedReport(t, "odee").Int8; fused == nil || fused.Metric != score.Best || scratch != nil {
		t.Errorf("the costs of a fusion with a BERT and of a scratch model are %+v and %+v", fused, scratch)
	}
	dir := t.TempDir()
	succeeds(t, os.CopyFS(dir, os.DirFS(served(t, "out/models/ensemble"))))
	for _, c := range []struct {
		inInt8    float64
		precision string
		want      bool
	}{{79.6, "auto", true}, {79.5, "auto", false}, {80, "fp32", false}, {70, "int8", true}} {
		succeeds(t, folder.Write(dir, report.Int8File, report.Int8{Full: 80, Int8: c.inInt8}))
		succeeds(t, folder.Seal(dir))
		model := got(eventsmith.Load(t.Context(), dir, eventsmith.Options{Device: "cpu", Precision: c.precision, Threads: 1}))(t)
		if used := model.Info().Precision; (used == "int8") != c.want {
			t.Errorf("%+v runs in %s", c, used)
		}
		succeeds(t, model.Close())
	}
}
