package v1alpha1

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"eventsmith.dev/eventsmith/experiment/api/strict"
)

// mostValues bounds each list of a grid.
const mostValues = 16

// Grid lists values to try. Every combination is a point, which is trained with every seed.
type Grid struct {
	// Encoder lists encoders to try.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MinLength=1
	Encoder []string `json:"encoder,omitempty"`
	// Epochs lists values of training.epochs.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:Minimum=0
	Epochs []int `json:"epochs,omitempty"`
	// BatchSize lists values of training.batchSize.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:Minimum=1
	BatchSize []int `json:"batchSize,omitempty"`
	// EncoderRate lists values of training.encoderRate.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:Minimum=0
	// +kubebuilder:validation:items:Maximum=1
	EncoderRate []float64 `json:"encoderRate,omitempty"`
	// HeadRate lists values of training.headRate.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:Minimum=0
	// +kubebuilder:validation:items:ExclusiveMinimum=true
	// +kubebuilder:validation:items:Maximum=1
	HeadRate []float64 `json:"headRate,omitempty"`
	// Warmup lists values of training.warmup.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:Minimum=0
	// +kubebuilder:validation:items:Maximum=1
	Warmup []float64 `json:"warmup,omitempty"`
	// WeightDecay lists values of training.weightDecay.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:Minimum=0
	// +kubebuilder:validation:items:Maximum=1
	WeightDecay []float64 `json:"weightDecay,omitempty"`
	// ClipNorm lists values of training.clipNorm.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:Minimum=0
	ClipNorm []float64 `json:"clipNorm,omitempty"`
	// Dropout lists values of training.dropout.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:Minimum=0
	// +kubebuilder:validation:items:Maximum=1
	// +kubebuilder:validation:items:ExclusiveMaximum=true
	Dropout []float64 `json:"dropout,omitempty"`
	// WindowTokens lists values of training.windowTokens.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:Minimum=16
	WindowTokens []int `json:"windowTokens,omitempty"`
}

// axis is one list of a grid. Its field has the name of the one in Model or Training that it sets.
type axis struct {
	field  reflect.StructField
	values reflect.Value
}

// axes gives the lists that the grid has.
func (g *Grid) axes() (axes []axis) {
	for field, values := range reflect.ValueOf(g).Elem().Fields() {
		if !values.IsNil() {
			axes = append(axes, axis{field, values})
		}
	}
	return axes
}

// with gives the model with the axis's value at that position.
func (a axis) with(m Model, at int) Model {
	if value := a.values.Index(at); a.field.Name == "Encoder" {
		m.Encoder = value.String()
	} else {
		reflect.ValueOf(&m.Training).Elem().FieldByName(a.field.Name).Set(value.Addr())
	}
	return m
}

// size counts the points without making them. It counts a list that is too long as the longest allowed.
func (g *Grid) size() int {
	points := 1
	for _, a := range g.axes() {
		points *= min(max(1, a.values.Len()), mostValues)
	}
	return points
}

// points gives the model as it is at each point of its grid. The last list varies fastest.
func (m Model) points() []Model {
	points := []Model{m}
	for _, a := range m.Grid.axes() {
		var next []Model
		for _, point := range points {
			for at := range a.values.Len() {
				next = append(next, a.with(point, at))
			}
		}
		points = next
	}
	return points
}

func (g *Grid) validate(f *strict.Faults, path string) {
	for _, a := range g.axes() {
		name, _, _ := strings.Cut(a.field.Tag.Get("json"), ",")
		list, count := path+"."+name, a.values.Len()
		if f.AtMost(list, "values", count, mostValues); count > mostValues {
			continue
		}
		if count == 0 {
			f.Add(list, "is empty; list the values to try, or remove this field")
		}
		seen := map[any]bool{}
		for at := range count {
			item, value := fmt.Sprintf("%s[%d]", list, at), a.values.Index(at).Interface()
			var own strict.Faults
			point := a.with(Model{}, at)
			switch point.Training.validate(&own, ""); {
			case own != nil:
				f.Add(item, "%s", own[0].Message)
			case value == "":
				f.Add(item, "is empty")
			case seen[value]:
				f.Add(item, "is listed twice")
			}
			seen[value] = true
		}
	}
}

// ownSettings gives, by their names in the file, the settings that the model gives itself and that shape it.
func (m Model) ownSettings() map[string]string {
	m.Training.CheckpointEvery = nil
	var fields map[string]any
	text, _ := json.Marshal(m.Training) // only a NaN could fail, and a spec comes from JSON, which has none
	_ = json.Unmarshal(text, &fields)
	if m.Encoder != "" {
		fields["encoder"] = m.Encoder
	}
	if len(fields) == 0 {
		return nil
	}
	own := map[string]string{}
	for name, value := range fields {
		own[name] = fmt.Sprint(value)
	}
	return own
}
