package main

import (
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/pflag"

	"eventsmith.dev/eventsmith"
	"eventsmith.dev/eventsmith/experiment/cluster"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/trainer/settings"
	"eventsmith.dev/eventsmith/worker/locate"
)

const (
	modelUsage      = "a model's or a run's folder, s3://bucket/prefix, or experiment:NAME[/MODEL]"
	precisionUsage  = "auto, fp32, bf16 or int8"
	confidenceUsage = "keep what is at least this sure, from 0 to 1: high for precision, low for recall (default: the best balance on dev)"
)

// modelFlags say which model to load, and how to run it.
type modelFlags struct {
	location      string
	store         storeFlags
	options       eventsmith.Options
	minConfidence float32
}

func addMachineFlags(flags *pflag.FlagSet, o *eventsmith.Options) {
	flags.StringVar(&o.Device, "device", settings.Auto, "auto, cpu or cuda")
	flags.IntVar(&o.Threads, "threads", 0, "threads for the model (default all)")
}

func (m *modelFlags) add(flags *pflag.FlagSet) {
	flags.StringVar(&m.location, "model", "", modelUsage)
	flags.StringVar(&m.store.location, "store", "", "where experiment:NAME is kept: a folder or s3://bucket/prefix (default the cluster's store)")
	flags.Float32Var(&m.minConfidence, "min-confidence", 0, confidenceUsage)
	flags.StringVar(&m.options.Precision, "precision", settings.Auto, precisionUsage)
	addMachineFlags(flags, &m.options)
	m.store.AddFlags(flags)
}

func (m *modelFlags) check() error {
	switch {
	case m.location == "":
		return usagef("name a model folder with --model, such as DIR/models/odee from a run")
	case m.options.Threads < 0:
		return usagef("--threads must not be negative")
	}
	return usage(eventsmith.CheckConfidence(m.minConfidence))
}

// load opens the model, and tells the user what they should know about it.
func (m *modelFlags) load(ctx context.Context, notes io.Writer) (model *eventsmith.Model, err error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	loadFrom := func(s store.Store, _ *cluster.Release) (err error) {
		o := m.options
		o.Store = s
		model, err = eventsmith.Load(ctx, m.location, o)
		return err
	}
	if strings.HasPrefix(m.location, locate.ExperimentPrefix) {
		err = m.store.with(ctx, loadFrom)
	} else {
		err = loadFrom(nil, nil)
	}
	if err == nil && !model.Info().Calibrated {
		fmt.Fprintf(notes, "warning: %s has no calibration, so its confidences only rank what it finds\n", model.Info().Location)
	}
	return model, err
}
