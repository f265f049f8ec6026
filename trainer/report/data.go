package report

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/score"
)

// Findings are what is known of a corpus before any training.
type Findings struct {
	// Splits starts with the one that models learn from.
	Splits   []Split  `json:"splits"`
	Warnings []string `json:"warnings,omitempty"`
}

// place matches the file, line and record at the start of a note's first case. The cause may follow.
var place = regexp.MustCompile(`(?s)^(.*?(?:: record \d+)?)(?:: |$)`)

// WithoutQuotes gives findings that can be passed around, as a report is. They hold labels, ids, file
// names and counts, but not the causes of faults and disputes, which may quote the corpus.
func (f Findings) WithoutQuotes() Findings {
	f.Splits = slices.Clone(f.Splits)
	for i := range f.Splits {
		source := &f.Splits[i].Source
		source.Notes, source.Disputes = slices.Clone(source.Notes), slices.Clone(source.Disputes)
		for j, note := range source.Notes {
			source.Notes[j].First = place.FindStringSubmatch(note.First)[1]
		}
		for j := range source.Disputes {
			source.Disputes[j].About = ""
		}
	}
	return f
}

// Split describes one part of a corpus, as models are trained or scored on it.
type Split struct {
	Name string `json:"name"`
	// Cut says that the split was cut from train, whose Source then covers it too.
	Cut    bool          `json:"cut,omitempty"`
	Source corpus.Source `json:"source,omitzero"`
	// Changes are those of the experiment's schema.
	Changes []event.Change `json:"changes,omitempty"`
	Summary corpus.Summary `json:"summary"`

	// OutsideSentence is the share of arguments that lie outside their event's sentence. With
	// Sentences, each sentence is a document, and those arguments are gone from Summary and the gold.
	OutsideSentence corpus.Share `json:"outsideSentence"`
	Sentences       bool         `json:"sentences,omitempty"`

	// Shared lists the earlier splits that have some of this one's texts.
	Shared []Shared `json:"shared,omitempty"`
	// Rare lists the training split's types that have too few events to learn from.
	Rare []Label `json:"rare,omitempty"`
	// Unseen lists the types, and the roles of other types, that the training split lacks.
	Unseen   []Label   `json:"unseen,omitempty"`
	Ceilings []Ceiling `json:"ceilings,omitempty"`
	// Unlearned counts, for each attribute, the events whose value of it models do not learn.
	Unlearned map[string]int `json:"unlearned,omitzero"`
}

// Shared is the part of a split whose texts also stand in another.
type Shared struct {
	With           string                `json:"with"`
	Texts          corpus.Share          `json:"texts"`
	Contradictions corpus.Contradictions `json:"contradictions"`
}

// Label counts the events of a type or, if Role is set, their arguments in that role.
type Label struct {
	Type  string `json:"type"`
	Role  string `json:"role,omitempty"`
	Count int    `json:"count"`
}

func (l Label) String() string {
	if l.Role == "" {
		return fmt.Sprintf("%s (%d)", l.Type, l.Count)
	}
	return fmt.Sprintf("%s of %s (%d)", l.Role, l.Type, l.Count)
}

// Ceiling is the score of a model that is always right, but knows only the training split's labels
// and sees text through an encoder's tokens, a window at a time.
type Ceiling struct {
	Encoder      string       `json:"encoder"`
	WindowTokens int          `json:"windowTokens"`
	Scores       score.Scores `json:"scores"`
}

// F1s gives a cell for each of score.Metrics.
func (c Ceiling) F1s() []string { return Model{}.f1s(c.Scores, score.Metrics) }

// GoldNotes say how the gold behind the scores differs from the annotations as they were given.
func (r *Report) GoldNotes() []string {
	var notes, outside, dropped []string
	for _, split := range r.Data[min(1, len(r.Data)):] {
		if lost := split.OutsideSentence; split.Sentences && lost.Count > 0 {
			outside = append(outside, fmt.Sprintf("%d in %s (%.1f%%)", lost.Count, split.Name, lost.Percent))
		}
		for _, change := range split.Changes {
			if change.Dropped {
				dropped = append(dropped, fmt.Sprintf("in %s, %d %s", split.Name, change.Count, change.What))
			}
		}
	}
	if outside != nil {
		notes = append(notes, "These scores are by sentence, and their gold lacks the arguments that lie outside their event's sentence: "+
			strings.Join(outside, " and ")+". With data.unit: document, those count too.")
	}
	if dropped != nil {
		notes = append(notes, "The gold lacks what the schema drops: "+strings.Join(dropped, "; ")+".")
	}
	return notes
}

// Omissions counts all in a split that is left out or changed between its files and a model.
func (s Split) Omissions() []corpus.Note {
	notes := slices.Clone(s.Source.Notes)
	for _, change := range s.Changes {
		notes = append(notes, corpus.Note{What: "by the schema: " + change.What, Count: change.Count})
	}
	for _, name := range slices.Sorted(maps.Keys(s.Unlearned)) {
		what := "values of the attribute " + name + " that models do not learn: too rare, too long or too many"
		notes = append(notes, corpus.Note{What: what, Count: s.Unlearned[name]})
	}
	return notes
}

// Facts gives a name and a value for each measure of a split, the same names for every split. A
// name that starts with spaces is a part of the last that does not.
func (s Split) Facts() [][2]string {
	var facts [][2]string
	add := func(name, format string, args ...any) {
		facts = append(facts, [2]string{name, fmt.Sprintf(format, args...)})
	}
	share := func(name string, s corpus.Share) { add("  "+name, "%d (%.1f%%)", s.Count, s.Percent) }
	if s.Cut {
		add("Format", "cut from train")
	} else {
		add("Format", "%s", strings.Join(s.Source.Formats, ", "))
	}
	sum := s.Summary
	add("Documents", "%d", sum.Documents)
	share("without events", sum.WithoutEvents)
	share("repeating a text", sum.RepeatedTexts)
	share("repeating a text with other events", corpus.ShareOf(sum.Contradictions.Count, sum.Documents))
	share("repeating an id", sum.RepeatedIDs)
	add("Groups", "%d", sum.Groups)
	add("Characters: min, median, 95%, max", "%d, %d, %d, %d", sum.Characters.Min, sum.Characters.Median, sum.Characters.P95, sum.Characters.Max)
	add("Events", "%d", sum.Events)
	share("overlapping", sum.Overlapping)
	share("nested", sum.Nested)
	share("sharing type and trigger", sum.SameTypeAndTrigger)
	share("without a trigger", sum.WithoutTrigger)
	share("without arguments", sum.WithoutArguments)
	add("Arguments", "%d", sum.Arguments)
	if s.Sentences {
		share("left out, as outside their event's sentence", s.OutsideSentence)
	} else {
		share("outside their event's sentence", s.OutsideSentence)
	}
	attributes := 0
	for _, count := range sum.Attributes {
		attributes += count
	}
	add("Attributes of events", "%d", attributes)
	add("Spans with white space at an end", "%d", sum.PaddedSpans)
	return facts
}

// FactRows sets the splits' Facts side by side, each row starting with its name.
func FactRows(splits []Split) [][]string {
	var rows [][]string
	for _, split := range splits {
		for i, fact := range split.Facts() {
			if i == len(rows) {
				rows = append(rows, []string{fact[0]})
			}
			rows[i] = append(rows[i], fact[1])
		}
	}
	return rows
}

// LabelCounts is the number of events of a type, or of its arguments in a role, in each split.
type LabelCounts struct {
	Type, Role string
	Counts     []int
}

// CountLabels lists the types of all splits by name, each followed by its roles.
func CountLabels(splits []Split) []LabelCounts {
	counts := map[[2]string][]int{}
	set := func(eventType, role string, split, count int) {
		key := [2]string{eventType, role}
		if counts[key] == nil {
			counts[key] = make([]int, len(splits))
		}
		counts[key][split] = count
	}
	for i, split := range splits {
		for _, t := range split.Summary.Types {
			set(t.Name, "", i, t.Events)
			for role, count := range t.Roles {
				set(t.Name, role, i, count)
			}
		}
	}
	var labels []LabelCounts
	for _, key := range slices.SortedFunc(maps.Keys(counts), func(a, b [2]string) int { return slices.Compare(a[:], b[:]) }) {
		labels = append(labels, LabelCounts{Type: key[0], Role: key[1], Counts: counts[key]})
	}
	return labels
}
