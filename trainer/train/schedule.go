package train

import (
	"math"
	"math/rand/v2"
	"slices"

	"eventsmith.dev/eventsmith/trainer/layers"
	"eventsmith.dev/eventsmith/trainer/settings"
	"eventsmith.dev/eventsmith/trainer/window"
)

// schedule gives each step its batch and learning rates, from the seed and the step alone.
type schedule struct {
	settings         settings.Training
	seed             int64
	windows          []window.Window
	epochs, perEpoch int

	// batches are those of the epoch that was last asked about.
	batches [][]window.Window
	epoch   int
}

func newSchedule(job Job, kind settings.Kind, windows []window.Window) *schedule {
	s := &schedule{settings: job.Settings, seed: job.Seed, windows: windows, epochs: job.Settings.Epochs}
	s.perEpoch = (len(windows) + job.Settings.BatchSize - 1) / job.Settings.BatchSize
	if s.epochs == 0 {
		tokens := 0
		for _, w := range windows {
			tokens += len(w.IDs)
		}
		s.epochs = kind.Epochs(job.Encoder, tokens)
	}
	return s
}

func (s *schedule) steps() int { return s.epochs * s.perEpoch }

// poolBatches is how many batches' worth of shuffled windows are sorted by length together, so that
// little is padded while batches still differ from epoch to epoch.
const poolBatches = 32

// batch gives the windows of a step, counted from 0.
func (s *schedule) batch(step int) []window.Window {
	if epoch := step / s.perEpoch; s.batches == nil || epoch != s.epoch {
		// A pass seeds its generator with the step, so this stream counts from the other end.
		rng := rand.New(rand.NewPCG(uint64(s.seed), math.MaxUint64-uint64(epoch)))
		windows := slices.Clone(s.windows)
		rng.Shuffle(len(windows), func(i, j int) { windows[i], windows[j] = windows[j], windows[i] })
		for pool := range slices.Chunk(windows, poolBatches*s.settings.BatchSize) {
			slices.SortStableFunc(pool, func(a, b window.Window) int { return len(a.IDs) - len(b.IDs) })
		}
		s.batches, s.epoch = slices.Collect(slices.Chunk(windows, s.settings.BatchSize)), epoch
		rng.Shuffle(len(s.batches), func(i, j int) { s.batches[i], s.batches[j] = s.batches[j], s.batches[i] })
	}
	return s.batches[step%s.perEpoch]
}

// transitionBoost is how much faster a CRF's transitions learn than the rest of its head.
const transitionBoost = 10

// rates rise linearly during the warm-up, then fall linearly to 0. As printed, they are constant.
func (s *schedule) rates(step int) layers.Rates {
	total := float64(s.steps())
	warmup := math.Floor(s.settings.Warmup * total)
	factor := 1.0
	if at := float64(step); at < warmup {
		factor = (at + 1) / warmup
	} else if s.settings.Recipe != settings.PrintedRecipe {
		factor = (total - at) / (total - warmup)
	}
	return layers.Rates{
		layers.Pretrained:  factor * s.settings.EncoderRate,
		layers.Head:        factor * s.settings.HeadRate,
		layers.Transitions: factor * s.settings.HeadRate * transitionBoost,
	}
}
