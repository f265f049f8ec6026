// Package starter drafts a commented experiment file for a corpus.
package starter

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"
	"unicode"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/settings"
	"eventsmith.dev/eventsmith/worker"
	"eventsmith.dev/eventsmith/worker/download"
)

//go:embed experiment.yaml.tmpl
var layout string

// Go's escapes are YAML's too, so a quoted label or path stays one value on one line.
var page = template.Must(template.New("").Funcs(template.FuncMap{"quote": strconv.Quote}).Parse(layout))

// mostTypes bounds the list of event types in the file.
const mostTypes = 50

// Draft is an experiment file in the making. Add its splits, train first.
type Draft struct {
	// Name is made from the data's location if it is empty.
	Name    string
	Encoder string
	Reading corpus.Options
	Splits  []Split

	schema    event.Schema
	suggested string
}

// Add takes in a split that has been read.
func (d *Draft) Add(split Split, docs []event.Document, source corpus.Source) {
	split.Documents, split.Formats = len(docs), source.Formats
	for _, doc := range docs {
		split.Events += len(doc.Events)
	}
	if d.Splits = append(d.Splits, split); len(d.Splits) == 1 {
		d.schema, d.suggested = event.InferSchema(docs), encoderFor(docs)
	}
}

// Text gives a valid experiment file whose paths hold if it is saved in dir.
func (d *Draft) Text(dir string) ([]byte, error) {
	splits := map[string]*Split{}
	for _, split := range d.Splits {
		if split.Events == 0 {
			return nil, fmt.Errorf("%s has no events, so it cannot be the %s data; see what is read from it with `eventsmith data inspect`", worker.Shown(split.Location), split.Name)
		}
		split.Location = seenFrom(dir, split.Location)
		splits[split.Name] = &split
	}
	encoder := d.Encoder
	if _, err := os.Stat(encoder); err == nil && encoder != settings.Scratch {
		encoder = seenFrom(dir, encoder)
	}
	var usual v1alpha1.Experiment
	usual.Default()
	var text bytes.Buffer
	err := page.Execute(&text, map[string]any{
		"Name": cmp.Or(d.Name, nameFor(d.Splits[0].Location)), "Splits": splits, "Reading": d.Reading,
		"Encoder": encoder, "Suggested": d.suggested, "Models": usual.Spec.Models,
		"Types": d.schema.Types[:min(len(d.schema.Types), mostTypes)], "MoreTypes": max(0, len(d.schema.Types)-mostTypes),
	})
	if err == nil {
		_, err = v1alpha1.Parse("the new experiment", text.Bytes())
	}
	return text.Bytes(), err
}

// seenFrom rewrites a path that is relative to the working folder as one relative to dir.
func seenFrom(dir, location string) string {
	if download.IsURL(location) || filepath.IsAbs(location) {
		return location
	}
	from, _ := filepath.Abs(dir) // if these fail, so did reading the data
	to, _ := filepath.Abs(location)
	relative, err := filepath.Rel(from, to)
	if err != nil { // on another drive
		return to
	}
	return filepath.ToSlash(relative)
}

var notInNames = regexp.MustCompile(`[^a-z0-9]+`)

// nameFor makes a Kubernetes name of the last part of a location that says more than "train".
func nameFor(location string) string {
	parts := strings.Split(filepath.ToSlash(worker.Shown(location)), "/")
	for _, part := range slices.Backward(parts) {
		stem, _, _ := strings.Cut(part, ".")
		name := notInNames.ReplaceAllString(strings.ToLower(stem), "-")
		if name = strings.Trim(name[:min(len(name), 40)], "-"); name != "" && !hasWord(name, splitWords[0]) {
			return name
		}
	}
	return "experiment"
}

// encoderFor suggests a pretrained encoder by the script of the texts.
func encoderFor(docs []event.Document) string {
	var han, ascii, other int
	for _, doc := range docs {
		for _, r := range doc.Text {
			switch {
			case !unicode.IsLetter(r):
			case r <= unicode.MaxASCII:
				ascii++
			case unicode.Is(unicode.Han, r):
				han++
			default:
				other++
			}
		}
	}
	switch {
	case other*100 > han+ascii:
		return "google-bert/bert-base-multilingual-cased"
	case han*4 > ascii: // a word has about that many letters for each character
		return "google-bert/bert-base-chinese"
	}
	return "google-bert/bert-base-cased"
}
