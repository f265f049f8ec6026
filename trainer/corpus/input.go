package corpus

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const bufferSize = 64 << 10

// input is a file as valid UTF-8, without its byte-order mark.
type input struct {
	*bufio.Reader
	file *os.File
}

// encodingNamed gives nil for UTF-8.
func encodingNamed(name string) (encoding.Encoding, error) {
	found, err := htmlindex.Get(cmp.Or(name, "utf-8"))
	if err != nil || found == encoding.Replacement {
		return nil, fmt.Errorf("unknown encoding %q; use a name such as utf-8, utf-16le, gbk, gb18030, big5, shift_jis or windows-1252", name)
	}
	if found == unicode.UTF8 {
		return nil, nil
	}
	return found, nil
}

func (s *scanner) open(path string) (*input, error) {
	in := &input{file: os.Stdin}
	if path != Stdin {
		var err error
		if in.file, err = os.Open(path); err != nil {
			return nil, err
		}
	}
	raw, err := decompressed(in.file)
	if err != nil {
		in.close()
		return nil, err
	}
	var decoder transform.Transformer = transform.Nop
	if s.encoding != nil {
		decoder = s.encoding.NewDecoder()
	}
	text := transform.NewReader(raw, transform.Chain(unicode.BOMOverride(decoder), encoding.UTF8Validator))
	in.Reader = bufio.NewReaderSize(text, bufferSize)
	return in, nil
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

// startsWithXML tells markup from prose.
func (in *input) startsWithXML() bool {
	first, next := in.ahead(0)
	if first != '<' {
		return false
	}
	start, _ := in.Peek(next + len("?xml"))
	return string(start[next:]) == "?xml" || string(start[next:]) == "Body"
}

// line appends the next line to buffer.
func (in *input) line(buffer []byte) ([]byte, error) {
	for {
		part, err := in.ReadSlice('\n')
		if buffer = append(buffer, part...); len(buffer) > maxDocumentBytes {
			return nil, errTooLarge
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return buffer, err
		}
	}
}

// readAll gives the rest of in, or reports a fault.
func (s *scanner) readAll(path string, in *input) (string, bool) {
	data, err := io.ReadAll(io.LimitReader(in, maxDocumentBytes+1))
	if len(data) > maxDocumentBytes {
		s.readFault(s.placeOf(path), errTooLarge)
		return "", false
	}
	if nul := bytes.IndexByte(data, 0); nul >= 0 {
		// Binary files and UTF-16 without a mark can pass for UTF-8.
		data, err = data[:nul], encoding.ErrInvalidUTF8
	}
	if err != nil {
		s.readFault(s.lineOf(path, 1+countLines(data)), err)
		return "", false
	}
	return string(data), true
}

// readText gives the whole of a file, or reports a fault.
func (s *scanner) readText(path string) (string, bool) {
	in, err := s.open(path)
	if err != nil {
		s.readFault(s.placeOf(path), err)
		return "", false
	}
	defer in.close()
	return s.readAll(path, in)
}

func (s *scanner) readFault(at place, err error) {
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		s.fault(at, "is not UTF-8 text; save the file as UTF-8, or name its encoding, such as gbk or windows-1252, "+
			"with the encoding setting or --encoding")
		return
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // at names the path already
	}
	s.fault(at, "%w", err)
}

func countLines(data []byte) int { return bytes.Count(data, []byte{'\n'}) }
