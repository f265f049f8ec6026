package child

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"

	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/redact"
	"eventsmith.dev/eventsmith/experiment/store"
)

// InPod is Do for the step that an object of the store holds. The log goes to the store too, under the
// experiment's name, and the reason is fit for a termination log.
func (p Process) InPod(ctx context.Context, experiment, object string, console io.Writer) Ending {
	ending := p.inPod(ctx, experiment, object, console)
	ending.Reason = redact.Status(ending.Reason)
	return ending
}

func (p Process) inPod(ctx context.Context, experiment, object string, console io.Writer) Ending {
	s, err := store.Open(p.Store)
	if err != nil {
		return unread(ctx, plan.ExitBlocked, err)
	}
	// The first call does not wait out an outage, so that the operator can show it, and free the GPU.
	text, err := store.ReadAll(ctx, s, object)
	if errors.Is(err, store.ErrUnavailable) {
		return unread(ctx, plan.ExitUnavailable, err)
	}
	if err != nil {
		return unread(ctx, plan.ExitBlocked, err)
	}
	var step plan.Step
	if err := json.Unmarshal(text, &step); err != nil {
		return unread(ctx, plan.ExitBadInput, fmt.Errorf("%s: %w", object, err))
	}

	stored := record.NewLogWriter(s, experiment, step.Name, p.Attempt)
	log := io.MultiWriter(stored, console)
	ending := p.Do(ctx, step, log)
	if ending.Exit != 0 {
		fmt.Fprintf(log, "attempt %d ended with exit code %d: %s\n", p.Attempt, ending.Exit, ending.Reason)
	}
	if err := stored.Close(); err != nil {
		slog.Warn("the end of the log was not stored", "error", err)
	}
	return ending
}

func unread(ctx context.Context, exit int, err error) Ending {
	slog.Error("could not read the step", "error", err)
	if ctx.Err() != nil {
		return notStarted(ctx, err)
	}
	return Ending{Exit: exit, Reason: err.Error()}
}
