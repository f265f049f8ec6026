package v1alpha1

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"eventsmith.dev/eventsmith/experiment/bus"
)

// Phase is where an experiment or an extraction stands, in one word.
type Phase string

// The phases.
const (
	// Pending means that no step has started.
	Pending   Phase = "Pending"
	Running   Phase = "Running"
	Suspended Phase = "Suspended"
	Complete  Phase = "Complete"
	// Partial means that there is a report, which goes without the models that failed.
	Partial Phase = "Partial"
	// Failed means that there is no result.
	Failed Phase = "Failed"
)

// Finished reports whether nothing more will happen unless the spec changes.
func (p Phase) Finished() bool { return p == Complete || p == Partial || p == Failed }

// The types of conditions.
const (
	ConditionComplete = "Complete"
	// ConditionFailed is true in the phases Failed and Partial.
	ConditionFailed    = "Failed"
	ConditionSuspended = "Suspended"
	// ConditionBlocked is true while a step cannot start, and has that step's reason.
	ConditionBlocked = "Blocked"
)

// The reasons why a step waits in the ordinary course of things.
const (
	ReasonStarting      = "Starting"
	ReasonParallelLimit = "ParallelLimit"
	ReasonSuspended     = "Suspended"
)

// The reasons why a step is blocked.
const (
	ReasonNoFreeGPU        = "NoFreeGPU"
	ReasonUnschedulable    = "Unschedulable"
	ReasonQueued           = "Queued"
	ReasonQuotaExceeded    = "QuotaExceeded"
	ReasonImagePull        = "ImagePull"
	ReasonMissingSecret    = "MissingSecret"
	ReasonCannotStart      = "CannotStart"
	ReasonStoreUnavailable = "StoreUnavailable"
	// ReasonNoModel is for an Extraction whose experiment has no result yet.
	ReasonNoModel = "NoModel"
)

// The reasons why an attempt ended without a result.
const (
	ReasonInterrupted = "Interrupted"
	ReasonOutOfMemory = "OutOfMemory"
	ReasonOutOfDisk   = "OutOfDisk"
	ReasonBadInput    = "BadInput"
	ReasonCrashed     = "Crashed"
	// ReasonStorage is for a store or disk that refuses the worker, or is full.
	ReasonStorage = "StorageRefused"
)

// The reasons why a spec is refused.
const (
	ReasonInvalidSpec = "InvalidSpec"
	ReasonNotAllowed  = "NotAllowed"
)

// Summary is the part of a status that Experiments and Extractions share.
type Summary struct {
	// Phase is Pending, Running, Suspended, Complete, Partial (a report without the models that
	// failed) or Failed.
	// +optional
	Phase Phase `json:"phase,omitempty"`
	// Reason is, in one word, why the work is blocked or has failed.
	// +optional
	Reason string `json:"reason,omitempty"`
	// Message says why the work is blocked or has failed, and what to do.
	// +optional
	Message string `json:"message,omitempty"`
	// Progress is the parts done out of all, such as 3/11.
	// +optional
	Progress string `json:"progress,omitempty"`
	// ObservedGeneration is the generation of the spec that this status describes.
	// +optional
	ObservedGeneration int64 `json:"observedGeneration,omitempty"`
	// SpecDigest changes with every edit that may change the steps or their pods.
	// +optional
	SpecDigest string `json:"specDigest,omitempty"`
	// Revision is the generation of the last such edit.
	// +optional
	Revision int64 `json:"revision,omitempty"`
	// Conditions are Complete, Failed, Suspended and Blocked.
	// +optional
	// +listType=map
	// +listMapKey=type
	Conditions []metav1.Condition `json:"conditions,omitempty"`
	// StartTime is when the work was taken up.
	// +optional
	StartTime *metav1.Time `json:"startTime,omitempty"`
	// EndTime is when the work finished.
	// +optional
	EndTime *metav1.Time `json:"endTime,omitempty"`
}

// Status says how far an experiment has come. An engine fills Run, Steps and the best model, and
// Summarize does the rest.
type Status struct {
	Summary `json:",inline"`
	// Run identifies the experiment's events on NATS and its logs in the store.
	// +optional
	Run string `json:"run,omitempty"`
	// StepsDone counts the steps that have their result.
	// +optional
	StepsDone int `json:"stepsDone,omitempty"`
	// StepsTotal counts the steps that are to have one.
	// +optional
	StepsTotal int `json:"stepsTotal,omitempty"`
	// BestModel is the model that the report finds best on dev.
	// +optional
	BestModel string `json:"bestModel,omitempty"`
	// BestScore is that model's dev score, from 0 to 100.
	// +optional
	BestScore *float64 `json:"bestScore,omitempty"`
	// Steps lists prepare, the trainings, the fusions and last the report.
	// +optional
	// +listType=atomic
	Steps []StepStatus `json:"steps,omitempty"`
}

// StepStatus says where one step stands.
type StepStatus struct {
	// Name is unique within the experiment.
	Name string `json:"name"`
	// Key is where the store holds the step's result. It is known once prepare is done.
	// +optional
	Key string `json:"key,omitempty"`
	// Needs names the steps that must be done first.
	// +optional
	Needs []string `json:"needs,omitempty"`
	// State is waiting, running, retrying, done, cached, failed, skipped or stopped.
	State bus.State `json:"state"`
	// Reason is, in one word, why the step waits, is tried again or has failed.
	// +optional
	Reason string `json:"reason,omitempty"`
	// Message says the same in full, and what to do.
	// +optional
	Message string `json:"message,omitempty"`
	// Attempts is the number of the latest attempt. It goes on counting when the spec is edited.
	// +optional
	Attempts int `json:"attempts,omitempty"`
	// Exits holds the exit codes of the attempts that failed. Interruptions are not among them.
	// +optional
	Exits []int `json:"exits,omitempty"`
	// Job names the Job of the attempt that is under way.
	// +optional
	Job string `json:"job,omitempty"`
	// Node is where the latest attempt ran.
	// +optional
	Node string `json:"node,omitempty"`
	// StartTime is when the step first began to run.
	// +optional
	StartTime *metav1.Time `json:"startTime,omitempty"`
	// EndTime is when the step was done or failed.
	// +optional
	EndTime *metav1.Time `json:"endTime,omitempty"`
	// RetryTime is when the next attempt may start.
	// +optional
	RetryTime *metav1.Time `json:"retryTime,omitempty"`
	// Epoch is the epoch that a training is in, from 1.
	// +optional
	Epoch int `json:"epoch,omitempty"`
	// Epochs is the most epochs that it will take.
	// +optional
	Epochs int `json:"epochs,omitempty"`
	// Loss is the mean over the latest batches.
	// +optional
	Loss *float64 `json:"loss,omitempty"`
	// Dev is the latest dev score, from 0 to 100.
	// +optional
	Dev *float64 `json:"dev,omitempty"`
	// SecondsLeft estimates how long the training will still take.
	// +optional
	SecondsLeft int `json:"secondsLeft,omitempty"`
}
