package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// GroupVersion is where the API server serves these types.
var GroupVersion = schema.GroupVersion{Group: "eventsmith.dev", Version: "v1alpha1"}

// The labels of the Jobs and pods that the operator makes.
const (
	// LabelExperiment and LabelExtraction hold the owner's name, cut to the length of a label.
	LabelExperiment = "eventsmith.dev/experiment"
	LabelExtraction = "eventsmith.dev/extraction"
	// LabelOwner holds the owner's UID.
	LabelOwner = "eventsmith.dev/owner"
	// LabelStep holds the step's name, cut likewise, and LabelAttempt the attempt's number.
	LabelStep    = "eventsmith.dev/step"
	LabelAttempt = "eventsmith.dev/attempt"
)

// AddToScheme registers the types with a client.
func AddToScheme(s *runtime.Scheme) error {
	s.AddKnownTypes(GroupVersion, &Experiment{}, &ExperimentList{}, &Extraction{}, &ExtractionList{})
	metav1.AddToGroupVersion(s, GroupVersion)
	return nil
}

// ExperimentList is a list of Experiments.
//
// +kubebuilder:object:root=true
type ExperimentList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Experiment `json:"items"`
}

// ExtractionList is a list of Extractions.
//
// +kubebuilder:object:root=true
type ExtractionList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []Extraction `json:"items"`
}
