package fusion

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/folder"
	"eventsmith.dev/eventsmith/trainer/gbdt"
	"eventsmith.dev/eventsmith/trainer/report"
)

// FileName is the one file that Save writes.
const FileName = "fusion.json"

type file struct {
	Design
	Summary   report.Fusion `json:"summary"`
	Levels    [depth]level  `json:"levels"`
	Precedent precedent     `json:"precedent"`
}

// Save writes the model into dir, which it creates if need be.
func (m *Model) Save(dir string) error {
	return folder.Write(dir, FileName, file{m.Design, m.summary, m.levels, m.precedent})
}

// Load reads what Save wrote.
func Load(dir string) (*Model, error) {
	var f file
	if err := folder.Read(dir, FileName, &f); err != nil {
		return nil, err
	}
	m := &Model{}
	if err := m.restore(f); err != nil {
		m.Close()
		return nil, fmt.Errorf("%s is damaged: %w", filepath.Join(dir, FileName), err)
	}
	return m, nil
}

func checksum(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }

func (m *Model) restore(f file) error {
	if len(f.Members) == 0 {
		return errors.New("it has no members")
	}
	for _, s := range []sparse{f.Precedent.AnyType, f.Precedent.OwnType} {
		if s != nil && len(s) != sparseSize {
			return fmt.Errorf("it has %d weights for attachment, not %d", len(s), sparseSize)
		}
	}
	*m = Model{Design: f.Design, summary: f.Summary, levels: f.Levels, precedent: f.Precedent}
	empty := m.newDocument("", slices.Repeat([][]candidate.Set{{{}}}, len(m.Members)), 0)
	for at := m.top(); at < depth; at++ {
		if err := m.levels[at].restore(names(stages[at].table(empty).columns)); err != nil {
			return fmt.Errorf("%s: %w", stages[at].name, err)
		}
	}
	return nil
}

func (l *level) restore(columns []string) (err error) {
	stray := func(column int) bool { return column < 0 || column >= len(columns) }
	if !slices.Equal(l.Columns, columns) || slices.ContainsFunc(l.Voters, stray) {
		return errors.New("the columns are not those that its members give")
	}
	b := l.Boosted
	if b == nil {
		return nil
	}
	if slices.ContainsFunc(b.Stack.Columns, stray) || len(b.Stack.Weights) != 1+2*len(b.Stack.Columns) {
		return errors.New("the stack's weights do not fit its columns")
	}
	if checksum(b.Trees) != b.Checksum {
		return errors.New("the trees do not match their checksum")
	}
	b.booster, err = gbdt.Parse(b.Trees)
	return err
}
