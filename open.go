//go:build cgo

package eventsmith

import "eventsmith.dev/eventsmith/trainer/extractor"

func open(dir string, o Options) (engine, error) {
	return extractor.Open(dir, extractor.Options{Device: o.Device, Precision: o.Precision, Threads: o.Threads})
}
