package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/event"
	"eventsmith.dev/eventsmith/worker/download"
	"eventsmith.dev/eventsmith/worker/hub"
)

// prepare commits the splits and encoders under their digests. Later steps read only those copies,
// so a file that changes during a run cannot mix into it.
func (t task) prepare(ctx context.Context, p *plan.Preparation) error {
	s, err := t.readSplits(ctx, p)
	if err != nil {
		return err
	}
	if err := s.complete(p.Data.Unit); err != nil {
		return err
	}
	if err := s.check(p.Metrics); err != nil {
		return err
	}
	prepared := plan.Prepared{Encoders: map[string]string{}}
	if prepared.Corpus.Schema, err = s.schema(p.Verbaliser); err != nil {
		return err
	}

	for key, docs := range map[*string][]event.Document{
		&prepared.Corpus.Train: s.train, &prepared.Corpus.Dev: s.dev, &prepared.Corpus.Test: s.test,
	} {
		*key, err = t.commitContent(ctx, "data", func(dir string) error {
			return WriteDocuments(filepath.Join(dir, documentsFile), docs)
		})
		if err != nil {
			return err
		}
	}
	found := s.findings(prepared.Corpus.Schema)
	slog.Info("read the corpus", "train", len(s.train), "dev", len(s.dev), "test", len(s.test), "warnings", found.Warnings)
	prepared.Findings, err = t.commitContent(ctx, "findings", func(dir string) error {
		return writeJSON(filepath.Join(dir, findingsFile), found)
	})
	if err != nil {
		return err
	}

	for _, name := range p.Encoders {
		if prepared.Encoders[name], err = t.commitEncoder(ctx, name, p.Dir); err != nil {
			return err
		}
	}
	return writeJSON(filepath.Join(t.out, plan.PreparedFile), prepared)
}

func (t task) readSplits(ctx context.Context, p *plan.Preparation) (splits, error) {
	var s splits
	var errs []error
	read := func(field, location string) []event.Document {
		if location == "" {
			return nil
		}
		docs, source, err := t.readCorpus(ctx, p, location)
		for _, note := range source.Notes {
			s.warn("data.%s: %s (%d)", field, note.What, note.Count)
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("data.%s: %w", field, err))
		}
		return docs
	}
	s.train, s.dev, s.test = read("train", p.Data.Train), read(dev, p.Data.Dev), read(test, p.Data.Test)
	return s, errors.Join(errs...)
}

func (t task) readCorpus(ctx context.Context, p *plan.Preparation, location string) ([]event.Document, corpus.Source, error) {
	path, err := download.Data(ctx, inDir(p.Dir, location), t.Scratch, t.downloading)
	if err != nil {
		return nil, corpus.Source{}, err
	}
	return corpus.Load(path, corpus.Options{Format: p.Data.Format, GroupBy: p.Data.GroupBy})
}

// inDir resolves a relative path against dir, and leaves URLs and absolute paths as they are.
func inDir(dir, location string) string {
	if strings.Contains(location, "://") || filepath.IsAbs(location) {
		return location
	}
	return filepath.Join(dir, location)
}

func (t task) downloading(file string, done, total int64) {
	message := fmt.Sprintf("fetching %s, %d MB", file, done/1e6)
	if total > 0 {
		message += fmt.Sprintf(" of %d", total/1e6)
	}
	t.publish(message, nil)
}

func (t task) commitEncoder(ctx context.Context, name, dir string) (string, error) {
	// A hub id looks like a relative path. It is one if it exists beside the experiment file.
	if _, err := os.Stat(inDir(dir, name)); err == nil || strings.HasPrefix(name, ".") {
		name = inDir(dir, name)
	}
	encoder, err := hub.Fetch(ctx, name, t.downloading)
	if err != nil {
		return "", err
	}
	const prefix = "encoder"
	key := prefix + "/" + encoder.Digest
	if _, found, err := store.Lookup(ctx, t.Store, key); found || err != nil {
		return key, unavailable(err)
	}
	return t.commitContent(ctx, prefix, func(dir string) error {
		var errs []error
		for _, file := range encoder.Files {
			errs = append(errs, copyFile(filepath.Join(dir, file), filepath.Join(encoder.Dir, file)))
		}
		return errors.Join(errs...)
	})
}

func copyFile(to, from string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	return writeFile(to, func(w io.Writer) error {
		_, err := io.Copy(w, source)
		return err
	})
}
