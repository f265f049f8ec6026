package findings

import (
	"fmt"
	"slices"
	"strings"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
)

// lowCeiling is the best possible score below which the data deserves a look.
const lowCeiling = 95

// maxNamed is how many things one warning names. The findings hold them all.
const maxNamed = 10

type warner struct{ all []string }

func (w *warner) warn(format string, args ...any) {
	w.all = append(w.all, fmt.Sprintf(format, args...))
}

// warnings puts in words the findings that call for action.
func warnings(splits []report.Split) []string {
	var w warner
	for _, s := range splits {
		w.texts(s)
		w.labels(s, splits[0].Name)
		w.spans(s)
	}
	var types, roles []string
	for _, label := range report.CountLabels(splits) {
		if label.Role == "" {
			types = append(types, label.Type)
		} else {
			roles = append(roles, label.Role)
		}
	}
	slices.Sort(roles)
	for _, alike := range append(corpus.LookAlikes(types), corpus.LookAlikes(slices.Compact(roles))...) {
		w.warn("the labels %q look alike; if they are one, merge them with schema.rename", alike)
	}
	return w.all
}

func (w *warner) texts(s report.Split) {
	if disputes := s.Source.Disputes; len(disputes) > 0 {
		var ids []string
		for _, dispute := range disputes {
			ids = append(ids, fmt.Sprintf("%q", dispute.ID))
		}
		w.warn("%s leaves out texts whose annotations have no majority (%d): %s; have them annotated once more", s.Name, len(ids), some(ids))
	}
	if c := s.Summary.Contradictions; c.Count > 0 {
		w.warn("%s repeats texts with other events (%d), such as %s; make them agree", s.Name, c.Count, pairs(c))
	}
	for _, shared := range s.Shared {
		w.warn("%d of %d %s texts also stand in %s, which flatters the scores", shared.Texts.Count, s.Summary.Documents, s.Name, shared.With)
		if c := shared.Contradictions; c.Count > 0 {
			w.warn("%s and %s give the same texts other events (%d), such as %s; make them agree", shared.With, s.Name, c.Count, pairs(c))
		}
	}
}

func (w *warner) labels(s report.Split, train string) {
	if s.Summary.Events == 0 {
		w.warn("%s has no events, so it teaches and measures nothing", s.Name)
	}
	if len(s.Rare) > 0 {
		w.warn("%s has types with fewer than %d events, which are hard to learn: %s; annotate more, or merge or drop them in the schema",
			s.Name, fewEvents, some(s.Rare))
	}
	if len(s.Unseen) > 0 {
		w.warn("%s has types or roles that %s lacks, which count as missed: %s", s.Name, train, some(s.Unseen))
	}
}

func (w *warner) spans(s report.Split) {
	if n := s.Summary.PaddedSpans; n > 0 {
		w.warn("%s has spans with white space at an end (%d), first in %q, which no model can match; trim them", s.Name, n, s.Summary.FirstPadded)
	}
	for _, c := range s.Ceilings {
		best, _ := c.Scores.Metric(score.Best) // a name that exists
		if best < lowCeiling && c.Scores.TC.Gold+c.Scores.AC.Gold > 0 {
			w.warn("a faultless model would score %.1f on %s, with windows of %d %s tokens; look for labels that training lacks, "+
				"spans that end inside a word, and arguments far from their trigger, which need a larger windowTokens",
				best, s.Name, c.WindowTokens, c.Encoder)
		}
	}
}

func pairs(c corpus.Contradictions) string {
	var named []string
	for _, ids := range c.Examples {
		named = append(named, fmt.Sprintf("%q and %q", ids[0], ids[1]))
	}
	return strings.Join(named, ", ")
}

func some[T any](items []T) string {
	var named []string
	for _, item := range items[:min(len(items), maxNamed)] {
		named = append(named, fmt.Sprint(item))
	}
	if more := len(items) - maxNamed; more > 0 {
		named = append(named, fmt.Sprintf("and %d more", more))
	}
	return strings.Join(named, ", ")
}
