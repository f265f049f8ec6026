// Package weights reads and writes files of named tensors, one tensor at a time. It reads
// safetensors and both of PyTorch's formats, and writes safetensors.
package weights

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"os"
	"slices"
	"strings"
)

// Type is the type of a tensor's elements, named as safetensors names it.
type Type string

// The types that can be read and written.
const (
	F32  Type = "F32"
	F16  Type = "F16"
	BF16 Type = "BF16"
	I64  Type = "I64"
	I8   Type = "I8"
)

// Size is the number of bytes in one element, or 0 for a type that is not supported.
func (t Type) Size() int {
	switch t {
	case I8:
		return 1
	case F16, BF16:
		return 2
	case F32:
		return 4
	case I64:
		return 8
	}
	return 0
}

// Tensor holds its elements row-major and little-endian.
type Tensor struct {
	Shape []int
	Type  Type
	Data  []byte
}

// Header describes a tensor without its elements.
type Header struct {
	Name  string
	Shape []int
	Type  Type
}

// File is an open file of tensors. It is safe for concurrent use.
type File struct {
	file    *os.File
	entries map[string]entry
}

// entry is a tensor whose extent has been checked against the size of its file.
type entry struct {
	shape []int
	kind  Type
	read  func() ([]byte, error)
	// stored, if set, is where the elements lie in the file, in order and unpacked.
	stored *io.SectionReader
}

// Open reads the list of tensors in a safetensors file or a PyTorch state dict, telling them apart
// by content. It runs no code from a pickle.
func Open(path string) (*File, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("open weights: %w", err)
	}
	entries, err := index(file)
	if err != nil {
		return nil, errors.Join(damaged(path, err), file.Close())
	}
	return &File{file: file, entries: entries}, nil
}

func damaged(path string, err error) error {
	return fmt.Errorf("%s: %w; fetch or save the file again", path, err)
}

func index(file *os.File) (map[string]entry, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	content := io.NewSectionReader(file, 0, info.Size())
	first, err := readAt(content, 0, min(info.Size(), 32))
	if err != nil {
		return nil, err
	}
	switch head := string(first); {
	case strings.HasPrefix(head, zipMagic):
		return indexZip(content)
	case strings.Contains(head, legacyMagic):
		return indexLegacy(content)
	case len(head) > lengthBytes && head[lengthBytes] == '{':
		return indexSafetensors(content)
	case strings.HasPrefix(head, "version https://git-lfs"):
		return nil, errors.New("this is a Git LFS pointer, which `git lfs pull` replaces with the weights")
	}
	return nil, errors.New("neither safetensors nor a PyTorch state dict")
}

// Names lists the tensors, sorted.
func (f *File) Names() []string { return slices.Sorted(maps.Keys(f.entries)) }

// Header describes the named tensor, whose bytes the file is known to hold.
func (f *File) Header(name string) (Header, error) {
	e, found := f.entries[name]
	if !found {
		return Header{}, fmt.Errorf("%s: no tensor is named %q", f.file.Name(), name)
	}
	if e.kind.Size() == 0 {
		return Header{}, fmt.Errorf("%s: tensor %q has type %s; save it as F32, F16, BF16 or I64", f.file.Name(), name, e.kind)
	}
	return Header{Name: name, Shape: slices.Clone(e.shape), Type: e.kind}, nil
}

// Read gives the named tensor. The caller owns the result.
func (f *File) Read(name string) (Tensor, error) {
	h, err := f.Header(name)
	if err != nil {
		return Tensor{}, err
	}
	data, err := f.entries[name].read()
	if err != nil {
		return Tensor{}, damaged(f.file.Name(), fmt.Errorf("tensor %q: %w", name, err))
	}
	return Tensor{Shape: h.Shape, Type: h.Type, Data: data}, nil
}

// ReadInto fills dst, which must be of their size, with the named tensor's elements. From safetensors
// it needs no memory of its own.
func (f *File) ReadInto(name string, dst []byte) error {
	h, err := f.Header(name)
	if err != nil {
		return err
	}
	if size, err := byteSize(h.Shape, h.Type.Size()); err != nil || size != int64(len(dst)) {
		return fmt.Errorf("%s: tensor %q has %d bytes, not %d", f.file.Name(), name, size, len(dst))
	}
	stored := f.entries[name].stored
	if stored == nil || len(dst) == 0 {
		t, err := f.Read(name)
		copy(dst, t.Data)
		return err
	}
	if _, err := stored.ReadAt(dst, 0); err != nil {
		return damaged(f.file.Name(), fmt.Errorf("tensor %q: %w", name, err))
	}
	return nil
}

// Close releases the file.
func (f *File) Close() error { return f.file.Close() }

// byteSize is the size of a tensor of this shape whose elements take width bytes.
func byteSize(shape []int, width int) (int64, error) {
	size := int64(width)
	for _, n := range shape {
		if n < 0 || n > 0 && size > math.MaxInt64/int64(n) {
			return 0, fmt.Errorf("shape %v is impossible", shape)
		}
		size *= int64(n)
	}
	return size, nil
}

// checkExtent fails unless content has size bytes at offset.
func checkExtent(content *io.SectionReader, offset, size int64) error {
	if offset < 0 || size < 0 || size > content.Size()-offset {
		return fmt.Errorf("%d bytes at offset %d do not fit the file's %d, so it is cut short or damaged", size, offset, content.Size())
	}
	return nil
}

func readAt(content *io.SectionReader, offset, size int64) ([]byte, error) {
	if err := checkExtent(content, offset, size); err != nil {
		return nil, err
	}
	data := make([]byte, size)
	_, err := io.ReadFull(io.NewSectionReader(content, offset, size), data)
	return data, err
}
