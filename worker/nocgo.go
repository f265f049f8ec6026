//go:build !cgo

package worker

import (
	"context"
	"errors"

	"eventsmith.dev/eventsmith/experiment/plan"
)

var errNoLibtorch = errors.New("this command needs libtorch, and this eventsmith was built without it; use one from `make build` on Linux")

// GPUs fails, as this build has no libtorch.
func GPUs() (int, error) { return 0, errNoLibtorch }

func (task) train(context.Context, *plan.Training) error { return errNoLibtorch }

func (task) fuse(context.Context, *plan.Fusion) error { return errNoLibtorch }
