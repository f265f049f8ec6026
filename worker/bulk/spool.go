package bulk

import (
	"bufio"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"

	"eventsmith.dev/eventsmith/experiment/shard"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/worker/download"
)

// documentWeight is what a document costs besides its text, in bytes of text.
const documentWeight = 32

// spool holds the whole input on disk, whatever its formats were: each document's weight, then its
// line in the native format.
type spool struct {
	*os.File
	weight int64
	digest string
}

func (j job) spool(ctx context.Context, input string, opts corpus.Options) (*spool, error) {
	downloads := filepath.Join(j.Scratch, "input")
	defer os.RemoveAll(downloads)
	path, err := download.Data(ctx, input, downloads, nil)
	if err != nil {
		return nil, err
	}
	s := &spool{}
	if s.File, err = os.Create(filepath.Join(j.Scratch, "spool")); err != nil {
		return nil, err
	}
	opts.Name, opts.Series = input, &corpus.Series{}
	if err = s.fill(ctx, path, opts); err == nil && s.weight == 0 {
		err = fmt.Errorf("%s holds no texts", input)
	}
	if err != nil {
		return nil, errors.Join(err, s.Close())
	}
	for _, note := range opts.Series.Notes() {
		slog.Warn(note.What, "count", note.Count, "first", note.First)
	}
	return s, nil
}

func (s *spool) fill(ctx context.Context, path string, opts corpus.Options) error {
	sum := sha256.New()
	out := bufio.NewWriter(io.MultiWriter(s.File, sum))
	var line []byte
	for doc, err := range corpus.Texts(path, opts) {
		if err = errors.Join(err, ctx.Err()); err != nil {
			return err
		}
		weight := int64(len(doc.Text) + documentWeight)
		if line, err = corpus.AppendDocument(binary.AppendVarint(line[:0], weight), doc); err != nil {
			return err
		}
		s.weight, line = s.weight+weight, append(line, '\n')
		if _, err := out.Write(line); err != nil {
			return err
		}
	}
	err := out.Flush()
	s.digest = hex.EncodeToString(sum.Sum(nil))
	return err
}

// cut adds up to plan.Cuts shards of like weight to the plan, and writes their texts into dir.
func (s *spool) cut(plan *shard.Plan, dir string) error {
	if _, err := s.Seek(0, io.SeekStart); err != nil {
		return err
	}
	in, unnamed := bufio.NewReader(s.File), filepath.Join(dir, "shard")
	for left := s.weight; left > 0; {
		file, err := os.Create(unnamed)
		if err != nil {
			return err
		}
		sum := sha256.New()
		// Sharing out what is left keeps one huge document from making the next shards tiny.
		documents, weight, err := take(io.MultiWriter(file, sum), in, left/int64(max(1, plan.Cuts-len(plan.Shards))))
		if err = errors.Join(err, file.Close()); err != nil {
			return err
		}
		left -= weight
		added := plan.Add(documents, hex.EncodeToString(sum.Sum(nil)))
		if err := os.Rename(unnamed, filepath.Join(dir, added.Name)); err != nil {
			return err
		}
	}
	return nil
}

// take copies at least one line, and then more until they have the wanted weight.
func take(to io.Writer, in *bufio.Reader, wanted int64) (documents int, weight int64, err error) {
	out := bufio.NewWriter(to)
	for documents == 0 || weight < wanted {
		own, err := binary.ReadVarint(in)
		if err != nil {
			return 0, 0, err
		}
		line, err := in.ReadBytes('\n')
		if err != nil {
			return 0, 0, err
		}
		_, _ = out.Write(line) // an error comes again on flushing
		documents, weight = documents+1, weight+own
	}
	return documents, weight, out.Flush()
}
