package corpus

import (
	"bufio"
	"encoding/gob"
	"errors"
	"io"
	"os"
)

// spool keeps values on disk, for work that must see all of them before it can finish the first.
type spool[T any] struct {
	file    *os.File
	buffer  *bufio.Writer
	encoder *gob.Encoder
}

func newSpool[T any]() (*spool[T], error) {
	file, err := os.CreateTemp("", "eventsmith-")
	if err != nil {
		return nil, err
	}
	// An open file outlives its name, so nothing stays behind however the program ends. Windows refuses
	// this while the file is open, and leaves it to close.
	_ = os.Remove(file.Name())
	buffer := newBuffer(file)
	return &spool[T]{file: file, buffer: buffer, encoder: gob.NewEncoder(buffer)}, nil
}

func (s *spool[T]) add(value *T) error { return s.encoder.Encode(value) }

// each calls use with the values in order, until it fails. Nothing may be added afterwards.
func (s *spool[T]) each(use func(*T) error) error {
	if err := s.buffer.Flush(); err != nil {
		return err
	}
	if _, err := s.file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	for decoder := gob.NewDecoder(bufio.NewReaderSize(s.file, bufferSize)); ; {
		value := new(T)
		if err := decoder.Decode(value); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		if err := use(value); err != nil {
			return err
		}
	}
}

func (s *spool[T]) close() {
	_ = s.file.Close() // its content is no longer wanted
	_ = os.Remove(s.file.Name())
}
