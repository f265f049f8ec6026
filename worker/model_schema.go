//go:build cgo

package worker

import (
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/trainer/extractor"
)

// Schema lists what the model can find.
func (m Model) Schema() (event.Schema, error) {
	model, err := extractor.Open(m.Dir, extractor.Options{Device: m.Device, Precision: m.Precision, Threads: m.Threads})
	if err != nil {
		return event.Schema{}, err
	}
	schema := model.Schema()
	return schema, model.Close()
}
