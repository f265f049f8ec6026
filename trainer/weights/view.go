package weights

import (
	"errors"
	"fmt"
	"sync"
)

// element is the type of a storage's elements. Its width is known even where kind cannot be read,
// because the older format places each storage after the one before.
type element struct {
	kind  Type
	width int
}

// storage is a flat array of elements that one or more tensors view.
type storage struct {
	element
	length int   // in elements
	size   int64 // in bytes
	read   func() ([]byte, error)
}

// view is a PyTorch tensor: element [i, j, ...] is storage[offset + i·stride[0] + j·stride[1] + ...].
type view struct {
	storage       *storage
	offset        int
	shape, stride []int
}

// check fails unless the view stays inside its storage and takes at most limit bytes.
func (v view) check(limit int64) error {
	size, err := byteSize(v.shape, v.storage.width)
	switch {
	case err != nil:
		return err
	case v.storage.read == nil:
		return errors.New("its storage is missing")
	case size > limit:
		return fmt.Errorf("shape %v is larger than the whole file", v.shape)
	case size == 0:
		return nil
	}
	room := v.storage.length - 1 - v.offset
	fits := v.offset >= 0 && room >= 0
	for i, n := range v.shape {
		fits = fits && v.stride[i] >= 0 && (n == 1 || v.stride[i] <= room/(n-1))
		room -= (n - 1) * v.stride[i]
	}
	if !fits {
		return fmt.Errorf("shape %v, stride %v and offset %d leave a storage of %d elements", v.shape, v.stride, v.offset, v.storage.length)
	}
	return nil
}

func (v view) read(shared *sharedStorage) ([]byte, error) {
	size, err := byteSize(v.shape, v.storage.width)
	if err != nil || size == 0 {
		return []byte{}, err
	}
	// The last dimensions that lie in order in the storage are copied as one run.
	outer, run := len(v.shape), 1
	for outer > 0 && (v.shape[outer-1] == 1 || v.stride[outer-1] == run) {
		outer--
		run *= v.shape[outer]
	}
	if outer == 0 && size == v.storage.size {
		return v.storage.read()
	}
	source, err := shared.read(v.storage)
	if err != nil {
		return nil, err
	}
	data, width := make([]byte, 0, size), v.storage.width
	for i := 0; int64(len(data)) < size; i++ {
		at, rest := v.offset, i
		for d := outer - 1; d >= 0; d-- {
			at += rest % v.shape[d] * v.stride[d]
			rest /= v.shape[d]
		}
		data = append(data, source[at*width:(at+run)*width]...)
	}
	return data, nil
}

// sharedStorage keeps the latest storage that was read in part. Some trainers save all parameters
// as views of one storage, which would otherwise be read once for each.
type sharedStorage struct {
	mutex  sync.Mutex
	latest *storage
	data   []byte
}

func (c *sharedStorage) read(s *storage) ([]byte, error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.latest != s {
		data, err := s.read()
		if err != nil {
			return nil, err
		}
		c.latest, c.data = s, data
	}
	return c.data, nil
}
