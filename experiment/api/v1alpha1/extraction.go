package v1alpha1

import (
	"cmp"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"eventsmith.dev/eventsmith/experiment/api/strict"
	"eventsmith.dev/eventsmith/trainer/settings"
)

// ExtractionKind is the kind of an Extraction.
const ExtractionKind = "Extraction"

// The steps of an Extraction.
const (
	// StepPlan checks the input and cuts it into shards.
	StepPlan = "plan"
	// StepExtract is the Indexed Job, with one pod for each shard.
	StepExtract = "extract"
)

// Extraction runs a trained model over many documents in the store, in parallel.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:categories=eventsmith
// +kubebuilder:printcolumn:name=Phase,type=string,JSONPath=.status.phase
// +kubebuilder:printcolumn:name=Shards,type=string,JSONPath=.status.progress
// +kubebuilder:printcolumn:name=Documents,type=integer,JSONPath=.status.documentsDone
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=.status.reason
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=.metadata.creationTimestamp
// +kubebuilder:printcolumn:name=Message,type=string,JSONPath=.status.message,priority=1
type Extraction struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says what to extract from, and with which model.
	Spec ExtractionSpec `json:"spec"`
	// Status says how far the extraction has come.
	// +optional
	Status ExtractionStatus `json:"status,omitzero"`
}

// ExtractionSpec says what to extract from, and with which model. Only the API server reads it, so its
// markers are its rules and its defaults.
//
// +kubebuilder:validation:XValidation:rule="!(self.output + '/').startsWith(self.input + '/') && !(self.input + '/').startsWith(self.output + '/')",message="one of input and output lies inside the other; give the output a prefix of its own"
type ExtractionSpec struct {
	// Model is experiment:NAME for an experiment's best model, experiment:NAME/MODEL for another of
	// its models, or the s3:// prefix of a model folder. An experiment is waited for.
	// +kubebuilder:validation:MaxLength=1024
	// +kubebuilder:validation:XValidation:rule="self.matches('^(experiment:[a-z0-9.-]+(/[a-z0-9._-]+)?|s3://.+)$')",message="write experiment:NAME, experiment:NAME/MODEL or s3://bucket/prefix"
	Model string `json:"model"`
	// Input is an object, prefix or glob in the store, or an s3:// location. It holds text files,
	// JSON Lines or CSV.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	Input string `json:"input"`
	// Output is a prefix in the store, or an s3:// location. It gets one JSON Lines file for each
	// shard, in input order, and then _SUCCESS.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=1024
	Output string `json:"output"`
	// Parallelism is how many pods extract at once.
	// +optional
	// +kubebuilder:default=1
	// +kubebuilder:validation:Minimum=1
	// +kubebuilder:validation:Maximum=1000
	Parallelism int `json:"parallelism,omitempty"`
	// TextField names the JSON field or CSV column that holds the text.
	// +optional
	TextField string `json:"textField,omitempty"`
	// Encoding is the input's character encoding, such as gbk. The default is UTF-8.
	// +optional
	Encoding string `json:"encoding,omitempty"`
	// MinConfidence leaves out events and arguments below it, from 0 to 1.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1
	MinConfidence float64 `json:"minConfidence,omitempty"`
	// Device is auto, cpu or cuda. Auto means cuda where resources ask for a GPU.
	// +optional
	// +kubebuilder:validation:Enum=auto;cpu;cuda
	Device string `json:"device,omitempty"`
	// Precision is that of `eventsmith extract`. The default is auto.
	// +optional
	Precision string `json:"precision,omitempty"`
	// Resources applies to each pod that extracts.
	// +optional
	Resources Resources `json:"resources,omitzero"`
	// Pod holds the settings of every pod.
	// +optional
	Pod Pod `json:"pod,omitzero"`
	// Suspend stops the pods. Unset it to go on with the shards that are left.
	// +optional
	Suspend bool `json:"suspend,omitempty"`
	// Rerun is any text. Changing it reads the input again, and extracts the shards that have changed.
	// +optional
	Rerun string `json:"rerun,omitempty"`
	// TTLSecondsAfterFinished deletes the Extraction this long after it has finished. Its output stays.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	TTLSecondsAfterFinished *int32 `json:"ttlSecondsAfterFinished,omitempty"`
}

// ExtractionStatus says how far an extraction has come.
type ExtractionStatus struct {
	Summary `json:",inline"`
	// Model is the one model that all shards use, even where the spec asks for the best.
	// +optional
	Model string `json:"model,omitempty"`
	// Shards counts the parts that the input is cut into.
	// +optional
	Shards int `json:"shards,omitempty"`
	// ShardsDone counts those that the output holds.
	// +optional
	ShardsDone int `json:"shardsDone,omitempty"`
	// Documents counts the input's documents.
	// +optional
	Documents int `json:"documents,omitempty"`
	// DocumentsDone counts those that the output holds.
	// +optional
	DocumentsDone int `json:"documentsDone,omitempty"`
	// Steps lists plan and extract.
	// +optional
	// +listType=atomic
	Steps []StepStatus `json:"steps,omitempty"`
}

// Experiment gives the name of the experiment that the model comes from, if it comes from one.
func (s *ExtractionSpec) Experiment() (string, bool) {
	rest, ok := strings.CutPrefix(s.Model, "experiment:")
	name, _, _ := strings.Cut(rest, "/")
	return name, ok
}

// ResolvedDevice is the device, which a request for a GPU turns from auto into cuda.
func (s *ExtractionSpec) ResolvedDevice() string {
	device := cmp.Or(s.Device, settings.Auto)
	if device == settings.Auto && s.Resources.WantsGPU() {
		return settings.CUDA
	}
	return device
}

// Validate lists the faults that the API server cannot find.
func (s *ExtractionSpec) Validate() strict.Faults {
	var f strict.Faults
	s.Resources.validate(&f, "spec.resources")
	s.Pod.Validate(&f, "spec.pod")
	return f
}
