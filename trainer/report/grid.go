package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Settings are those that the experiment gives to one model or grid point alone, by their names in the file.
type Settings map[string]string

func (s Settings) String() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(s)) {
		parts = append(parts, name+": "+s[name])
	}
	return strings.Join(parts, ", ")
}

// Point is one combination in a model's grid. It has no test score, which could only tempt.
type Point struct {
	Settings Settings `json:"settings"`
	// Dev is the model's ranking score, over the seeds that finished.
	Dev    Spread `json:"dev,omitzero"`
	Winner bool   `json:"winner,omitempty"`
	// Failure is that of the first seed that failed.
	Failure string `json:"failure,omitempty"`
}

// PointName is what steps and tables call the point at a position. No model's name has a capital letter.
func PointName(at int) string { return fmt.Sprintf("P%d", at+1) }

// Winners gives the position of the winning point, by the name of each model that has one.
func (r *Report) Winners() map[string]int {
	winners := map[string]int{}
	for _, m := range r.Models {
		if at := slices.IndexFunc(m.Grid, func(p Point) bool { return p.Winner }); at >= 0 {
			winners[m.Name] = at
		}
	}
	return winners
}

// GridNote explains a table of points.
const GridNote = "The point with the highest mean on dev is the model in every other table, in its folder and in the fusions. " +
	"A point that failed with a seed cannot win over one that finished it. The others are not scored on test."

func (r *Report) writeGrids(p *page) {
	for _, m := range r.Models {
		if m.Grid == nil {
			continue
		}
		var rows [][]string
		for at, point := range m.Grid {
			row := []string{PointName(at), point.Settings.String(), fmt.Sprintf("%d of %d", point.Dev.Seeds, len(m.Runs)), "failed"}
			if point.Winner {
				row[0] += " (winner)"
			}
			if point.Dev.Seeds > 0 {
				row[3] = point.Dev.String()
			}
			rows = append(rows, row)
		}
		best, _ := m.Best()
		p.heading(2, "Grid of "+m.Name)
		p.paragraph(GridNote)
		p.table(2, []string{"Point", "Settings", "Seeds", "Dev " + cmp.Or(MetricName(m.Metric, best.Dev), "score")}, rows)
	}
}
