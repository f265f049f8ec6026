//go:build !cgo

package worker

import "eventsmith.dev/eventsmith/trainer/event"

// Schema fails, as this build has no libtorch.
func (Model) Schema() (event.Schema, error) { return event.Schema{}, errNoLibtorch }
