package extractor

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"reflect"

	"eventsmith.dev/eventsmith/trainer/calibration"
	"eventsmith.dev/eventsmith/trainer/folder"
	"eventsmith.dev/eventsmith/trainer/fusion"
	"eventsmith.dev/eventsmith/trainer/network"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/settings"
	"eventsmith.dev/eventsmith/trainer/tensor"
)

// Options say where a model runs. The zero value picks by the hardware.
type Options struct {
	// Device and Precision are named as in package settings.
	Device, Precision string
	// Threads is how many cores to use, for every model in the process; 0 means all.
	Threads int
}

// A fused folder has this kind, and its members' folders in one of this name.
const (
	fusedKind     = "fusion"
	membersFolder = "members"
)

type header struct {
	Kind string `json:"kind"`
}

// Open loads a model folder. Close it.
func Open(dir string, o Options) (*Extractor, error) {
	var h header
	if err := folder.Read(dir, folder.Model, &h); errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s is not a model folder: it has no %s; a run leaves its models in OUT/models/NAME", dir, folder.Model)
	} else if err != nil {
		return nil, err
	}
	if err := folder.Verify(dir); err != nil {
		return nil, err
	}
	backend, err := choose(dir, o)
	if err != nil {
		return nil, err
	}
	if err = tensor.SetThreads(o.Threads); err != nil {
		return nil, err
	}
	e := &Extractor{}
	if h.Kind == fusedKind {
		err = e.loadFused(dir, backend)
	} else {
		err = e.loadSingle(dir, backend)
	}
	if err == nil {
		e.calibrated, err = e.decoder.Load(dir)
	}
	if err != nil {
		return nil, errors.Join(err, e.release())
	}
	e.scheduler = startScheduler(e.networks)
	return e, nil
}

// choose takes the automatic precision on a CPU to be int8 where the run found that cheap.
func choose(dir string, o Options) (tensor.Backend, error) {
	backend, err := tensor.Choose(o.Device, o.Precision)
	if err != nil || backend.Device != tensor.CPU || o.Precision != "" && o.Precision != settings.Auto {
		return backend, err
	}
	var cost *report.Int8
	if err := folder.Read(dir, report.Int8File, &cost); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return backend, err
	}
	if !cost.Cheap() {
		return backend, nil
	}
	return tensor.Choose(settings.CPU, settings.Int8)
}

func (e *Extractor) loadSingle(dir string, backend tensor.Backend) error {
	n, err := network.Load(dir, backend)
	if err != nil {
		return err
	}
	e.networks, e.decoder = []*network.Network{n}, calibration.Decoder{Schema: n.Schema, Thresholds: n.Thresholds}
	return nil
}

func (e *Extractor) loadFused(dir string, backend tensor.Backend) (err error) {
	if e.fusion, err = fusion.Load(dir); err != nil {
		return err
	}
	e.decoder = calibration.Decoder{Schema: e.fusion.Schema, Thresholds: e.fusion.Summary().Thresholds}
	for _, member := range e.fusion.Members {
		dir := filepath.Join(dir, membersFolder, member.Name)
		if err := folder.Verify(dir); err != nil {
			return err
		}
		n, err := network.Load(dir, backend)
		if err != nil {
			return err
		}
		if e.networks = append(e.networks, n); !reflect.DeepEqual(n.Schema, e.fusion.Schema) {
			return fmt.Errorf("%s has other event types or roles than the fusion that holds it", dir)
		}
	}
	return nil
}

// SaveFused writes a fused model's folder but for members/NAME, which are copies of the members' folders.
func SaveFused(dir string, m *fusion.Model) error {
	if err := m.Save(dir); err != nil {
		return err
	}
	return folder.Write(dir, folder.Model, header{fusedKind})
}
