package train

import (
	"context"
	"errors"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"eventsmith.dev/eventsmith/trainer/report"
)

func TestWorkAtRiskStaysUnderTheLimitCountingTheUpload(t *testing.T) {
	const risk, snapshot, step = 5 * time.Minute, 3 * time.Second, 10 * time.Second
	for name, uploads := range map[string][]time.Duration{
		"fast": {time.Second}, "slow": {130 * time.Second}, "uneven": {20 * time.Second, 40 * time.Second},
	} {
		synctest.Test(t, func(t *testing.T) {
			s, start := newSaver(risk), time.Now()
			safe, saves := start, 0
			for time.Since(start) < 10*time.Hour {
				time.Sleep(step)
				due, err := s.due()
				must(t, err)
				if !due {
					continue
				}
				began, upload := time.Now(), uploads[saves%len(uploads)]
				saves++
				s.start(func(release func()) error {
					time.Sleep(snapshot)
					release()
					time.Sleep(upload)
					if atRisk := time.Since(safe); atRisk > risk {
						t.Errorf("%s: %v of work was at risk", name, atRisk)
					}
					safe = began
					return nil
				})
				if held := time.Since(began); held != snapshot {
					t.Fatalf("%s: a save held training up for %v", name, held)
				}
			}
			must(t, s.wait())
			if share := (time.Duration(saves) * snapshot).Hours() / 10; saves < 120 || share > 0.03 {
				t.Errorf("%s: %d saves took %.3f of the time", name, saves, share)
			}
		})
	}
}

// uploads calls upload once a checkpoint is on the local disk.
type uploads struct {
	dir    string
	upload func(position int) error
}

func (uploads) Latest(context.Context) (string, error) { return "", nil }

func (u uploads) Save(_ context.Context, position int, write func(string) error) error {
	return errors.Join(write(u.dir), u.upload(position))
}

func TestTrainingGoesOnDuringAnUploadAndAnInterruptionQueuesBehindIt(t *testing.T) {
	job := newJob(t, "idcnn", false, examples(), 5)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	job.Progress = func(p report.Progress) {
		if p.Epoch == 3 {
			interrupt()
		}
	}
	var alone sync.Mutex
	var saved []int
	job.CheckpointEvery = time.Nanosecond
	job.Checkpoints = uploads{t.TempDir(), func(position int) error {
		if !alone.TryLock() {
			return errors.New("two uploads share the store")
		}
		defer alone.Unlock()
		<-ctx.Done()
		saved = append(saved, position)
		return nil
	}}
	if _, err := Run(ctx, job, t.TempDir()); !errors.Is(err, context.Canceled) || len(saved) != 2 || saved[0] != 1 || saved[1] != 3*4+2 {
		t.Errorf("saved %v, and gave %v", saved, err)
	}
}

func TestAnUploadThatFailsStopsTraining(t *testing.T) {
	job, full := newJob(t, "idcnn", false, examples(), 2), errors.New("full")
	job.Checkpoints, job.CheckpointEvery = uploads{t.TempDir(), func(int) error { return full }}, time.Nanosecond
	if _, err := Run(t.Context(), job, t.TempDir()); !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
}
