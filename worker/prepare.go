package worker

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/worker/hub"
)

// prepare commits the splits and encoders under their digests. Later steps read only those copies,
// so a file that changes during a run cannot mix into it.
func (t task) prepare(ctx context.Context, p *plan.Preparation) error {
	source := Source{Preparation: p, Scratch: t.Scratch, Progress: t.downloading}
	var s splits
	err := t.patience().Do(ctx, func() (err error) {
		s, err = source.splits(ctx)
		return err
	})
	if err != nil {
		return err
	}
	if err := s.check(p.Metrics); err != nil {
		return err
	}
	prepared := plan.Prepared{Corpus: plan.Corpus{Schema: s.schema(p.Schema)}, Encoders: map[string]string{}}
	prepared.Corpus.Schema.BySentence = p.Data.Unit == v1alpha1.UnitSentence
	for i, key := range []*string{&prepared.Corpus.Train, &prepared.Corpus.Dev, &prepared.Corpus.Test} {
		*key, err = t.commitContent(ctx, "data", func(dir string) error {
			return WriteDocuments(filepath.Join(dir, documentsFile), s[i].Docs)
		})
		if err != nil {
			return err
		}
	}

	warnings, err := t.prepareExternal(ctx, source, s, &prepared)
	if err != nil {
		return err
	}

	var encoders map[string]hub.Encoder
	err = t.patience().Do(ctx, func() (err error) {
		encoders, err = source.encoders(ctx)
		return err
	})
	if err != nil {
		return err
	}
	for name, encoder := range encoders {
		if prepared.Encoders[name], err = t.commitEncoder(ctx, encoder); err != nil {
			return err
		}
	}

	found, err := source.examine(s, encoders)
	if err != nil {
		return err
	}
	found.Warnings = append(found.Warnings, warnings...)
	slog.Info("read the corpus", "train", len(s[trainAt].Docs), "dev", len(s[devAt].Docs), "test", len(s[testAt].Docs), "warnings", found.Warnings)
	prepared.Findings, err = t.commitContent(ctx, "findings", func(dir string) error {
		return writeJSON(filepath.Join(dir, findingsFile), found.WithoutQuotes())
	})
	if err != nil {
		return err
	}
	return writeJSON(filepath.Join(t.out, plan.PreparedFile), prepared)
}

// prepareExternal commits the predictions of other systems, and gives the warnings about them.
func (t task) prepareExternal(ctx context.Context, source Source, s splits, prepared *plan.Prepared) (warnings []string, err error) {
	var systems map[string]external
	err = t.patience().Do(ctx, func() (err error) {
		systems, warnings, err = source.externals(ctx, s)
		return err
	})
	if err != nil || len(systems) == 0 {
		return nil, err
	}
	prepared.External = map[string]string{}
	for name, system := range systems {
		prepared.External[name], err = t.commitContent(ctx, "data", func(dir string) error { return system.write(dir, prepared.Corpus.Schema) })
		if err != nil {
			return nil, err
		}
	}
	return warnings, nil
}

func (t task) downloading(file string, done, total int64) {
	message := fmt.Sprintf("fetching %s, %d MB", file, done/1e6)
	if total > 0 {
		message += fmt.Sprintf(" of %d", total/1e6)
	}
	t.publish(message, nil)
}

func (t task) commitEncoder(ctx context.Context, encoder hub.Encoder) (string, error) {
	const prefix = "encoder"
	key := prefix + "/" + encoder.Digest
	if found, err := t.Has(ctx, key); found || err != nil {
		return key, err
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
