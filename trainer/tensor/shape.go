package tensor

// #include <stdlib.h>
import "C"

import (
	"unsafe"

	"github.com/sugarme/gotch/libtch"
)

// Reshape gives the same elements another shape, in which one size may be -1.
func (t Tensor) Reshape(shape ...int) Tensor {
	libtch.AtgReshape(out, t.c(), int64s(shape), len(shape))
	return result()
}

// Flat gives the elements in one dimension.
func (t Tensor) Flat() Tensor { return t.Reshape(-1) }

// Unsqueeze inserts a dimension of size 1.
func (t Tensor) Unsqueeze(dim int) Tensor {
	libtch.AtgUnsqueeze(out, t.c(), int64(dim))
	return result()
}

// Transpose swaps two dimensions.
func (t Tensor) Transpose(a, b int) Tensor {
	libtch.AtgTranspose(out, t.c(), int64(a), int64(b))
	return result()
}

// Expand repeats dimensions of size 1 without copying; -1 leaves a size as it is.
func (t Tensor) Expand(shape ...int) Tensor {
	libtch.AtgExpand(out, t.c(), int64s(shape), len(shape), 0)
	return result()
}

// Narrow is the part of t from start along dim.
func (t Tensor) Narrow(dim, start, length int) Tensor {
	libtch.AtgNarrow(out, t.c(), int64(dim), int64(start), int64(length))
	return result()
}

// Rows gathers along the first dimension. Unlike general indexing, its gradient is deterministic.
func (t Tensor) Rows(index Tensor) Tensor {
	libtch.AtgIndexSelect(out, t.c(), 0, index.c())
	return result()
}

// Take gathers along the first dimension, at positions known to the host.
func (t Tensor) Take(positions []int) Tensor { return t.Rows(t.Device().Index(positions)) }

// Put is a vector of fp32 with other values at the given distinct positions.
func (t Tensor) Put(positions []int, values []float32) Tensor {
	device := t.Device()
	libtch.AtgIndexCopy(out, t.c(), 0, device.Index(positions).c(), device.Floats(values, len(values)).c())
	return result()
}

// SetRows overwrites rows of t itself.
func (t Tensor) SetRows(index, rows Tensor) {
	libtch.AtgIndexCopy_(out, t.c(), 0, index.c(), rows.c())
	result()
}

// AddRows is t with rows added at index, which may repeat a position.
func (t Tensor) AddRows(index, rows Tensor) Tensor {
	libtch.AtgIndexAdd(out, t.c(), 0, index.c(), rows.c())
	return result()
}

// Pad adds n zeros at both ends of the next to last dimension.
func (t Tensor) Pad(n int) Tensor {
	libtch.AtgConstantPadNd(out, t.c(), []int64{0, 0, int64(n), int64(n)}, 4)
	return result()
}

// Cat joins tensors along dim.
func Cat(dim int, parts ...Tensor) Tensor {
	libtch.AtgCat(out, handles(parts), len(parts), int64(dim))
	return result()
}

// Stack joins tensors of one shape along a new dimension.
func Stack(dim int, parts ...Tensor) Tensor {
	libtch.AtgStack(out, handles(parts), len(parts), int64(dim))
	return result()
}

// Split cuts t along dim into parts of the given sizes.
func (t Tensor) Split(dim int, sizes ...int) []Tensor {
	array := libtch.AtgSplitWithSizes(t.c(), int64s(sizes), len(sizes), int64(dim))
	check()
	defer C.free(unsafe.Pointer(array))
	parts := make([]Tensor, len(sizes))
	for i, handle := range unsafe.Slice(array, len(sizes)) {
		parts[i] = adopt(handle)
	}
	return parts
}
