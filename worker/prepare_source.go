package worker

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/record"
	"eventsmith.dev/eventsmith/experiment/redact"
	"eventsmith.dev/eventsmith/trainer/corpus"
	"eventsmith.dev/eventsmith/trainer/findings"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/wordpiece"
	"eventsmith.dev/eventsmith/worker/download"
	"eventsmith.dev/eventsmith/worker/hub"
)

// Source reads the data and encoders that a prepare step names.
type Source struct {
	*plan.Preparation
	// Scratch is a folder for downloads. Whoever gives it removes it afterwards.
	Scratch  string
	Progress download.Progress
}

// Inspect gives the findings that the step would put in the report. If the step would refuse data
// that can be read, the last warning says why.
func (src Source) Inspect(ctx context.Context) (report.Findings, error) {
	s, err := src.splits(ctx)
	if err != nil {
		return report.Findings{}, err
	}
	found, err := src.Examine(ctx, s)
	_, warnings, unpaired := src.externals(ctx, s)
	found.Warnings = append(found.Warnings, warnings...)
	if refusal := cmp.Or(s.check(src.Metrics), unpaired); refusal != nil {
		found.Warnings = append(found.Warnings, "a run would stop: "+refusal.Error())
	}
	return found, err
}

// Examine gives the findings about splits that have been read, under the Preparation's views.
func (src Source) Examine(ctx context.Context, s []findings.Split) (report.Findings, error) {
	encoders, err := src.encoders(ctx)
	if err != nil {
		return report.Findings{}, err
	}
	return src.examine(s, encoders)
}

func (src Source) examine(s []findings.Split, encoders map[string]hub.Encoder) (report.Findings, error) {
	var views []findings.View
	for _, v := range src.Views {
		view := findings.View{Encoder: Shown(v.Encoder), WindowTokens: v.WindowTokens}
		if encoder, pretrained := encoders[v.Encoder]; pretrained {
			var err error
			if view.Tokenizer, err = wordpiece.Load(encoder.Dir); err != nil {
				return report.Findings{}, fmt.Errorf("encoder %s: %w", view.Encoder, err)
			}
		}
		views = append(views, view)
	}
	return findings.Of(s, views), nil
}

// splits gives train, dev and test as models get them.
func (src Source) splits(ctx context.Context) (splits, error) {
	var (
		s    splits
		errs []error
	)
	for _, location := range src.Data.Locations() {
		split, err := src.read(ctx, location)
		if err != nil {
			errs = append(errs, fmt.Errorf("data.%s: %w", location.Split, err))
		}
		s = append(s, split)
	}
	if errs != nil {
		return nil, errors.Join(errs...)
	}
	return s, s.complete(src.Schema, src.Data.Unit)
}

func (src Source) read(ctx context.Context, l v1alpha1.Location) (findings.Split, error) {
	split := findings.Split{Name: l.Split, Cut: l.Path == ""}
	if split.Cut {
		return split, nil
	}
	path, err := src.fetch(ctx, l)
	if err != nil {
		return split, err
	}
	d := src.Data
	split.Docs, split.Source, err = corpus.Load(path, corpus.Options{
		Format: d.Format, GroupBy: d.GroupBy, TextField: d.TextField, Encoding: d.Encoding, SkipFaulty: d.SkipFaulty,
		// The report names files as the experiment does, whichever machine read them.
		Name: Shown(l.Path),
	})
	return split, err
}

// fetch gives a path on this machine for a location.
func (src Source) fetch(ctx context.Context, l v1alpha1.Location) (string, error) {
	if src.Dir == "" && !download.IsURL(l.Path) && !filepath.IsAbs(l.Path) {
		return "", fmt.Errorf("%s is a relative path, and a pod has no folder to start it from; "+
			"upload the data with `eventsmith submit`, name s3:// or https://, or mount a data volume", l.Path)
	}
	return download.Data(ctx, download.Pinned(download.InDir(src.Dir, l.Path), l.SHA256), src.Scratch, src.Progress)
}

func (src Source) encoders(ctx context.Context) (map[string]hub.Encoder, error) {
	encoders := map[string]hub.Encoder{}
	for _, name := range src.Encoders {
		encoder, err := hub.Fetch(ctx, src.Dir, name, src.Progress)
		if err != nil {
			return nil, err
		}
		encoders[name] = encoder
	}
	return encoders, nil
}

// Shown is a location as findings name it: a URL without its credentials, an upload by its own name, and
// a path as it is.
func Shown(location string) string { return redact.URL(record.AsSubmitted(location)) }
