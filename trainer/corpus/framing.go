package corpus

import (
	"bytes"
	"errors"
	"io"

	"encoding/json/jsontext"
)

// eachValue calls each with the JSON values of a file until it returns false. They may stand one a
// line, be spread over lines, or be the elements of an array. A value is valid only during the call.
func (s *scanner) eachValue(path string, in *input, each func(place, jsontext.Value) bool) {
	if first, _ := in.ahead(0); first == '[' {
		s.eachInStream(s.lineOf(path, 1), in, each)
		return
	}
	// Going by lines lets reading go on after a broken one.
	started := false
	var line []byte
	for at := s.lineOf(path, 1); ; at.line++ {
		var err error
		line, err = in.line(line[:0])
		if err != nil && !errors.Is(err, io.EOF) {
			s.readFault(at, err)
			return
		}
		if value := bytes.TrimSpace(line); len(value) > 0 {
			if !started && err == nil && continues(value, in) {
				s.eachInStream(at, io.MultiReader(bytes.NewReader(line), in), each)
				return
			}
			started = true
			if !each(at, value) {
				return
			}
		}
		if err != nil {
			return
		}
	}
}

// continues tells the first line of an indented value from a broken record with others after it.
func continues(line jsontext.Value, in *input) bool {
	if line.Kind() != '{' || line.IsValid() {
		return false
	}
	next, _ := in.ahead(0)
	return next != 0 && (next != '{' || bytes.HasSuffix(line, []byte("[")))
}

// eachInStream reads values regardless of line breaks. Nothing marks where the next would start
// after a syntax error, so that ends the file.
func (s *scanner) eachInStream(at place, in io.Reader, each func(place, jsontext.Value) bool) {
	var (
		unseen bytes.Buffer // what the decoder has read, from offset seen on
		seen   int64
	)
	advance := func(offset int64) {
		passed := unseen.Next(int(max(offset-seen, 0)))
		at.line += countLines(passed)
		seen += int64(len(passed))
	}
	decoder := jsontext.NewDecoder(readerFunc(func(p []byte) (int, error) {
		// The decoder asks for more only while the value at hand is unfinished.
		if unseen.Len() > maxDocumentBytes {
			return 0, errTooLarge
		}
		n, err := in.Read(p)
		unseen.Write(p[:n])
		return n, err
	}))
	for {
		var err error
		if kind := decoder.PeekKind(); kind == ']' || kind == '[' && decoder.StackDepth() == 0 {
			_, err = decoder.ReadToken()
		} else {
			var value jsontext.Value
			if value, err = decoder.ReadValue(); err == nil {
				advance(decoder.InputOffset() - int64(len(value)))
				at.record++
				if !each(at, value) {
					return
				}
				advance(decoder.InputOffset())
			}
		}
		if err == nil {
			continue
		}
		at.record = 0
		if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
			advance(syntax.ByteOffset)
			s.fault(at, "%s", explain(syntax))
		} else if !errors.Is(err, io.EOF) {
			if !errors.Is(err, errTooLarge) {
				advance(seen + int64(unseen.Len()))
			}
			if cause := errors.Unwrap(err); cause != nil {
				err = cause // without the decoder's own words
			}
			s.readFault(at, err)
		}
		return
	}
}

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }
