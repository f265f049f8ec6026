package train

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"eventsmith.dev/eventsmith/trainer/folder"
	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/network"
	"eventsmith.dev/eventsmith/trainer/tensor"
)

// Checkpoints keeps a training's checkpoints, each a folder.
type Checkpoints interface {
	// Latest gives the newest whole checkpoint as a local folder, or "" if there is none.
	Latest(ctx context.Context) (dir string, err error)
	// Save has write fill an empty local folder, and commits it.
	Save(ctx context.Context, step int, write func(dir string) error) error
}

// tensorsFile holds the current weights and the optimiser's moments. Beside it lie the state and,
// once an epoch has ended, the best weights.
const tensorsFile = "training.safetensors"

var momentPrefixes = [2]string{"adam.mean.", "adam.square."}

func (t *trainer) checkpoint(ctx context.Context) error {
	if t.job.Checkpoints == nil {
		return nil
	}
	if err := t.readLosses(); err != nil { // nothing is saved after a step that diverged
		return err
	}
	t.clockIn()
	err := t.job.Checkpoints.Save(ctx, t.Step, func(dir string) error {
		err := tensor.Do(func() {
			tensors := t.net.Params.Masters()
			for _, p := range t.net.Params.All() {
				for i, moment := range t.optimiser.Moments(p) {
					tensors[momentPrefixes[i]+p.Name] = moment
				}
			}
			layers.Write(filepath.Join(dir, tensorsFile), tensors)
		})
		return errors.Join(err, t.copyBest(t.modelDir, dir), folder.Write(dir, folder.Checkpoint, t.state))
	})
	if err != nil {
		return fmt.Errorf("save checkpoint: %w", err)
	}
	return nil
}

// resume goes on from the latest checkpoint, and reports whether there was one.
func (t *trainer) resume(ctx context.Context) (bool, error) {
	if t.job.Checkpoints == nil {
		return false, nil
	}
	dir, err := t.job.Checkpoints.Latest(ctx)
	if err != nil || dir == "" {
		return false, err
	}
	if err = folder.Read(dir, folder.Checkpoint, &t.state); err != nil {
		return false, err
	}
	t.Record.Resumes++
	file, err := layers.Open(filepath.Join(dir, tensorsFile), t.net.Backend.Device)
	if err != nil {
		return false, err
	}
	defer file.Close()
	err = tensor.Do(func() {
		t.net.Params.Fill(t.net.Backend, true, file.Param)
		for _, p := range t.net.Params.All() {
			tensor.Scratch(func() {
				t.optimiser.SetMoments(p, [2]tensor.Tensor{
					file.Tensor(momentPrefixes[0]+p.Name, p.Shape...), file.Tensor(momentPrefixes[1]+p.Name, p.Shape...),
				})
			})
		}
	})
	return true, errors.Join(err, t.copyBest(dir, t.modelDir))
}

// copyBest copies the best weights, if there are any yet, from one folder to another.
func (t *trainer) copyBest(from, to string) error {
	if t.Record.BestEpoch == 0 {
		return nil
	}
	source, err := os.Open(filepath.Join(from, network.WeightsFile))
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.Create(filepath.Join(to, network.WeightsFile))
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
