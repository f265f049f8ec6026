//go:build !cgo

package eventsmith

import "errors"

func open(string, Options) (engine, error) {
	return nil, errors.New("running a model needs libtorch, and this program was built without it; use an eventsmith from `make build` on Linux")
}
