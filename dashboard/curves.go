package dashboard

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"net/http"
	"path"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/curve"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/trainer/analysis"
)

const (
	// chartLosses is how many losses of a training are sent: more than a chart has pixels.
	chartLosses  = 1000
	cachedCurves = 256
	// curveLife is how long a stored curve is trusted while its step keeps its state.
	curveLife = 2 * time.Second
	// curveTimeout keeps a store that is down from holding back what NATS brings.
	curveTimeout = 5 * time.Second
)

// series is one training in the charts.
type series struct {
	Name string `json:"name"`
	curve.Curve
}

type cachedCurve struct {
	curve.Curve
	state  bus.State
	loaded time.Time
}

func trainings(s v1alpha1.Status) []v1alpha1.StepStatus {
	return slices.DeleteFunc(slices.Clone(s.Steps), func(step v1alpha1.StepStatus) bool { return !plan.IsTraining(step.Name) })
}

func (d *dashboard) curves(w http.ResponseWriter, r *http.Request, e Experiment) error {
	steps := trainings(e.Status)
	all, err := d.storedSeries(r.Context(), e, steps)
	if err != nil {
		return err
	}
	for i, step := range steps {
		all[i].Curve = d.live.complete(all[i].Curve, e.Status.Run, step)
	}
	data, err := json.Marshal(all)
	if err == nil {
		send(w, r, "application/json", data)
	}
	return err
}

// storedSeries prefers the curves that went with the report, which are one read and need no store.
func (d *dashboard) storedSeries(ctx context.Context, e Experiment, steps []v1alpha1.StepStatus) ([]series, error) {
	f, err := d.source.results(ctx, e)
	if err == nil {
		return reportedSeries(ctx, f, steps)
	}
	if !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, curveTimeout)
	defer cancel()
	all, s := seriesOf(steps, nil), d.source.curves(e)
	var group errgroup.Group
	group.SetLimit(4)
	for i, step := range steps {
		if s != nil && step.Key != "" {
			group.Go(func() error { all[i].Curve = d.storedCurve(ctx, s, step); return nil })
		}
	}
	return all, group.Wait()
}

func reportedSeries(ctx context.Context, f files, steps []v1alpha1.StepStatus) ([]series, error) {
	var byKey map[string]curve.Curve
	err := f.decode(ctx, path.Join(analysis.Dir, analysis.CurvesFile), 0, -1, &byKey)
	return seriesOf(steps, byKey), err
}

func seriesOf(steps []v1alpha1.StepStatus, byKey map[string]curve.Curve) []series {
	all := make([]series, len(steps))
	for i, step := range steps {
		all[i] = series{plan.Trains(step.Name), byKey[step.Key]}
	}
	return all
}

// storedCurve gives the last curve that could be read, if the store fails.
func (d *dashboard) storedCurve(ctx context.Context, s store.Store, step v1alpha1.StepStatus) curve.Curve {
	found, _ := d.cachedCurves.Get(step.Key)
	cached, _ := found.(cachedCurve)
	if cached.state == step.State && (step.HasResult() || time.Since(cached.loaded) < curveLife) {
		return cached.Curve
	}
	whole, err := curve.Load(ctx, s, step.Key)
	if err == nil {
		cached = cachedCurve{whole.Thinned(chartLosses), step.State, time.Now()}
		d.cachedCurves.Add(step.Key, cached)
	}
	return cached.Curve
}
