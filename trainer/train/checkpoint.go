package train

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"eventsmith.dev/eventsmith/trainer/folder"
	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/network"
	"eventsmith.dev/eventsmith/trainer/tensor"
)

// Checkpoints keeps a training's checkpoints, each a folder.
type Checkpoints interface {
	// Latest gives the newest whole checkpoint as a local folder for the caller to remove, or "" if there is none.
	Latest(ctx context.Context) (dir string, err error)
	// Save has write fill an empty local folder, and commits it. Position rises as training goes on.
	// Saves run beside training, one at a time, and should outlast ctx, whose end is a reason to save.
	Save(ctx context.Context, position int, write func(dir string) error) error
}

// tensorsFile holds the current weights and the optimiser's moments. Beside it lie the state and,
// once an epoch has ended, the best weights.
const tensorsFile = "training.safetensors"

var momentPrefixes = [2]string{"adam.mean.", "adam.square."}

// checkpoint saves where training stands. It returns once the tensors are on the local disk, and leaves
// the rest to go on in the background. The save before it must have ended.
func (t *trainer) checkpoint(ctx context.Context) error {
	if err := t.readLosses(); err != nil { // nothing is saved after a step that diverged
		return err
	}
	t.clockIn()
	position := t.Step + len(t.Record.Epochs)
	t.saver.start(func(release func()) error {
		return t.job.Checkpoints.Save(ctx, position, func(dir string) error { return t.write(dir, release) })
	})
	t.Record.SavingSeconds += time.Since(t.clock).Seconds()
	return nil
}

// write fills a checkpoint's folder, and calls release as soon as it has done with the trainer.
func (t *trainer) write(dir string, release func()) error {
	err := tensor.Do(func() {
		tensors := t.net.Params.Masters()
		for _, p := range t.net.Params.All() {
			for i, moment := range t.optimiser.Moments(p) {
				tensors[momentPrefixes[i]+p.Name] = moment
			}
		}
		layers.Write(filepath.Join(dir, tensorsFile), tensors)
	})
	if err != nil {
		return err
	}
	if err := folder.Write(dir, folder.Checkpoint, t.state); err != nil {
		return err
	}
	// A copy of its own keeps each checkpoint whole when another is damaged.
	return t.copyBest(t.modelDir, dir, release)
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
	defer os.RemoveAll(dir)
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
	return true, errors.Join(err, t.copyBest(dir, t.modelDir, func() {}))
}

// copyBest copies the best weights, if there are any yet, from one folder to another. Once it has called
// opened, better weights may replace the file.
func (t *trainer) copyBest(from, to string, opened func()) error {
	if t.Record.BestEpoch == 0 {
		opened()
		return nil
	}
	source, err := os.Open(filepath.Join(from, network.WeightsFile))
	if err != nil {
		return err
	}
	defer source.Close()
	opened()
	target, err := os.Create(filepath.Join(to, network.WeightsFile))
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}
