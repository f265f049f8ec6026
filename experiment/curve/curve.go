// Package curve keeps the learning curves of trainings in the store, where they outlast both the
// attempt that drew them and whatever NATS remembers.
package curve

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"

	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/trainer/report"
)

// Point is a number of epochs, which may be fractional, and the value there.
type Point [2]float64

// Curve holds a training's loss every few steps and its dev score after each epoch, both in order.
type Curve struct {
	Loss []Point `json:"loss"`
	Dev  []Point `json:"dev"`
}

// Prefix is the folder of the store that holds a training's curve. Each attempt writes an object of its
// own there, so none can undo the work of another.
func Prefix(key string) string { return "curves/" + key }

// Add enters where a training stands.
func (c *Curve) Add(p report.Progress) {
	if p.Steps > 0 && !math.IsNaN(p.Loss) && !math.IsInf(p.Loss, 0) {
		epoch := math.Round(1e6*float64(p.Step)*float64(p.Epochs)/float64(p.Steps)) / 1e6
		c.Loss = insert(c.Loss, Point{epoch, p.Loss})
	}
	if p.Dev != nil {
		c.Dev = insert(c.Dev, Point{float64(p.DevEpoch), *p.Dev})
	}
}

func byEpoch(a, b Point) int { return cmp.Compare(a[0], b[0]) }

func insert(points []Point, p Point) []Point {
	at, found := slices.BinarySearchFunc(points, p, byEpoch)
	if found {
		return points
	}
	return slices.Insert(points, at, p)
}

// Merge gives the points of both curves. A resumed training repeats some steps exactly, so where both
// have a point either will do.
func Merge(a, b Curve) Curve {
	union := func(a, b []Point) []Point {
		all := slices.Concat(a, b)
		slices.SortStableFunc(all, byEpoch)
		return slices.CompactFunc(all, func(a, b Point) bool { return a[0] == b[0] })
	}
	return Curve{Loss: union(a.Loss, b.Loss), Dev: union(a.Dev, b.Dev)}
}

// Thinned gives a curve with about that many losses at most. It keeps both ends, and the lowest and
// highest of each stretch between, so that no spike is hidden.
func (c Curve) Thinned(limit int) Curve {
	if len(c.Loss) <= limit {
		return c
	}
	byValue := func(a, b Point) int { return cmp.Compare(a[1], b[1]) }
	kept := []Point{c.Loss[0], c.Loss[len(c.Loss)-1]}
	for stretch := range slices.Chunk(c.Loss, 2*len(c.Loss)/limit+1) {
		kept = append(kept, slices.MinFunc(stretch, byValue), slices.MaxFunc(stretch, byValue))
	}
	return Merge(Curve{Loss: kept}, Curve{Dev: c.Dev})
}

// Load gives all that the attempts at a training have stored, which may be nothing.
func Load(ctx context.Context, s store.Store, key string) (Curve, error) {
	objects, err := s.List(ctx, Prefix(key))
	if err != nil {
		return Curve{}, err
	}
	var whole Curve
	for _, object := range objects {
		data, err := store.ReadAll(ctx, s, object.Name)
		if err != nil {
			return Curve{}, fmt.Errorf("read the curve of %s: %w", key, err)
		}
		var part Curve
		if json.Unmarshal(data, &part) == nil { // a damaged part costs a stretch of a chart, and must cost no more
			whole = Merge(whole, part)
		}
	}
	return whole, nil
}
