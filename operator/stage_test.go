package operator

import (
	"context"
	"io"
	"io/fs"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/operator/config"
)

// distant is an empty store that takes as long over a request as S3 in another region.
type distant struct{ store.Store }

func (distant) Write(context.Context, string, []byte) error {
	time.Sleep(150 * time.Millisecond)
	return nil
}

func (distant) Get(context.Context, string) (io.ReadCloser, error) {
	time.Sleep(100 * time.Millisecond)
	return nil, fs.ErrNotExist
}

func TestTheLargestPlanStartsWithinTheDeadlineOfADistantStore(t *testing.T) {
	s := simulate(t, "seeds: [1]")
	for seed := range int64(63) {
		s.Spec.Seeds = append(s.Spec.Seeds, seed+2)
	}
	revise(s.Experiment, "edited", "")
	run := runOf(s.Experiment, "")
	run.Prepared = &plan.Prepared{}
	stored := &results{steps: run.Steps(), prepared: run.Prepared, committed: map[string]bool{run.Steps()[0].Key: true}}
	r := experiments{base: &base{gate: &gate{store: distant{}}, config: &config.Config{}}}

	synctest.Test(t, func(t *testing.T) {
		started := time.Now()
		if err := stored.lookUp(t.Context(), r.store); err != nil {
			t.Fatal(err)
		}
		status, next := decideExperiment(s.Experiment, s.observed, stored, nil)
		made, err := r.stage(t.Context(), s.Experiment, status, next, stored, "")
		if took := time.Since(started); err != nil || len(made) != 7*64 || took >= storeDeadline {
			t.Fatalf("%d Jobs after %s: %v", len(made), took, err)
		}
		for i, job := range made {
			own := record.Folder(s.Name) + "/steps/" + next.start[i] + "-"
			if args := job.Spec.Template.Spec.Containers[0].Args; job.Name != status.Step(next.start[i]).Job || !strings.HasPrefix(args[1], own) {
				t.Errorf("%s has the Job %s, with %v", next.start[i], job.Name, args)
			}
		}
	})
}
