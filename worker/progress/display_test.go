package progress

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/trainer/report"
)

func at(second, attempt int, state bus.State, message string) bus.Event {
	return bus.Event{
		Step: "train-odee", Attempt: attempt, State: state, Message: message,
		Time: time.Date(2025, 1, 1, 12, 0, second, 0, time.Local),
	}
}

func training(second, attempt, epoch int, dev *float64) bus.Event {
	e := at(second, attempt, bus.Running, "")
	e.Progress = &report.Progress{Epoch: epoch, Epochs: 3, Step: second, Steps: 100, Loss: 0.12345, Dev: dev, SecondsLeft: 4000}
	return e
}

func wantLines(t *testing.T, events []bus.Event, want string) {
	t.Helper()
	var out strings.Builder
	d := New(&out)
	for _, e := range events {
		d.Show(e)
	}
	d.Close()
	if got := "\n" + out.String(); got != want {
		t.Errorf("got%swant%s", got, want)
	}
}

func TestPlainLinesComeForStatesEpochsAndLongSilences(t *testing.T) {
	wantLines(t, []bus.Event{
		at(0, 1, bus.Waiting, ""),
		at(1, 1, bus.Waiting, "no free GPU"),
		at(2, 1, bus.Running, ""),
		at(2, 1, bus.Running, ""),
		training(3, 1, 1, nil),
		training(4, 1, 1, nil),
		at(5, 1, bus.Running, "saving a checkpoint"),
		training(6, 1, 1, nil),
		training(40, 1, 1, nil),
		training(41, 1, 2, new(61.54)),
		at(92, 1, bus.Done, ""),
		at(92, 1, bus.Done, ""),
	}, `
12:00:01  train-odee: waiting, no free GPU
12:00:02  train-odee: running
12:00:03  train-odee: epoch 1/3, loss 0.123, 1h7m left
12:00:40  train-odee: epoch 1/3, loss 0.123, 1h7m left
12:00:41  train-odee: epoch 2/3, loss 0.123, dev 61.5, 1h7m left
12:01:32  train-odee: done in 1m30s
`)
}

func TestProgressFromAnEndedAttemptIsIgnored(t *testing.T) {
	wantLines(t, []bus.Event{
		at(0, 1, bus.Running, ""),
		at(1, 1, bus.Retrying, "killed"),
		training(1, 1, 1, nil),
		at(2, 2, bus.Running, ""),
		training(2, 1, 2, nil),
		at(3, 2, bus.Failed, "two\nlines\x1b"),
		training(3, 2, 3, nil),
	}, `
12:00:00  train-odee: running
12:00:01  train-odee: retrying, killed
12:00:02  train-odee: running, attempt 2
12:00:03  train-odee: failed, two lines
`)
}

// screen passes on each write to a terminal.
type screen chan string

func (s screen) Write(p []byte) (int, error) {
	s <- string(p)
	return len(p), nil
}

func TestBarsShowProgressAndKeepTheLinesWrittenJustBeforeClosing(t *testing.T) {
	frames := make(screen, 1000)
	d := New(frames)
	d.bars = newBars(frames)
	d.Show(training(50, 1, 2, new(61.54)))
	for !strings.Contains(<-frames, "[==========>-----------] epoch 2/3, loss 0.123, dev 61.5") {
		continue
	}
	d.Show(at(60, 1, bus.Done, ""))
	fmt.Fprintln(d, "last words")
	d.Close()
	close(frames)
	var rest string
	for frame := range frames {
		rest += frame
	}
	if !strings.Contains(rest, "train-odee: done in 10s\n") || !strings.Contains(rest, "last words\n") {
		t.Errorf("the last frames are %q", rest)
	}
}
