package corpus

import (
	"bytes"
	"errors"
	"fmt"
	"io"
)

var quote = []byte{'"'}

// rowSource feeds package csv a line at a time, and bounds the size of a row. That package drops the
// CR of each CRLF, which would move the offsets in a cell, so inside quotes it gets one more to drop.
type rowSource struct {
	in          *input
	separator   byte
	line, rest  []byte
	err         error
	quoted      bool
	size, lines int
}

func (r *rowSource) Read(p []byte) (int, error) {
	if len(r.rest) == 0 && r.err == nil {
		r.line, r.err = r.in.line(r.line[:0])
		if r.size, r.lines = r.size+len(r.line), r.lines+1; r.size > maxDocumentBytes {
			r.err = errTooLarge
		}
		if r.err != nil && !errors.Is(r.err, io.EOF) {
			r.line = nil
		}
		r.line = r.regular(r.line)
		if body, crlf := bytes.CutSuffix(r.line, []byte("\r\n")); crlf && r.quoted {
			r.line = append(body, "\r\r\n"...) //nolint:gocritic // body is r.line, shortened
		}
		r.rest = r.line
	}
	if len(r.rest) == 0 {
		return 0, r.err
	}
	n := copy(p, r.rest)
	r.rest = r.rest[n:]
	return n, nil
}

// regular puts quotes around each cell that has some in its middle, as prose does and as spreadsheets
// accept. Package csv can only allow those along with a quote that never closes, which swallows rows.
// It also notes whether the line ends inside quotes.
func (r *rowSource) regular(line []byte) []byte {
	if !bytes.Contains(line, quote) {
		return line
	}
	body := bytes.TrimRight(line, "\r\n")
	out := make([]byte, 0, len(line))
	for part := range bytes.SplitAfterSeq(body, []byte{r.separator}) {
		if r.quoted || !bytes.Contains(part, quote) || bytes.HasPrefix(bytes.TrimSpace(part), quote) {
			r.quoted, out = r.quoted != (bytes.Count(part, quote)%2 == 1), append(out, part...)
			continue
		}
		cell := bytes.TrimSuffix(part, []byte{r.separator})
		out = fmt.Appendf(out, `"%s"%s`, bytes.ReplaceAll(cell, quote, []byte(`""`)), part[len(cell):])
	}
	return append(out, line[len(body):]...)
}
