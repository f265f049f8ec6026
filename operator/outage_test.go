package operator_test

import (
	"context"
	"io"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/store"
)

// faultyStore fails reads while it is down, and never answers a write for an experiment named "hung".
type faultyStore struct {
	store.Store
	down atomic.Bool
}

func (s *faultyStore) Get(ctx context.Context, name string) (io.ReadCloser, error) {
	if s.down.Load() {
		return nil, store.ErrUnavailable
	}
	return s.Store.Get(ctx, name)
}

func (s *faultyStore) Write(ctx context.Context, name string, data []byte) error {
	if strings.HasPrefix(name, "runs/hung/") {
		<-ctx.Done()
		return ctx.Err()
	}
	return s.Store.Write(ctx, name, data)
}

func outlastsTheStore(t *testing.T, w *world) {
	faulty := &faultyStore{Store: w.store}
	w.operatorStore, w.busURL = faulty, ""
	w.start()
	w.apply("hung", oneModel)
	w.apply("x", twoModels)
	w.finish("prepare")
	odee, idcnn := w.run("train-odee"), w.run("train-idcnn")

	faulty.down.Store(true)
	w.succeed(odee)
	w.exit(idcnn, plan.ExitUnavailable, "Error", "the store is unavailable")
	w.awaitReason("train-odee", v1alpha1.ReasonStoreUnavailable, "goes on when it can")
	w.edit(w.experiment(), "suspend: true")
	w.awaitPhase(v1alpha1.Suspended)
	w.edit(w.experiment(), "suspend: false")
	w.awaitPhase(v1alpha1.Running)
	w.expectJobs("prepare/1 train-idcnn/1 train-odee/1")

	faulty.down.Store(false)
	w.exit(w.pod("train-idcnn"), 2, "Error", "")
	w.exit(w.pod("train-idcnn"), 2, "Error", "")
	w.finish("train-idcnn", "fuse-ensemble", "report")
	s := w.awaitPhase(v1alpha1.Complete).Status
	if s.Step("train-odee").Attempts != 1 || !slices.Equal(s.Step("train-idcnn").Exits, []int{plan.ExitUnavailable, 2, 2}) {
		t.Errorf("got %+v", s.Steps)
	}
}
