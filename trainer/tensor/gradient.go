package tensor

// #include "glue.h"
import "C"

import (
	"unsafe"

	"github.com/sugarme/gotch/libtch"
)

// Detach gives t's values without their history.
func (t Tensor) Detach() Tensor { return t.unary(libtch.AtgDetach) }

// Leaf gives t's values as the start of a history: Backward leaves a gradient for it. The two share
// their memory.
func (t Tensor) Leaf() Tensor {
	libtch.AtgSetRequiresGrad(out, t.Detach().c(), 1)
	return result()
}

// Backward adds the gradient of t, a single number, to every leaf that it depends on.
func (t Tensor) Backward() {
	libtch.AtBackward(t.c(), 0, 0)
	check()
}

// Grad is a leaf's gradient, or the zero Tensor if Backward did not reach it.
func (t Tensor) Grad() Tensor {
	grad := t.unary(libtch.AtgGrad)
	if !libtch.AtDefined(grad.c()) {
		return Tensor{}
	}
	return grad
}

func pointers(list []Tensor) *unsafe.Pointer {
	return (*unsafe.Pointer)(unsafe.Pointer(&handles(list)[0]))
}

// Norm is the Euclidean norm of all the tensors' elements together, in fp32.
func Norm(tensors []Tensor) Tensor {
	checkMessage(unsafe.Pointer(C.es_norm((*unsafe.Pointer)(unsafe.Pointer(out)), pointers(tensors), C.int(len(tensors)))))
	return result()
}

// Update is one tensor's part in an AdamW step. Master and the two moments are contiguous fp32;
// Value is Master itself, or a copy in another type that the step refreshes.
type Update struct{ Master, Value, Grad, Mean, Square Tensor }

// AdamW updates the tensors in place with one fused kernel. The step, counted from 1, and the
// divisor of the gradients are single fp32 numbers on the device, so a GPU is never waited for.
func AdamW(updates []Update, step, divisor Tensor, rate, decay float64) {
	var lists [5][]Tensor
	for _, u := range updates {
		for i, t := range [...]Tensor{u.Master, u.Value, u.Grad, u.Mean, u.Square} {
			lists[i] = append(lists[i], t)
		}
	}
	checkMessage(unsafe.Pointer(C.es_adamw(
		pointers(lists[0]), pointers(lists[1]), pointers(lists[2]), pointers(lists[3]), pointers(lists[4]),
		C.int(len(updates)), unsafe.Pointer(step.c()), unsafe.Pointer(divisor.c()), C.double(rate), C.double(decay))))
}
