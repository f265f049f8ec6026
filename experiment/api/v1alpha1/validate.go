package v1alpha1

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"eventsmith.dev/eventsmith/experiment/api/strict"
	"eventsmith.dev/eventsmith/trainer/score"
	"eventsmith.dev/eventsmith/trainer/settings"
)

// A window needs room for a core and for context on both sides of it.
const leastWindowTokens = 16

// The status of every step must fit in one Kubernetes object.
const (
	mostListed    = 64
	mostTrainings = 500
)

// Lower case only, as some file systems take two names that differ in case for one.
var modelName = regexp.MustCompile(`^[a-z0-9]([a-z0-9._-]{0,61}[a-z0-9])?$`)

var digest = regexp.MustCompile(`^[0-9a-fA-F]{64}$`)

var metrics = append([]string{score.Best}, score.Metrics...)

// Validate lists everything that is wrong with a defaulted experiment.
func (e *Experiment) Validate() strict.Faults {
	var f strict.Faults
	f.OneOf("apiVersion", e.APIVersion, APIVersion)
	f.OneOf("kind", e.Kind, Kind)
	if e.Name == "" {
		f.Add("metadata.name", "is required")
	} else if len(validation.IsDNS1123Subdomain(e.Name)) > 0 {
		f.Add("metadata.name", "%q may hold only lower-case letters, digits, '-' and '.', and must start and end with a letter or digit", e.Name)
	}
	e.Spec.validate(&f)
	return f
}

func (s *Spec) validate(f *strict.Faults) {
	s.Data.validate(f)
	f.OneOf("spec.metric", s.Metric, metrics...)
	s.Training.validate(f, "spec.training")
	s.Resources.validate(f, "spec.resources")
	f.AtMost("spec.models", "models", len(s.Models), mostListed)
	f.AtMost("spec.seeds", "seeds", len(s.Seeds), mostListed)
	if len(s.Models) > mostListed || len(s.Seeds) > mostListed {
		return
	}
	points := 0
	for _, m := range s.Models {
		points += m.Grid.size()
	}
	f.AtMost("spec.models", "trainings (models and grid points, times seeds)", points*len(s.Seeds), mostTrainings)
	s.validateExternal(f)
	for i, seed := range s.Seeds {
		path := fmt.Sprintf("spec.seeds[%d]", i)
		f.AtLeast(path, new(int(seed)), 0)
		if slices.Index(s.Seeds, seed) < i {
			f.Add(path, "seed %d is listed twice", seed)
		}
	}
	s.validateAblations(f)
	s.Schema.validate(f)
	s.Pod.Validate(f, "spec.pod")
	f.AtLeast("spec.maxParallel", s.MaxParallel, 1)
	if ttl := s.TTLSecondsAfterFinished; ttl != nil {
		f.AtLeast("spec.ttlSecondsAfterFinished", new(int(*ttl)), 0)
	}

	var anyRecipes, lacksEncoder bool
	for i, m := range s.Models {
		path := fmt.Sprintf("spec.models[%d]", i)
		kind, known := settings.KindNamed(m.Kind)
		if !known {
			f.OneOf(path+".kind", m.Kind, kindNames()...)
			continue
		}
		m.validate(f, path, kind)
		if slices.ContainsFunc(s.Models[:i], func(other Model) bool { return other.Name == m.Name }) {
			f.Add(path+".name", "two models are named %q; give each its own name, such as %[1]s-2", m.Name)
		}
		anyRecipes = anyRecipes || hasRecipes(kind)
		lacksEncoder = lacksEncoder || kind.UsesEncoder && cmp.Or(m.Encoder, s.Encoder) == "" && m.Grid.Encoder == nil
	}
	if s.Training.Recipe != nil && !anyRecipes {
		f.Add("spec.training.recipe", "only odee has recipes, and no model is of that kind")
	}
	if s.Training.Without != nil && !anyRecipes {
		f.Add("spec.training.without", "only odee has ablations, and no model is of that kind")
	}
	if lacksEncoder {
		f.Add("spec.encoder", "is required: give a hub id such as google-bert/bert-base-cased, a folder, or %s for a small encoder that needs no download", settings.Scratch)
	}
}

func (s *Spec) validateAblations(f *strict.Faults) {
	count := map[settings.Task]int{}
	for _, m := range s.Models {
		if kind, _ := settings.KindNamed(m.Kind); s.Fuses(m.Name) {
			count[kind.Task]++
		}
	}
	for i, name := range s.Ablations {
		path := fmt.Sprintf("spec.ablations[%d]", i)
		switch f.OneOf(path, name, MFEE, HEE); {
		case slices.Index(s.Ablations, name) < i:
			f.Add(path, "%q is listed twice", name)
		case s.Fuse != nil && !*s.Fuse:
			f.Add(path, "is a fused model, and spec.fuse is false; remove one of the two")
		case name == MFEE && count[settings.Tagger] < 2:
			f.Add(path, "mfee needs at least two taggers among the models that are fused: bert-bilstm-crf, idcnn or bert-globalpointer")
		case name == HEE && (count[settings.Classifier] == 0 || count[settings.Tagger] == 0):
			f.Add(path, "hee needs a classifier and a tagger among the models that are fused, such as bert-rcnn and idcnn")
		}
	}
}

func (d *Data) validate(f *strict.Faults) {
	if d.Train == "" {
		f.Add("spec.data.train", "is required: name the annotated corpus to learn from")
	}
	f.OneOf("spec.data.unit", d.Unit, UnitDocument, UnitSentence)
	for _, l := range d.Locations() {
		switch path := "spec.data.sha256." + l.Split; {
		case l.SHA256 == "":
		case l.Path == "":
			f.Add(path, "there is no data.%s to check; name one, or remove this field", l.Split)
		case !digest.MatchString(l.SHA256):
			f.Add(path, "must be 64 hexadecimal digits, as sha256sum prints them")
		}
	}
}

func validateName(f *strict.Faults, path, name string) {
	if slices.Contains(Fused, name) {
		f.Add(path, "%q is the name of a fused model; choose another", name)
	} else if !modelName.MatchString(name) {
		f.Add(path, "%q names a folder: use up to 63 lower-case letters, digits, '-', '_' and '.', starting and ending with a letter or digit", name)
	}
}

func (m *Model) validate(f *strict.Faults, path string, kind settings.Kind) {
	validateName(f, path+".name", m.Name)
	const noEncoder = "%s learns its own embeddings and takes no encoder; remove this field"
	if m.Encoder != "" && !kind.UsesEncoder {
		f.Add(path+".encoder", noEncoder, kind.Name)
	}
	if m.Grid.Encoder != nil && !kind.UsesEncoder {
		f.Add(path+".grid.encoder", noEncoder, kind.Name)
	}
	m.Grid.validate(f, path+".grid")
	if m.Training.Recipe != nil && !hasRecipes(kind) {
		f.Add(path+".training.recipe", "only odee has recipes; remove this field")
	}
	if m.Training.Without != nil && !hasRecipes(kind) {
		f.Add(path+".training.without", "only odee has ablations; remove this field")
	}
	if metric := m.Training.Metric; metric != nil && *metric != "ETI" && kind.Task == settings.Classifier {
		f.Add(path+".training.metric", "%s finds event types only, so its metric is always ETI", kind.Name)
	}
	m.Training.validate(f, path+".training")
	m.Resources.validate(f, path+".resources")
}

func (t *Training) validate(f *strict.Faults, path string) {
	f.AtLeast(path+".epochs", t.Epochs, 0)
	f.AtLeast(path+".batchSize", t.BatchSize, 1)
	f.AtLeast(path+".patience", t.Patience, 0)
	f.AtLeast(path+".windowTokens", t.WindowTokens, leastWindowTokens)
	for _, number := range []struct {
		name, want string
		value      *float64
		fits       func(float64) bool
	}{
		{"encoderRate", "from 0 to 1", t.EncoderRate, func(v float64) bool { return 0 <= v && v <= 1 }},
		{"headRate", "above 0 and at most 1", t.HeadRate, func(v float64) bool { return 0 < v && v <= 1 }},
		{"warmup", "a share of all steps, from 0 to 1", t.Warmup, func(v float64) bool { return 0 <= v && v <= 1 }},
		{"weightDecay", "from 0 to 1", t.WeightDecay, func(v float64) bool { return 0 <= v && v <= 1 }},
		{"clipNorm", "at least 0", t.ClipNorm, func(v float64) bool { return 0 <= v }},
		{"dropout", "at least 0 and below 1", t.Dropout, func(v float64) bool { return 0 <= v && v < 1 }},
	} {
		if number.value != nil && !number.fits(*number.value) {
			f.Add(path+"."+number.name, "must be %s, not %v", number.want, *number.value)
		}
	}
	for _, word := range []struct {
		name    string
		value   *string
		allowed []string
	}{
		{"device", t.Device, []string{settings.Auto, settings.CPU, settings.CUDA}},
		{"precision", t.Precision, []string{settings.Auto, settings.FP32, settings.BF16}},
		{"recipe", t.Recipe, []string{settings.DefaultRecipe, settings.VerbalisedRecipe, settings.PrintedRecipe}},
		{"without", t.Without, append([]string{settings.Nothing}, settings.Ablations...)},
		{"metric", t.Metric, metrics},
	} {
		if word.value != nil {
			f.OneOf(path+"."+word.name, *word.value, word.allowed...)
		}
	}
	if t.CheckpointEvery != nil && t.CheckpointEvery.Duration <= 0 {
		f.Add(path+".checkpointEvery", "must be longer than 0s")
	}
}

func (r *Resources) validate(f *strict.Faults, path string) {
	validateResourceList(f, path+".limits", r.Limits)
	validateResourceList(f, path+".requests", r.Requests)
}

func validateResourceList(f *strict.Faults, list string, resources corev1.ResourceList) {
	common := []string{"cpu", "memory", "ephemeral-storage", string(GPU)}
	for _, key := range slices.Sorted(maps.Keys(resources)) {
		name, amount := string(key), resources[key]
		path := list + "." + name
		// Clusters define their own resources, but a misspelt GPU would quietly train on the CPU.
		custom := strings.Contains(name, "/") || strings.HasPrefix(name, corev1.ResourceHugePagesPrefix)
		switch {
		case !slices.Contains(common, name) && (!custom || strict.NearMiss(name, []string{string(GPU)}) != ""):
			f.Add(path, "unknown resource; %s", strict.Suggest(name, common))
		case amount.Sign() < 0:
			f.Add(path, "must not be negative")
		case key == GPU && amount.Sign() > 0 && amount.CmpInt64(1) != 0:
			f.Add(path, "must be 0 or 1: each model trains on one GPU, and further GPUs train other models at the same time")
		}
	}
}

func kindNames() []string {
	names := make([]string, len(settings.Kinds))
	for i, kind := range settings.Kinds {
		names[i] = kind.Name
	}
	return names
}
