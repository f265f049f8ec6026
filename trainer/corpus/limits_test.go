package corpus

import (
	"errors"
	"testing"
)

// Real archives of these sizes would take minutes to build.
func TestAnArchivesEntriesAddUpToItsLimits(t *testing.T) {
	for name, c := range map[string]struct {
		packed int64
		size   uint64
		fit    int
		want   error
	}{
		"entries":   {1 << 30, 0, 1_000_000, errArchiveSize},
		"bytes":     {1 << 30, 1 << 30, 32, errArchiveSize},
		"expansion": {1 << 20, 1 << 20, 264, errExpands},
		"overflow":  {1 << 30, 1 << 63, 0, errArchiveSize},
	} {
		r, fit := room{packed: c.packed}, 0
		err := r.take(c.size)
		for ; err == nil && fit <= c.fit; fit++ {
			err = r.take(c.size)
		}
		if fit != c.fit || !errors.Is(err, c.want) {
			t.Errorf("%s: %d entries fit, and then: %v", name, fit, err)
		}
	}
}
