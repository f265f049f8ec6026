package train

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"eventsmith.dev/eventsmith/trainer/candidate"
	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/network"
	"eventsmith.dev/eventsmith/trainer/report"
	"eventsmith.dev/eventsmith/trainer/score"
	"eventsmith.dev/eventsmith/trainer/settings"
	"eventsmith.dev/eventsmith/trainer/tensor"
	"eventsmith.dev/eventsmith/trainer/window"
)

// state is what a checkpoint holds besides tensors. Batches and dropout follow from Step.
type state struct {
	Step int `json:"step"`
	// EpochLoss is the sum over the steps of the epoch so far.
	EpochLoss float64         `json:"epochLoss"`
	Record    report.Training `json:"record"`
}

type trainer struct {
	state
	job       Job
	modelDir  string
	net       *network.Network
	windows   []window.Window
	schedule  *schedule
	optimiser layers.AdamW
	noise     layers.Noise
	saver     saver

	// unread holds the loss and gradient norm of the latest steps. Reading them would make the host
	// wait for a GPU, so it is done only now and then.
	unread     []tensor.Tensor
	recentLoss float64
	// clock is when Record.Seconds was last brought up to date.
	clock time.Time
}

// readEvery is how many steps' losses are read together.
const readEvery = 10

func (t *trainer) loop(ctx context.Context) error {
	t.saver = newSaver(t.job.CheckpointEvery)
	err := t.advance(ctx)
	// The upload under way gets the store to itself, as it has the better chance to end within a pod's grace.
	if err = errors.Join(err, t.saver.wait()); err != nil || ctx.Err() == nil {
		return err
	}
	if t.job.Checkpoints != nil {
		err = t.checkpoint(ctx)
	}
	return errors.Join(ctx.Err(), err, t.saver.wait())
}

// advance trains until it has finished or ctx has ended.
func (t *trainer) advance(ctx context.Context) error {
	for !t.finished() {
		var err error
		if t.Step == (len(t.Record.Epochs)+1)*t.schedule.perEpoch {
			err = t.endEpoch(ctx)
		} else {
			err = t.step()
		}
		if cancelled := ctx.Err(); cancelled != nil && (err == nil || errors.Is(err, cancelled)) {
			return nil
		}
		if err != nil {
			return err
		}
		due, err := t.saver.due()
		if due && t.job.Checkpoints != nil && !t.finished() {
			err = t.checkpoint(ctx)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// finished is true after the last epoch, or when dev has stopped improving. A model that has not
// begun to predict is given all its epochs.
func (t *trainer) finished() bool {
	done, patience := len(t.Record.Epochs), t.job.Settings.Patience
	lastGain := 1 + slices.IndexFunc(t.Record.Epochs, func(e report.Epoch) bool { return e.Dev == t.best() })
	return done == t.schedule.epochs || patience > 0 && t.best() > 0 && done-lastGain >= patience
}

func (t *trainer) best() float64 {
	if t.Record.BestEpoch == 0 {
		return 0
	}
	return t.Record.Epochs[t.Record.BestEpoch-1].Dev
}

func (t *trainer) step() error {
	if err := t.update(); err != nil {
		return fmt.Errorf("step %d: %w", t.Step+1, err)
	}
	t.Step++
	if len(t.unread) < readEvery && t.Step%t.schedule.perEpoch != 0 {
		return nil
	}
	if err := t.readLosses(); err != nil {
		return err
	}
	t.tell()
	return nil
}

func (t *trainer) readLosses() error {
	n := len(t.unread)
	if n == 0 {
		return nil
	}
	var values []float32
	if err := tensor.Do(func() { values = tensor.Cat(0, t.unread...).Floats(); t.forgetLosses() }); err != nil {
		return err
	}
	t.recentLoss = 0
	for i := range n {
		loss, norm := float64(values[2*i]), float64(values[2*i+1])
		if sum := loss + norm; math.IsNaN(sum) || math.IsInf(sum, 0) {
			step := t.Step - n + i
			rates := t.schedule.rates(step)
			return fmt.Errorf("%w at step %d: the loss is %g and its gradient's norm %g, at rates of %.3g (encoder) and %.3g (head); "+
				"lower training.headRate or training.encoderRate, and check that the encoder's weights are finite",
				ErrDiverged, step+1, loss, norm, rates[layers.Pretrained], rates[layers.Head])
		}
		t.EpochLoss += loss
		t.recentLoss += loss / float64(n)
	}
	return nil
}

func (t *trainer) forgetLosses() {
	for _, loss := range t.unread {
		loss.Free()
	}
	t.unread = nil
}

// endEpoch scores dev, and keeps the weights if they are the best so far.
func (t *trainer) endEpoch(ctx context.Context) error {
	sets, err := t.net.Candidates(ctx, t.job.Dev)
	if err != nil {
		return err
	}
	thresholds, scores := t.thresholds(sets)
	dev, err := scores.Metric(t.Record.Metric)
	if err != nil {
		return err
	}
	improved := dev >= t.best() // of equals, which a small dev set often gives, the later is better trained
	t.Record.Epochs = append(t.Record.Epochs, report.Epoch{Loss: t.EpochLoss / float64(t.schedule.perEpoch), Dev: dev})
	t.EpochLoss = 0
	if improved {
		t.Record.BestEpoch, t.Record.Thresholds = len(t.Record.Epochs), thresholds
		if err := t.net.SaveWeights(t.modelDir); err != nil {
			return err
		}
	}
	t.tell()
	return nil
}

// thresholds are chosen on dev, but for the printed recipe, where they are one half.
func (t *trainer) thresholds(sets []candidate.Set) (candidate.Thresholds, score.Scores) {
	if t.job.Settings.Recipe != settings.PrintedRecipe {
		return candidate.Tune(t.job.Dev, sets, t.job.Schema, t.Record.Metric)
	}
	return candidate.Even, score.Of(t.job.Dev, candidate.Documents(t.job.Dev, sets, t.job.Schema, candidate.Even))
}

func (t *trainer) clockIn() {
	now := time.Now()
	t.Record.Seconds += now.Sub(t.clock).Seconds()
	t.clock = now
}

func (t *trainer) tell() {
	if t.job.Progress == nil {
		return
	}
	t.clockIn()
	p := report.Progress{
		Epoch: (t.Step-1)/t.schedule.perEpoch + 1, Epochs: t.schedule.epochs, Step: t.Step, Steps: t.schedule.steps(), Loss: t.recentLoss,
	}
	p.SecondsLeft = t.Record.Seconds / float64(p.Step) * float64(p.Steps-p.Step)
	if done := len(t.Record.Epochs); done > 0 {
		dev := t.Record.Epochs[done-1].Dev
		p.Dev, p.DevEpoch = &dev, done
	}
	t.job.Progress(p)
}
