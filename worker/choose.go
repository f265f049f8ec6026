package worker

import (
	"cmp"
	"context"
	"log/slog"
	"path/filepath"

	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
)

// choice is the result of a choose step.
type choice struct {
	// Winner is a position in Dev, which has each point's score.
	Winner int             `json:"winner"`
	Dev    []report.Spread `json:"dev"`
}

// choose picks the point of a grid with the highest mean on dev. Ties go to the earlier.
func (t task) choose(ctx context.Context, p *plan.Choosing) error {
	docs, err := readLines[event.Document](ctx, t.Results, p.Dev, documentsFile)
	if err != nil {
		return err
	}
	gold, c := score.NewGold(docs), choice{Winner: -1}
	for at, point := range p.Points {
		values := make([]float64, len(point.Keys))
		for i, key := range point.Keys {
			predicted, err := t.predictions(ctx, key, dev)
			if err != nil {
				return err
			}
			if values[i], err = gold.Score(predicted).Metric(p.Metric); err != nil {
				return err
			}
		}
		if c.Dev = append(c.Dev, report.SpreadOf(values)); point.Eligible && (c.Winner < 0 || c.Dev[at].Mean > c.Dev[c.Winner].Mean) {
			c.Winner = at
		}
	}
	slog.Info("chose", "point", report.PointName(c.Winner), "dev", c.Dev[c.Winner].Mean)
	return writeJSON(filepath.Join(t.out, record.RecordFile), c)
}

// settle gives the results with the winner in the place of each grid, and the grids by the model's name.
func (t task) settle(ctx context.Context, results []plan.Result) ([]plan.Result, map[string][]report.Point, error) {
	grids, winners := map[string][]report.Point{}, map[string]int{}
	for _, result := range results {
		if result.Points == nil {
			continue
		}
		if grids[result.Name] == nil {
			grids[result.Name] = make([]report.Point, len(result.Points))
		}
		grid := grids[result.Name]
		for at, point := range result.Points {
			grid[at].Settings, grid[at].Failure = shownSettings(point.Own), cmp.Or(grid[at].Failure, point.Failure)
		}
		if _, known := winners[result.Name]; known || result.Failure != "" {
			continue
		}
		c, err := Read[choice](ctx, t.Results, result.Key, record.RecordFile)
		if err != nil {
			return nil, nil, err
		}
		winners[result.Name] = c.Winner
		for at := range grid {
			grid[at].Dev, grid[at].Winner = c.Dev[at], at == c.Winner
		}
	}
	return plan.Settle(results, winners), grids, nil
}

func shownSettings(own map[string]string) report.Settings {
	shown := report.Settings{}
	for name, value := range own {
		shown[name] = Shown(value)
	}
	return shown
}
