// Package upload puts the data, predictions and encoders that an experiment names on this machine into a cluster's
// store. Each goes under the digest of its files, so the spec changes exactly when they do.
package upload

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/bus"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/experiment/store"
	"eventsmith.dev/eventsmith/worker/download"
	"eventsmith.dev/eventsmith/worker/hub"
)

// Uploader sends the inputs of one experiment.
type Uploader struct {
	Store store.Store
	// Dir is the folder that relative paths start from.
	Dir string
	// LeaveHub leaves hub ids for the cluster to download.
	LeaveHub bool
	// Show hears of each upload as of a step.
	Show func(bus.Event)
}

// Inputs uploads what the store lacks, and points the experiment's spec at the copies. It reports whether
// the spec still names anything whose content may change under the same name.
//
// With a data volume, only what exists on this machine is sent, and the rest is for the pods to find.
func (u Uploader) Inputs(ctx context.Context, e *v1alpha1.Experiment) (elsewhere bool, err error) {
	j := &job{Uploader: u, spec: &e.Spec}
	// All is looked for before anything is sent, so that a mistyped path costs no upload.
	if err := j.findData(ctx); err != nil {
		return false, err
	}
	if err := j.findEncoders(ctx); err != nil {
		return false, err
	}
	for _, in := range j.inputs {
		step := "upload-" + in.name
		location, lacked, err := send(ctx, u.Store, e.Name, in.bundle, func(message string) { u.show(step, bus.Running, message) })
		if err != nil {
			return false, fmt.Errorf("upload %s: %w", in.name, err)
		}
		in.point(location)
		if lacked {
			u.show(step, bus.Done, "")
		} else {
			u.show(step, bus.Cached, "")
		}
	}
	return j.elsewhere, nil
}

func (u Uploader) show(step string, state bus.State, message string) {
	u.Show(bus.Event{Step: step, Attempt: 1, State: state, Message: message})
}

type job struct {
	Uploader
	spec      *v1alpha1.Spec
	inputs    []input
	elsewhere bool
}

type input struct {
	name   string
	bundle bundle
	// point makes the spec name the copy.
	point func(location string)
}

func (j *job) findData(ctx context.Context) error {
	d := &j.spec.Data
	paths, sums := []*string{&d.Train, &d.Dev, &d.Test}, []*string{&d.SHA256.Train, &d.SHA256.Dev, &d.SHA256.Test}
	for i, l := range d.Locations() {
		err := j.find(ctx, l.Split, l, func(location string) {
			*paths[i], *sums[i] = location, "" // the digest in the location pins it now
		})
		if err != nil {
			return fmt.Errorf("data.%s: %w", l.Split, err)
		}
	}
	for i := range j.spec.External {
		system := &j.spec.External[i]
		paths := []*string{&system.Dev, &system.Test}
		for at, l := range system.Locations() {
			if err := j.find(ctx, system.Name+"-"+l.Split, l, func(location string) { *paths[at] = location }); err != nil {
				return fmt.Errorf("external[%d].%s: %w", i, l.Split, err)
			}
		}
	}
	return nil
}

// find makes an input of the documents at a location, if they are to be sent.
func (j *job) find(ctx context.Context, name string, l v1alpha1.Location, point func(location string)) error {
	if l.Path == "" || download.IsURL(l.Path) {
		j.elsewhere = j.elsewhere || l.Path != "" && l.SHA256 == "" && !strings.HasPrefix(l.Path, "synthetic://")
		return nil
	}
	local, err := download.Data(ctx, download.Pinned(download.InDir(j.Dir, l.Path), l.SHA256), "", nil)
	var b bundle
	if err == nil {
		b, err = dataAt(local)
	}
	if errors.Is(err, fs.ErrNotExist) && j.spec.Pod.Volume != nil {
		j.elsewhere = true
		return nil
	}
	if err == nil {
		j.inputs = append(j.inputs, input{name: name, bundle: b, point: point})
	}
	return err
}

func (j *job) findEncoders(ctx context.Context) error {
	for _, name := range plan.Prepare(j.spec, "", j.Dir).Prepare.Encoders {
		if download.IsURL(name) || !exists(download.InDir(j.Dir, name)) && (j.LeaveHub || j.spec.Pod.Volume != nil) {
			j.elsewhere = true
			continue
		}
		short := path.Base(filepath.ToSlash(filepath.Clean(name)))
		if strings.HasPrefix(short, ".") {
			short = "encoder"
		}
		encoder, err := hub.Fetch(ctx, j.Dir, name, func(file string, done, _ int64) {
			j.show("upload-"+short, bus.Running, fmt.Sprintf("fetching %s, %d MB", file, done/1e6))
		})
		if err != nil {
			return err
		}
		b := bundle{dir: encoder.Dir, names: encoder.Files, under: short, entry: short}
		j.inputs = append(j.inputs, input{name: short, bundle: b, point: func(location string) { j.rename(name, location) }})
	}
	return nil
}

func (j *job) rename(encoder, location string) {
	for _, field := range j.spec.EncoderFields() {
		if *field.Location == encoder {
			*field.Location = location
		}
	}
}
