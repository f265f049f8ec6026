//go:build cgo && linux

package chaos_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

const savedLine = "saved a checkpoint"

// line is one that a step has logged.
type line struct{ step, text string }

var startedLine = regexp.MustCompile(` started .*pid=(\d+)`)

// pid gives the process that has just started on the step, or 0.
func (l line) pid() int {
	match := startedLine.FindStringSubmatch(l.text)
	if match == nil {
		return 0
	}
	pid, _ := strconv.Atoi(match[1])
	return pid
}

// logs follows the logs in a run's folder.
type logs struct {
	out    string
	read   map[string]int
	unread []line
}

func follow(out string) *logs { return &logs{out: out, read: map[string]int{}} }

// next waits for a line, unless the runner ends first.
func (l *logs) next(t *testing.T, r *runner) (line, bool) {
	t.Helper()
	for deadline := time.After(10 * time.Minute); ; {
		if l.poll(); len(l.unread) > 0 {
			first := l.unread[0]
			l.unread = l.unread[1:]
			return first, true
		}
		select {
		case <-r.ended:
			return line{}, false
		case <-deadline:
			r.kill()
			t.Fatalf("the run hangs:\n%s", &r.said)
		case <-time.After(10 * time.Millisecond):
		}
	}
}

func (l *logs) poll() {
	paths, _ := filepath.Glob(filepath.Join(l.out, "logs", "*.log"))
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || int(info.Size()) <= l.read[path] {
			continue
		}
		content, _ := os.ReadFile(path) // if it fails, the next poll reads it
		for text := range strings.Lines(string(content[min(l.read[path], len(content)):])) {
			if strings.HasSuffix(text, "\n") {
				l.read[path] += len(text)
				l.unread = append(l.unread, line{strings.TrimSuffix(filepath.Base(path), ".log"), text})
			}
		}
	}
}

// skip passes over all that has been logged so far.
func (l *logs) skip() {
	l.poll()
	l.unread = nil
}

// await passes over lines until one holds the words.
func (l *logs) await(t *testing.T, r *runner, words string) {
	t.Helper()
	for {
		got, more := l.next(t, r)
		if !more {
			t.Fatalf("no step logged %q:\n%s", words, &r.said)
		}
		if strings.Contains(got.text, words) {
			return
		}
	}
}
