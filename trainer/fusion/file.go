package fusion

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/gbdt"
	"eventsmith.dev/eventsmith/trainer/report"
)

// FileName is the one file that Save writes.
const FileName = "fusion.json"

// format rises whenever a saved fusion would be read differently, as when a column changes its meaning.
const format = 1

type file struct {
	Format  int           `json:"format"`
	Members []Member      `json:"members"`
	Schema  event.Schema  `json:"schema"`
	Summary report.Fusion `json:"summary"`
	Levels  [depth]level  `json:"levels"`
}

// Save writes the model into dir, which it creates if need be.
func (m *Model) Save(dir string) error {
	data, err := json.MarshalIndent(file{format, m.Members, m.Schema, m.summary, m.levels}, "", "  ")
	if err != nil {
		return fmt.Errorf("save the fusion: %w", err)
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return fmt.Errorf("save the fusion: %w", err)
	}
	if err := os.WriteFile(filepath.Join(dir, FileName), append(data, '\n'), 0o644); err != nil {
		return fmt.Errorf("save the fusion: %w", err)
	}
	return nil
}

// Load reads what Save wrote.
func Load(dir string) (*Model, error) {
	path := filepath.Join(dir, FileName)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("load the fusion: %w", err)
	}
	m := &Model{}
	if err := m.restore(data); err != nil {
		m.Close()
		return nil, fmt.Errorf("%s: %w; copy the model again, or run the experiment with this version", path, err)
	}
	return m, nil
}

func (m *Model) restore(data []byte) error {
	var f file
	if err := json.Unmarshal(data, &f); err != nil {
		return err
	}
	if f.Format != format {
		return fmt.Errorf("its format is %d, and this version reads %d", f.Format, format)
	}
	*m = Model{Members: f.Members, Schema: f.Schema, summary: f.Summary, levels: f.Levels}
	empty := m.newDocument("", slices.Repeat([][]candidate.Set{{{}}}, len(m.Members)), 0)
	for at, stage := range stages {
		if err := m.levels[at].restore(names(stage.table(empty).columns)); err != nil {
			return fmt.Errorf("%s: %w", stage.name, err)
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
	b.booster, err = gbdt.Parse(b.Trees)
	return err
}
