package local

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/experiment/plan"
	"eventsmith.dev/eventsmith/trainer/settings"
)

// The operations of a small model are too short to keep more threads than this busy.
const smallModelThreads = 4

// longestFirst orders the kinds that take longest on a CPU, so that none is left to run alone.
var longestFirst = []string{"idcnn", "bert-globalpointer", "odee", "bert-bilstm-crf", "ernie-dpcnn", "rnn-attention"}

// machine shares out cores and GPUs among steps.
type machine struct {
	cores int
	// gpus holds each GPU's name in CUDA_VISIBLE_DEVICES.
	gpus []string
	// parallel is how many trainers share the CPU or one GPU; 0 chooses by the model.
	parallel int
	// most caps the steps that run at once, unless it is 0.
	most  int
	taken []place
}

// place is what one step runs on. Its threads never depend on what else is running, because
// another number of threads gives other rounding, and so another model.
type place struct {
	threads int
	// gpu is empty on the CPU.
	gpu string
}

// visibleGPUs names the count GPUs that a process sees with this CUDA_VISIBLE_DEVICES.
func visibleGPUs(count int, visible string) []string {
	given := strings.Split(visible, ",")
	gpus := make([]string, count)
	for i := range gpus {
		gpus[i] = strconv.Itoa(i)
		if visible != "" && i < len(given) {
			gpus[i] = strings.TrimSpace(given[i])
		}
	}
	return gpus
}

// check fails if a model could never be placed.
func (m *machine) check(models []v1alpha1.Resolved) error {
	for _, model := range models {
		if model.Settings.Device == settings.CUDA && len(m.gpus) == 0 {
			return fmt.Errorf("model %s asks for a GPU, and libtorch finds none here; to train on the CPU instead, set training.device: cpu", model.Name)
		}
	}
	return nil
}

// take finds room for a step, if there is any now.
func (m *machine) take(step plan.Step) (place, bool) {
	find := m.onCPU
	if step.Train != nil && step.Train.Model.Settings.Device != settings.CPU && len(m.gpus) > 0 {
		find = m.onGPU
	}
	p, ok := find(step)
	if ok = ok && (m.most == 0 || len(m.taken) < m.most); ok {
		m.taken = append(m.taken, p)
	}
	return p, ok
}

func (m *machine) release(p place) {
	at := slices.Index(m.taken, p)
	m.taken = slices.Delete(m.taken, at, at+1)
}

func (m *machine) onGPU(plan.Step) (place, bool) {
	each := max(1, m.parallel)
	gpu := slices.MinFunc(m.gpus, func(a, b string) int { return len(m.on(a)) - len(m.on(b)) })
	threads := max(1, min(smallModelThreads, m.cores/(each*len(m.gpus))))
	return place{threads: threads, gpu: gpu}, len(m.on(gpu)) < each
}

func (m *machine) onCPU(step plan.Step) (place, bool) {
	threads := max(1, min(smallModelThreads, m.cores/cmp.Or(m.parallel, 4)))
	if pretrained(step) {
		threads = max(1, m.cores/cmp.Or(m.parallel, 1))
	}
	running := m.on("")
	if m.parallel > 0 {
		return place{threads: threads}, len(running) < m.parallel
	}
	free := m.cores
	for _, p := range running {
		free -= p.threads
	}
	return place{threads: threads}, threads <= free
}

func (m *machine) on(gpu string) []place {
	return slices.DeleteFunc(slices.Clone(m.taken), func(p place) bool { return p.gpu != gpu })
}

func (p place) environment() []string {
	threads := strconv.Itoa(p.threads)
	return []string{"OMP_NUM_THREADS=" + threads, "MKL_NUM_THREADS=" + threads, "CUDA_VISIBLE_DEVICES=" + p.gpu}
}

func pretrained(step plan.Step) bool { return step.Train != nil && step.Train.Model.Pretrained() }

// byPriority orders steps as they should start: trainings from the longest, then the rest.
func byPriority(steps []plan.Step) []plan.Step {
	rank := func(step plan.Step) int {
		if step.Train == nil {
			return len(longestFirst) + 1
		}
		if pretrained(step) {
			return -1
		}
		if at := slices.Index(longestFirst, step.Train.Model.Kind.Name); at >= 0 {
			return at
		}
		return len(longestFirst)
	}
	return slices.SortedStableFunc(slices.Values(steps), func(a, b plan.Step) int { return rank(a) - rank(b) })
}
