package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/procfs"
)

// timed runs a command over so many texts to its end. If there is one, talk runs beside it.
func timed(cmd *exec.Cmd, texts int, talk func() error) (result, error) {
	var (
		r        result
		messages strings.Builder
	)
	cmd.Stderr = &messages
	start := time.Now()
	if err := cmd.Start(); err != nil {
		return r, err
	}
	ended := make(chan error)
	go func() {
		var err error
		if talk != nil {
			err = talk()
		}
		ended <- errors.Join(err, cmd.Wait())
	}()
	for {
		select {
		case err := <-ended:
			if err != nil {
				return r, fmt.Errorf("%s: %w\n%s", cmd, err, messages.String())
			}
			r.rate = float64(texts) / time.Since(start).Seconds()
			return r, nil
		case <-time.After(50 * time.Millisecond):
			r.memory = max(r.memory, peakMemory(cmd.Process.Pid))
		}
	}
}

// peakMemory adds up the peaks of a process and its living descendants. The figure that wait gives
// would be the largest one's alone, and would start from ours. A process that has just ended counts 0.
func peakMemory(pid int) float64 {
	process, err := procfs.NewProc(pid)
	if err != nil {
		return 0
	}
	status, _ := process.NewStatus()
	total := float64(status.VmHWM)
	lists, _ := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/children", pid))
	for _, list := range lists {
		children, _ := os.ReadFile(list)
		for field := range strings.FieldsSeq(string(children)) {
			child, _ := strconv.Atoi(field)
			total += peakMemory(child)
		}
	}
	return total
}
