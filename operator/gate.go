package operator

import (
	"context"
	"errors"
	"fmt"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/log"

	"eventsmith.dev/eventsmith/experiment/redact"
	"eventsmith.dev/eventsmith/experiment/store"
)

const (
	storeUsers = 16
	// storeQueueing bounds the wait for a turn, and storeDeadline the turn.
	storeQueueing = 5 * time.Second
	storeDeadline = 15 * time.Second
)

// gate lets a few reconciliations use the store at once, each for a bounded time. There are far more
// workers than turns, so a store that hangs holds up only those who need it.
type gate struct {
	store   store.Store
	turns   chan struct{}
	metrics *metrics
}

// withStore runs use, and reports whether it succeeded. If it got no turn, there is no error either.
func (g *gate) withStore(ctx context.Context, use func(context.Context) error) (answered bool, err error) {
	select {
	case g.turns <- struct{}{}:
		defer func() { <-g.turns }()
	case <-time.After(storeQueueing):
		return false, nil
	case <-ctx.Done():
		return false, nil
	}
	ctx, cancel := context.WithTimeout(ctx, storeDeadline)
	defer cancel()
	if err = use(ctx); errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("%s has not answered in %s", g.store, storeDeadline)
	}
	if err != nil {
		g.metrics.storeFailures.Inc()
		log.FromContext(ctx).Info("the store failed", "cause", redact.Credentials(err.Error()))
	}
	return err == nil, err
}
