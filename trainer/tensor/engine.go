// Package tensor is the only door to libtorch, through gotch's libtch.
//
// All tensor work happens inside Do. There, operations return plain values, so that a model reads
// like its equations: the first failure unwinds to Do, which returns it, and every tensor is freed
// when the scope that made it ends.
package tensor

/*
#include <stdlib.h>
#include "glue.h"

// gotch compiles this but has no wrapper for it.
void at_set_num_threads(int);
*/
import "C"

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"unsafe"

	"github.com/sugarme/gotch/libtch"
)

// libtorch keeps its error slot, gradient mode and OpenMP pool per thread, and callers that compete
// for cores slow each other down, so one locked thread does all the work. It alone touches the
// variables below.
var (
	jobs  = make(chan func())
	start = sync.OnceFunc(func() { go serve() })

	scoped []*node // the tensors of all open scopes, oldest first
	live   int
)

func serve() {
	runtime.LockOSThread()
	defer func() { go serve() }() // reached only if a job calls runtime.Goexit, as t.Fatal does
	C.es_start()
	for job := range jobs {
		job()
	}
}

// failure carries an error from an operation up to Do.
type failure struct{ error }

// Do runs work on the tensor thread, without gradients, and frees the tensors that it made and did
// not Keep. It is safe for concurrent use; calls take turns, and so must not nest.
func Do(work func()) error {
	start()
	done := make(chan error, 1)
	jobs <- func() {
		err := errors.New("tensor work ended early")
		defer func() {
			switch cause := recover().(type) {
			case nil:
			case failure:
				err = cause.error
			default:
				err = fmt.Errorf("internal error: %v\n%s", cause, debug.Stack())
			}
			release(0)
			done <- err
		}()
		libtch.AtGradSetEnabled(0)
		work()
		err = nil
	}
	return <-done
}

// Fail ends the enclosing Do with an error.
func Fail(format string, args ...any) { panic(failure{fmt.Errorf(format, args...)}) }

// Must ends the enclosing Do with err, unless it is nil.
func Must(err error) {
	if err != nil {
		panic(failure{err})
	}
}

// Scope frees every tensor that work makes, except the one it returns.
func Scope(work func() Tensor) Tensor {
	mark := len(scoped)
	result := work()
	for i := mark; i < len(scoped); i++ {
		if scoped[i] == result.node {
			scoped[i], scoped[mark] = scoped[mark], scoped[i]
			mark++
			break
		}
	}
	release(mark)
	return result
}

// Scratch frees every tensor that work makes.
func Scratch(work func()) {
	mark := len(scoped)
	work()
	release(mark)
}

func release(mark int) {
	for _, n := range scoped[mark:] {
		if !n.kept {
			n.free()
		}
	}
	clear(scoped[mark:])
	scoped = scoped[:mark]
}

// WithGradients records work's operations for Backward.
func WithGradients(work func()) {
	libtch.AtGradSetEnabled(1)
	defer libtch.AtGradSetEnabled(0)
	work()
}

// Live is the number of tensors that have not been freed. Call it inside Do.
func Live() int { return live }

// SetThreads sets how many threads one operation may use; 0 is all that the process may.
func SetThreads(n int) error {
	return Do(func() {
		C.at_set_num_threads(C.int(cmp.Or(n, runtime.GOMAXPROCS(0))))
		check()
	})
}

// ErrOutOfMemory says that a device had no room for a tensor. Smaller work may still fit.
var ErrOutOfMemory = errors.New("out of memory")

// outOfMemory matches the words of the CUDA allocator, of cuBLAS and cuDNN, and of the CPU allocator.
var outOfMemory = regexp.MustCompile(`out of memory|_ALLOC(ATION)?_FAILED|can't allocate memory`)

// check follows every call into gotch, whose unread errors would surface on a later call.
func check() { checkMessage(unsafe.Pointer(libtch.GetAndResetLastErr())) }

func checkMessage(message unsafe.Pointer) {
	if message == nil {
		return
	}
	first, _, _ := strings.Cut(C.GoString((*C.char)(message)), "\n") // the rest is a C++ stack
	C.free(message)
	if outOfMemory.MatchString(first) {
		Fail("%w: libtorch: %s", ErrOutOfMemory, first)
	}
	Fail("libtorch: %s", first)
}
