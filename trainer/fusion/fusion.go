// Package fusion combines the candidates of several models with gradient-boosted trees (MFHEE,
// section 4.3). It decides in three levels, each seeing the one above: a document's event types,
// their triggers, and each trigger's arguments.
package fusion

import (
	"errors"
	"fmt"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/settings"
)

// Member is one of the models that are fused.
type Member struct {
	Name string        `json:"name"`
	Task settings.Task `json:"task"`
	// Thresholds are the member's own. They say when it counts as agreeing with a candidate.
	Thresholds candidate.Thresholds `json:"thresholds"`
}

// Design says what is fused, and how.
type Design struct {
	Members []Member     `json:"members"`
	Schema  event.Schema `json:"schema"`
	// Without is empty for the whole method.
	Without Part `json:"without,omitempty"`
}

// Model is a fitted fusion. Fuse is safe for concurrent use.
type Model struct {
	Design

	precedent precedent
	levels    [depth]level
	summary   report.Fusion
}

// The levels, from the top.
const (
	types = iota
	triggers
	arguments
	depth
)

// stages says what each level is made of, and which score judges it.
var stages = [depth]struct {
	name, metric string
	table        func(*document) *table
}{
	{"types", "ETI", (*document).typeTable},
	{"triggers", "TC", (*document).triggerTable},
	{"arguments", "AC+", (*document).argumentTable},
}

// Fuse gives each document's fused candidates, for the thresholds of Summary. sets[i][j] holds the
// candidates of Members[i] for docs[j]. No document's result depends on the others.
func (m *Model) Fuse(docs []event.Document, sets [][]candidate.Set) ([]candidate.Set, error) {
	if err := m.check(docs, sets); err != nil {
		return nil, err
	}
	fused := make([]candidate.Set, len(docs))
	for i, doc := range docs {
		d := m.newDocument(doc.Text, sets, i)
		for at := m.top(); at < depth; at++ {
			t := stages[at].table(d)
			p, err := m.levels[at].predict(t.appendTo(nil))
			if err != nil {
				return nil, fmt.Errorf("fuse the %s of document %q: %w", stages[at].name, doc.ID, err)
			}
			d.settle(at, t.rows, p)
		}
		fused[i] = d.fusedSet()
	}
	return fused, nil
}

func (m *Model) check(docs []event.Document, sets [][]candidate.Set) error {
	if len(m.Members) == 0 {
		return errors.New("a fusion needs at least one member")
	}
	if len(sets) != len(m.Members) {
		return fmt.Errorf("the fusion has %d members but was given candidates of %d", len(m.Members), len(sets))
	}
	for i, member := range m.Members {
		if len(sets[i]) != len(docs) {
			return fmt.Errorf("member %q has candidates for %d documents, not %d; predict on the same documents with each",
				member.Name, len(sets[i]), len(docs))
		}
	}
	return nil
}

// Summary says how each level combines the members, and why.
func (m *Model) Summary() report.Fusion { return m.summary }

// Close frees the trees.
func (m *Model) Close() {
	for _, l := range m.levels {
		l.Boosted.close()
	}
}
