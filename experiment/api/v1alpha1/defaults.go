package v1alpha1

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"eventsmith.dev/eventsmith/trainer/score"
	"eventsmith.dev/eventsmith/trainer/settings"
)

const defaultCheckpointEvery = 5 * time.Minute

// Default fills in what the file may leave out, but for the settings that Resolve gives per model.
func (e *Experiment) Default() {
	s := &e.Spec
	s.Data.Unit = cmp.Or(s.Data.Unit, UnitDocument)
	s.Metric = cmp.Or(s.Metric, score.Best)
	if len(s.Seeds) == 0 {
		s.Seeds = []int64{1}
	}
	if len(s.Models) == 0 {
		for _, kind := range settings.DefaultKinds {
			s.Models = append(s.Models, Model{Kind: kind.Name})
		}
	}
	for i := range s.Models {
		s.Models[i].Name = cmp.Or(s.Models[i].Name, s.Models[i].Kind)
	}
}

// Resolved is a model, or one point of its grid, with every default and override applied.
//
// +kubebuilder:object:generate=false
type Resolved struct {
	Name string        `json:"name"`
	Kind settings.Kind `json:"kind"`
	// Encoder is as the user wrote it, and empty for a kind that uses none.
	Encoder         string            `json:"encoder,omitempty"`
	Settings        settings.Training `json:"settings"`
	CheckpointEvery time.Duration     `json:"checkpointEvery"`
	Resources       Resources         `json:"resources,omitzero"`
	// Own holds the settings that the file gives to this model or point alone, by their names there.
	Own map[string]string `json:"own,omitempty"`
}

// Pretrained reports whether the model starts from its encoder's weights.
func (r Resolved) Pretrained() bool { return r.Kind.Pretrained(r.Encoder) }

// Resolve gives all that a defaulted, valid spec trains with each seed.
func (s *Spec) Resolve() (all []Resolved) {
	for _, m := range s.Models {
		all = append(all, s.Points(m)...)
	}
	return all
}

// Points resolves one of the spec's models at each point of its grid. Without a grid it has one.
func (s *Spec) Points(m Model) (points []Resolved) {
	for _, point := range m.points() {
		points = append(points, s.resolve(point))
	}
	return points
}

// VariantOf names the first model of m's kind, or is empty if that is m itself.
func (s *Spec) VariantOf(m Model) string {
	first := s.Models[slices.IndexFunc(s.Models, func(other Model) bool { return other.Kind == m.Kind })]
	if first.Name == m.Name {
		return ""
	}
	return first.Name
}

// Fuses reports whether the named model or external system may be a member of a fusion.
func (s *Spec) Fuses(name string) bool {
	if !ptr.Deref(s.Fuse, true) {
		return false
	}
	for _, m := range s.Models {
		if m.Name == name {
			return ptr.Deref(m.Fuse, s.VariantOf(m) == "")
		}
	}
	return slices.ContainsFunc(s.External, func(e External) bool { return e.Name == name && ptr.Deref(e.Fuse, true) })
}

// EncoderField is a place where a spec names an encoder.
//
// +kubebuilder:object:generate=false
type EncoderField struct {
	Path     string
	Location *string
}

// EncoderFields gives all such places, even those that are empty.
func (s *Spec) EncoderFields() []EncoderField {
	fields := []EncoderField{{"spec.encoder", &s.Encoder}}
	for i := range s.Models {
		m, path := &s.Models[i], fmt.Sprintf("spec.models[%d]", i)
		fields = append(fields, EncoderField{path + ".encoder", &m.Encoder})
		for j := range m.Grid.Encoder {
			fields = append(fields, EncoderField{fmt.Sprintf("%s.grid.encoder[%d]", path, j), &m.Grid.Encoder[j]})
		}
	}
	return fields
}

func (s *Spec) resolve(m Model) Resolved {
	kind, _ := settings.KindNamed(m.Kind)
	r := Resolved{Name: m.Name, Kind: kind, CheckpointEvery: defaultCheckpointEvery, Own: m.ownSettings()}
	r.Resources.Limits = merge(s.Resources.Limits, m.Resources.Limits)
	r.Resources.Requests = merge(s.Resources.Requests, m.Resources.Requests)
	if kind.UsesEncoder {
		r.Encoder = cmp.Or(m.Encoder, s.Encoder)
	}

	// The recipe comes first, as it changes the other defaults.
	var recipe string
	if hasRecipes(kind) {
		override(&recipe, cmp.Or(m.Training.Recipe, s.Training.Recipe))
	}
	r.Settings = settings.Defaults(kind, r.Encoder, recipe)
	r.Settings.Metric = s.Metric
	s.Training.apply(&r)
	m.Training.apply(&r)

	// The usual metric has one spelling, so that naming it does not train a model again.
	if kind.Task == settings.Classifier || r.Settings.Metric == score.Best {
		r.Settings.Metric = ""
	}
	// So has a model from which nothing is left out. The printed recipe has no links to leave out.
	if w := r.Settings.Without; !hasRecipes(kind) || w == settings.Nothing || w == settings.Links && recipe == settings.PrintedRecipe {
		r.Settings.Without = ""
	}
	// And one without pretrained weights, whatever rate those would have had.
	if !r.Pretrained() {
		r.Settings.EncoderRate = settings.Defaults(kind, r.Encoder, recipe).EncoderRate
	}
	if r.Settings.Device == settings.Auto && r.Resources.WantsGPU() {
		r.Settings.Device = settings.CUDA
	}
	// What one level says is honoured, and a model's word stands over the experiment's.
	if device := m.Training.Device; device != nil && *device == settings.CPU && !m.Resources.WantsGPU() {
		delete(r.Resources.Limits, GPU)
		delete(r.Resources.Requests, GPU)
	}
	return r
}

func hasRecipes(kind settings.Kind) bool { return kind.Task == settings.Joint }

func (t *Training) apply(r *Resolved) {
	s := &r.Settings
	override(&s.Epochs, t.Epochs)
	override(&s.BatchSize, t.BatchSize)
	override(&s.EncoderRate, t.EncoderRate)
	override(&s.HeadRate, t.HeadRate)
	s.UsualEncoderRate, s.UsualHeadRate = s.UsualEncoderRate && t.EncoderRate == nil, s.UsualHeadRate && t.HeadRate == nil
	override(&s.Warmup, t.Warmup)
	override(&s.WeightDecay, t.WeightDecay)
	override(&s.ClipNorm, t.ClipNorm)
	override(&s.Dropout, t.Dropout)
	override(&s.Patience, t.Patience)
	override(&s.WindowTokens, t.WindowTokens)
	override(&s.Device, t.Device)
	override(&s.Precision, t.Precision)
	override(&s.Without, t.Without)
	override(&s.Metric, t.Metric)
	if t.CheckpointEvery != nil {
		r.CheckpointEvery = t.CheckpointEvery.Duration
	}
}

func override[T any](setting, given *T) {
	if given != nil {
		*setting = *given
	}
}

func merge(base, over corev1.ResourceList) corev1.ResourceList {
	merged := corev1.ResourceList{}
	maps.Copy(merged, base)
	maps.Copy(merged, over)
	return merged
}
