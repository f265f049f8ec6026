//go:build cgo

package worker

import (
	"log/slog"
	"time"

	"github.com/prometheus/procfs"
)

// peakMemory is the most bytes that this process has held in main memory, or 0 if the system does not say.
// getrusage would not do: its figure starts from that of the parent.
func peakMemory() uint64 {
	var status procfs.ProcStatus
	self, err := procfs.Self()
	if err == nil {
		status, err = self.NewStatus()
	}
	if err != nil {
		slog.Warn("the report will lack the peak memory", "error", err)
	}
	return status.VmHWM
}

// rate gives documents a second.
func rate(documents int, took time.Duration) float64 {
	return float64(documents) / max(took, time.Microsecond).Seconds()
}
