package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// Extraction runs a trained model over many documents, in parallel.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
type Extraction struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says what to extract from, and with which model.
	Spec ExtractionSpec `json:"spec"`
	// Status says how far the extraction has come.
	// +optional
	Status ExtractionStatus `json:"status,omitzero"`
}

// ExtractionSpec says what to extract from, and with which model.
type ExtractionSpec struct {
	// Model is the model.
	Model string `json:"model"`
	// Input is an s3:// object or prefix.
	Input string `json:"input"`
	// Output is the s3:// prefix that gets the results.
	Output string `json:"output"`
	// Parallelism is how many pods work at once. The default is 1.
	// +optional
	Parallelism *int `json:"parallelism,omitempty"`
	// Resources applies to each pod that extracts.
	// +optional
	Resources Resources `json:"resources,omitzero"`
	// Pod holds the settings of every pod.
	// +optional
	Pod Pod `json:"pod,omitzero"`
}

// ExtractionStatus says how far an extraction has come.
type ExtractionStatus struct {
	Summary `json:",inline"`
}
