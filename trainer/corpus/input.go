package corpus

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const bufferSize = 64 << 10

// input is a file as valid UTF-8, without its byte-order mark.
type input struct {
	*bufio.Reader
	file *os.File
}

func open(path string) (*input, error) {
	f := os.Stdin
	if path != Stdin {
		var err error
		if f, err = os.Open(path); err != nil {
			return nil, err
		}
	}
	text := transform.NewReader(f, transform.Chain(unicode.BOMOverride(transform.Nop), encoding.UTF8Validator))
	return &input{Reader: bufio.NewReaderSize(text, bufferSize), file: f}, nil
}

func (in *input) close() {
	if in.file != os.Stdin {
		_ = in.file.Close() // only read from, so nothing can be lost
	}
}

// ahead gives the first byte from offset on that is not white space, and the offset after it,
// without consuming anything. It asks for a byte at a time so as not to wait on a pipe. At the end
// it gives 0; an error there comes again with the next read.
func (in *input) ahead(offset int) (byte, int) {
	for {
		offset++
		peeked, err := in.Peek(offset)
		if err != nil {
			return 0, offset
		}
		if b := peeked[offset-1]; b != ' ' && b != '\t' && b != '\r' && b != '\n' {
			return b, offset
		}
	}
}

// startsWithRecord tells JSON from prose, which may well start with a bracket.
func (in *input) startsWithRecord() bool {
	first, next := in.ahead(0)
	if first == '[' {
		first, next = in.ahead(next)
	}
	if first != '{' {
		return false
	}
	second, _ := in.ahead(next)
	return second == '"'
}

// readAll gives the rest of in, or reports a fault.
func (s *scanner) readAll(path string, in *input) (string, bool) {
	data, err := io.ReadAll(in)
	if nul := bytes.IndexByte(data, 0); nul >= 0 {
		// Binary files and UTF-16 without a mark can pass for UTF-8.
		data, err = data[:nul], encoding.ErrInvalidUTF8
	}
	if err != nil {
		s.readFault(place{file: path, line: 1 + countLines(data)}, err)
		return "", false
	}
	return string(data), true
}

// readText gives the whole of a file, or reports a fault.
func (s *scanner) readText(path string) (string, bool) {
	in, err := open(path)
	if err != nil {
		s.readFault(place{file: path}, err)
		return "", false
	}
	defer in.close()
	return s.readAll(path, in)
}

func (s *scanner) readFault(at place, err error) {
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		s.fault(at, "is not UTF-8 text; save the file as UTF-8, or convert it with iconv")
		return
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // at names the path already
	}
	s.fault(at, "%w", err)
}

func countLines(data []byte) int { return bytes.Count(data, []byte{'\n'}) }
