package report

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"eventsmith.dev/eventsmith/trainer/score"
)

// Comparison says how far Model is ahead of Against, in each score that both have.
type Comparison struct {
	Model   string `json:"model"`
	Against string `json:"against"`
	// Why says what Against is to Model.
	Why  string                `json:"why"`
	Dev  map[string]Difference `json:"dev,omitempty"`
	Test map[string]Difference `json:"test,omitempty"`
}

// Difference is that of two models' mean F1 over their seeds, with its paired bootstrap interval.
type Difference struct {
	By float64 `json:"by"`
	score.Interval
}

func (d Difference) String() string { return fmt.Sprintf("%s (%s)", signed(d.By), d.Range()) }

// Range gives the interval in words. An end that rounds to 0 keeps its sign, which says whether 0 is inside.
func (d Difference) Range() string { return fmt.Sprintf("%+.1f to %+.1f", d.Low, d.High) }

func signed(value float64) string {
	if math.Abs(value) < 0.05 {
		return "0.0"
	}
	return fmt.Sprintf("%+.1f", value)
}

// Resampled holds a model's resampled scores, with an entry for each seed that finished.
type Resampled struct{ Dev, Test []score.Resampled }

// Compare sets each model against the best, each fusion against its best member, and each model against
// its variants. It needs every model that has a finished seed, by name.
func (r *Report) Compare(resampled map[string]Resampled) {
	add := func(name, against, why string) {
		a, _ := r.Model(name)
		b, _ := r.Model(against)
		if name == against || a.BestSeed == nil || b.BestSeed == nil {
			return
		}
		if at := slices.IndexFunc(r.Comparisons, func(c Comparison) bool { return c.Model == name && c.Against == against }); at >= 0 {
			r.Comparisons[at].Why += " and " + why
			return
		}
		r.Comparisons = append(r.Comparisons, Comparison{
			Model: name, Against: against, Why: why,
			Dev:  differences(a.Summary.Dev, b.Summary.Dev, resampled[name].Dev, resampled[against].Dev),
			Test: differences(a.Summary.Test, b.Summary.Test, resampled[name].Test, resampled[against].Test),
		})
	}
	for _, m := range r.Models {
		add(m.Name, r.Best, "the best on dev")
	}
	for _, m := range r.Models {
		if run, _ := m.Best(); run.Fusion != nil {
			isMember := func(other Model) bool { return slices.Contains(run.Fusion.Members, other.Name) }
			add(m.Name, r.bestOn(m.Metric, isMember), "its best member on dev")
		}
		for _, other := range r.Models {
			if other.VariantOf == m.Name {
				add(m.Name, other.Name, "its variant")
			}
		}
	}
}

func differences(a, b map[string]Spread, ofA, ofB []score.Resampled) map[string]Difference {
	var all map[string]Difference
	for metric, spread := range a {
		if other, both := b[metric]; both {
			if all == nil {
				all = map[string]Difference{}
			}
			all[metric] = Difference{spread.Mean - other.Mean, score.Paired(ofA, ofB, metric)}
		}
	}
	return all
}

// ComparisonNote explains a table of differences.
var ComparisonNote = fmt.Sprintf("How far the first model is ahead of the second in F1, as means over their seeds, with a %.0f%% interval "+
	"from a paired bootstrap of the documents or their groups (%d resamples). An interval that holds 0 leaves open which is better. It says "+
	"nothing of other seeds, and on dev it flatters the model that dev chose.", 100*score.Confidence, score.Resamples)

// Compared names the scores in tables of differences, the experiment's metric first, and gives their headings.
func (r *Report) Compared() (metrics, headings []string) {
	best, _ := r.Model(r.Best)
	run, _ := best.Best()
	for _, metric := range []string{r.Metric, "TC", "AC", "AC+", "Event", typeMetric} {
		heading := MetricName(metric, run.Dev)
		used := slices.ContainsFunc(r.Comparisons, func(c Comparison) bool { _, has := c.Dev[metric]; return has })
		if used && !slices.Contains(headings, heading) {
			metrics, headings = append(metrics, metric), append(headings, heading)
		}
	}
	return metrics, headings
}

func (r *Report) writeComparisons(p *page) {
	if r.Comparisons == nil {
		return
	}
	p.heading(2, "Differences")
	p.paragraph(ComparisonNote)
	metrics, headings := r.Compared()
	for _, split := range splits {
		var rows [][]string
		for _, c := range r.Comparisons {
			row := []string{c.Model, c.Against, c.Why}
			for _, metric := range metrics {
				text := ""
				if d, has := split.differences(c)[metric]; has {
					text = d.String()
				}
				row = append(row, cmp.Or(text, dash))
			}
			rows = append(rows, row)
		}
		p.heading(3, "Differences on "+split.name)
		p.table(3, append([]string{"Model", "Against", "Which is"}, headings...), rows)
	}
}
