//go:build cgo

package worker

import (
	"context"

	"eventsmith.dev/eventsmith/experiment/curve"
)

// recordCurve starts to keep this attempt's learning curve in the store.
func (t task) recordCurve(ctx context.Context) *curve.Recorder {
	return curve.Record(ctx, t.Store, t.step.Key)
}
