// Package calibration turns a model's candidates into events whose confidences mean what they say:
// about nine in ten of those at 0.9 are right. Predictions, and every way to extract, end here.
package calibration

import (
	"errors"
	"fmt"
	"io/fs"
	"math"
	"path/filepath"
	"slices"
	"unicode/utf8"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/folder"
)

// FileName is the file of a model folder that holds the Curves.
const FileName = "calibration.json"

// Curves are fitted on dev.
type Curves struct {
	// Triggers is for events with a trigger, and Types for those without.
	Triggers Curve `json:"triggers"`
	Types    Curve `json:"types"`
	// Arguments gives the chance that an argument is right if its event is.
	Arguments Curve `json:"arguments"`
}

// Decoder makes events of one model's candidates.
type Decoder struct {
	Schema     event.Schema
	Thresholds candidate.Thresholds
	Curves     Curves
}

// Save writes the curves into a model folder.
func (d Decoder) Save(dir string) error { return folder.Write(dir, FileName, d.Curves) }

// Load reads the curves of a model folder, and reports whether it has any.
func (d *Decoder) Load(dir string) (found bool, err error) {
	if err := folder.Read(dir, FileName, &d.Curves); errors.Is(err, fs.ErrNotExist) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	if c := d.Curves; !c.Triggers.valid() || !c.Types.valid() || !c.Arguments.valid() {
		return false, fmt.Errorf("%s is damaged: a curve does not rise within 0 to 1", filepath.Join(dir, FileName))
	}
	return true, nil
}

// Documents gives docs with the events of sets, which holds one set for each. It keeps the events and
// arguments of at least minConfidence or, if that is 0, those that pass the thresholds.
func (d Decoder) Documents(docs []event.Document, sets []candidate.Set, minConfidence float32) []event.Document {
	found := slices.Clone(docs)
	for i := range found {
		found[i].Events = d.events(found[i].Text, sets[i], minConfidence)
	}
	return found
}

func (d Decoder) events(text string, set candidate.Set, minConfidence float32) []event.Event {
	keeps := func(passes bool, confidence float32) bool {
		if minConfidence > 0 {
			return confidence >= minConfidence
		}
		return passes
	}
	set = set.Clean(d.Schema, utf8.RuneCountInString(text))
	kept := candidate.Set{Links: set.Links, Attributes: set.Attributes}
	for _, claim := range set.Claims(d.Schema, d.Thresholds) {
		curve := d.Curves.Triggers
		if claim.Trigger.Empty() {
			curve = d.Curves.Types
		}
		p, possible := curve.At(claim.P), claim.Arguments
		if claim.P, claim.Arguments = rounded(p), nil; !keeps(claim.Passes, claim.P) {
			continue
		}
		for _, a := range possible {
			passes := a.P >= d.Thresholds.Argument
			if a.P = rounded(p * d.Curves.Arguments.At(a.P)); keeps(passes, a.P) {
				claim.Arguments = append(claim.Arguments, a)
			}
		}
		kept.Keep(claim)
	}
	return kept.Events(text, d.Schema, candidate.Thresholds{Link: d.Thresholds.Link, Attribute: d.Thresholds.Attribute})
}

// rounded keeps three places, which is more than dev can tell, and stays above 0, which stands for none.
func rounded(p float32) float32 { return float32(max(1, math.Round(1000*float64(p))) / 1000) }
