package v1alpha1

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The apiVersion and kind of an experiment file.
const (
	APIVersion = "eventsmith.dev/v1alpha1"
	Kind       = "Experiment"
)

// The names of the fused models, which no other model may take.
const (
	// MFHEE fuses the baselines.
	MFHEE = "mfhee"
	// Ensemble fuses the baselines and ODEE.
	Ensemble = "ensemble"
	// MFEE is MFHEE without its hierarchy: it fuses the taggers alone.
	MFEE = "mfee"
	// HEE is MFHEE without its fusion: the best classifier gates the best tagger.
	HEE = "hee"
	// Combined fuses the members of Ensemble and other systems' predictions. It has no model folder.
	Combined = "combined"
)

// Fused lists them.
var Fused = []string{MFHEE, Ensemble, MFEE, HEE, Combined}

// The values of Data.Unit.
const (
	UnitDocument = "document"
	UnitSentence = "sentence"
)

// GPU is the resource that asks for a GPU.
const GPU corev1.ResourceName = "nvidia.com/gpu"

// Experiment trains event extractors on one corpus, fuses them and reports their scores.
//
// +kubebuilder:object:root=true
// +kubebuilder:subresource:status
// +kubebuilder:resource:shortName=exp,categories=eventsmith
// +kubebuilder:printcolumn:name=Phase,type=string,JSONPath=.status.phase
// +kubebuilder:printcolumn:name=Steps,type=string,JSONPath=.status.progress
// +kubebuilder:printcolumn:name=Best,type=string,JSONPath=.status.bestModel
// +kubebuilder:printcolumn:name=Score,type=number,JSONPath=.status.bestScore
// +kubebuilder:printcolumn:name=Reason,type=string,JSONPath=.status.reason
// +kubebuilder:printcolumn:name=Age,type=date,JSONPath=.metadata.creationTimestamp
// +kubebuilder:printcolumn:name=Message,type=string,JSONPath=.status.message,priority=1
type Experiment struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	// Spec says what to train, and on what.
	Spec Spec `json:"spec"`
	// Status says how far the experiment has come.
	// +optional
	Status Status `json:"status,omitzero"`
}

// Spec says what to train, and on what.
//
// +kubebuilder:validation:XValidation:rule="(has(self.encoder) && size(self.encoder) > 0) || (has(self.models) && size(self.models) > 0 && self.models.all(m, m.kind in ['rnn-attention', 'idcnn'] || (has(m.encoder) && size(m.encoder) > 0) || (has(m.grid) && has(m.grid.encoder))))",message="is required: give a hub id such as google-bert/bert-base-cased, an s3:// prefix, or scratch for a small encoder that needs no download",fieldPath=".encoder"
// +kubebuilder:validation:XValidation:rule="!has(self.training) || !has(self.training.recipe) || !has(self.models) || size(self.models) == 0 || self.models.exists(m, m.kind == 'odee')",message="only odee has recipes, and no model is of that kind",fieldPath=".training.recipe"
// +kubebuilder:validation:XValidation:rule="!has(self.training) || !has(self.training.without) || !has(self.models) || size(self.models) == 0 || self.models.exists(m, m.kind == 'odee')",message="only odee has ablations, and no model is of that kind",fieldPath=".training.without"
// +kubebuilder:validation:XValidation:rule="!has(self.ablations) || !('mfee' in self.ablations) || !has(self.models) || size(self.models) == 0 || size(self.models.filter(m, m.kind in ['bert-bilstm-crf', 'idcnn', 'bert-globalpointer'] && m.?fuse.orValue(true))) > 1",message="mfee needs at least two taggers among the models that are fused: bert-bilstm-crf, idcnn or bert-globalpointer",fieldPath=".ablations"
// +kubebuilder:validation:XValidation:rule="!has(self.ablations) || !('hee' in self.ablations) || !has(self.models) || size(self.models) == 0 || (self.models.exists(m, m.kind in ['rnn-attention', 'bert-rcnn', 'ernie-dpcnn'] && m.?fuse.orValue(true)) && self.models.exists(m, m.kind in ['bert-bilstm-crf', 'idcnn', 'bert-globalpointer'] && m.?fuse.orValue(true)))",message="hee needs a classifier and a tagger among the models that are fused, such as bert-rcnn and idcnn",fieldPath=".ablations"
// +kubebuilder:validation:XValidation:rule="!has(self.ablations) || size(self.ablations) == 0 || !has(self.fuse) || self.fuse",message="are fused models, and fuse is false; remove one of the two",fieldPath=".ablations"
// +kubebuilder:validation:XValidation:rule="!has(self.models) || self.models.map(m, has(m.grid) ? size(m.grid.?encoder.orValue(['e'])) * size(m.grid.?epochs.orValue([0])) * size(m.grid.?batchSize.orValue([0])) * size(m.grid.?encoderRate.orValue([0.0])) * size(m.grid.?headRate.orValue([0.0])) * size(m.grid.?warmup.orValue([0.0])) * size(m.grid.?weightDecay.orValue([0.0])) * size(m.grid.?clipNorm.orValue([0.0])) * size(m.grid.?dropout.orValue([0.0])) * size(m.grid.?windowTokens.orValue([0])) : 1).sum() * (has(self.seeds) && size(self.seeds) > 0 ? size(self.seeds) : 1) <= 500",message="may have at most 500 trainings (models and grid points, times seeds); try fewer, or split the experiment",fieldPath=".models"
// +kubebuilder:validation:XValidation:rule="!has(self.external) || self.external.all(e, has(self.models) && size(self.models) > 0 ? !self.models.exists(m, (has(m.name) && size(m.name) > 0 ? m.name : m.kind) == e.name) : !(e.name in ['odee', 'rnn-attention', 'bert-rcnn', 'ernie-dpcnn', 'bert-bilstm-crf', 'idcnn', 'bert-globalpointer']))",message="a system has the name of a model; give each its own",fieldPath=".external"
type Spec struct {
	// Data locates the annotated corpus.
	Data Data `json:"data"`
	// Encoder is a hub id, a folder, an s3:// prefix, or "scratch" for a small encoder that needs
	// no download. Models that use an encoder and name none take this one.
	// +optional
	Encoder string `json:"encoder,omitempty"`
	// Models lists what to train. The default is ODEE and the six baselines of MFHEE.
	// +optional
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:XValidation:rule="self.all(a, self.exists_one(b, (has(a.name) && size(a.name) > 0 ? a.name : a.kind) == (has(b.name) && size(b.name) > 0 ? b.name : b.kind)))",message="two models have the same name, which by default is their kind; give each its own"
	Models []Model `json:"models,omitempty"`
	// Ablations adds halves of MFHEE to the results, made from the same trained models: mfee has no
	// level of event types, and hee no fusion.
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=2
	// +kubebuilder:validation:items:Enum=mfee;hee
	Ablations []string `json:"ablations,omitempty"`
	// External lists other systems, whose predictions are scored and compared beside the models'.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=16
	External []External `json:"external,omitempty"`
	// Fuse says whether any fused model is made. The default is true.
	// +optional
	Fuse *bool `json:"fuse,omitempty"`
	// Training overrides the default settings of every model.
	// +optional
	Training Training `json:"training,omitzero"`
	// Seeds trains every model once for each seed. The default is [1].
	// +optional
	// +listType=set
	// +kubebuilder:validation:MaxItems=64
	// +kubebuilder:validation:items:Minimum=0
	Seeds []int64 `json:"seeds,omitempty"`
	// Resources applies to each training step.
	// +optional
	Resources Resources `json:"resources,omitzero"`
	// Metric is the dev score that picks epochs, thresholds, seeds and the best model. The default,
	// "best", is the mean of TC and AC+, or AC for a corpus without triggers, TC for one without
	// arguments, and ETI for one without either.
	// +optional
	// +kubebuilder:validation:Enum=best;TI;TC;AI;AC;"AI+";"AC+";Event;ETI
	Metric string `json:"metric,omitempty"`
	// Schema renames and drops labels, limits roles and sets the types' words. Without it, all come
	// from the data.
	// +optional
	Schema Schema `json:"schema,omitzero"`
	// Suspend stops the experiment's pods, which save checkpoints. Unset it to go on from those.
	// +optional
	Suspend bool `json:"suspend,omitempty"`
	// TTLSecondsAfterFinished deletes the Experiment this long after it has finished. Its results
	// stay in the store.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=2147483647
	TTLSecondsAfterFinished *int32 `json:"ttlSecondsAfterFinished,omitempty"`
	// Rerun is any text. Changing it reads the data again and retries the steps that failed, as any
	// other edit would. Steps whose inputs are the same are not run again.
	// +optional
	Rerun string `json:"rerun,omitempty"`
	// MaxParallel is the most steps that have a pod at once. The default is no limit.
	// +optional
	// +kubebuilder:validation:Minimum=1
	MaxParallel *int `json:"maxParallel,omitempty"`
	// Pod holds the settings of every step's pod. A local run ignores them.
	// +optional
	Pod Pod `json:"pod,omitzero"`
}

// Data locates the corpus and says how to read it. Paths are relative to the experiment file.
//
// +kubebuilder:validation:XValidation:rule="!has(self.sha256) || !has(self.sha256.dev) || size(self.sha256.dev) == 0 || (has(self.dev) && size(self.dev) > 0)",message="there is no data.dev to check; name one, or remove this field",fieldPath=".sha256.dev"
// +kubebuilder:validation:XValidation:rule="!has(self.sha256) || !has(self.sha256.test) || size(self.sha256.test) == 0 || (has(self.test) && size(self.test) > 0)",message="there is no data.test to check; name one, or remove this field",fieldPath=".sha256.test"
type Data struct {
	// Train is what the models learn from.
	// +kubebuilder:validation:MinLength=1
	Train string `json:"train"`
	// Dev picks epochs and thresholds and fits the fusion. Without it, a tenth of train is cut off.
	// +optional
	Dev string `json:"dev,omitempty"`
	// Test is only scored, never used to choose anything. Without it, a tenth of train is cut off.
	// +optional
	Test string `json:"test,omitempty"`
	// Format names the corpus format. The default is to recognise it from the content.
	// +optional
	Format string `json:"format,omitempty"`
	// Unit is "document", the default, or "sentence" to make each sentence a document.
	// +optional
	// +kubebuilder:validation:Enum=document;sentence
	Unit string `json:"unit,omitempty"`
	// GroupBy keeps the documents of one patient or article together when a split is cut. It names
	// a field of the records or, with parentheses, is a regular expression on the id whose first
	// group is the key.
	// +optional
	GroupBy string `json:"groupBy,omitempty"`
	// TextField names the field of JSON records that holds the text, if it is not the format's own.
	// For Label Studio it is a field of each task's data.
	// +optional
	TextField string `json:"textField,omitempty"`
	// Encoding is the files' character encoding, such as gbk or windows-1252. The default is UTF-8.
	// +optional
	Encoding string `json:"encoding,omitempty"`
	// SkipFaulty leaves out and counts the documents that have faults, instead of refusing the corpus.
	// +optional
	SkipFaulty bool `json:"skipFaulty,omitempty"`
	// SHA256 pins the content of the splits.
	// +optional
	SHA256 Checksums `json:"sha256,omitzero"`
}

// Checksums gives the SHA-256 digest, in hexadecimal, that each split's file or archive must have.
type Checksums struct {
	// Train is the digest of data.train.
	// +optional
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9a-fA-F]{64})?$')",message="must be 64 hexadecimal digits, as sha256sum prints them"
	Train string `json:"train,omitempty"`
	// Dev is the digest of data.dev.
	// +optional
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9a-fA-F]{64})?$')",message="must be 64 hexadecimal digits, as sha256sum prints them"
	Dev string `json:"dev,omitempty"`
	// Test is the digest of data.test.
	// +optional
	// +kubebuilder:validation:XValidation:rule="self.matches('^([0-9a-fA-F]{64})?$')",message="must be 64 hexadecimal digits, as sha256sum prints them"
	Test string `json:"test,omitempty"`
}

// Location is where the data of one split lies. Path is empty for a split that is to be cut.
//
// +kubebuilder:object:generate=false
type Location struct{ Split, Path, SHA256 string }

// Locations gives those of train, dev and test.
func (d *Data) Locations() []Location {
	return []Location{{"train", d.Train, d.SHA256.Train}, {"dev", d.Dev, d.SHA256.Dev}, {"test", d.Test, d.SHA256.Test}}
}

// Model is one extractor to train.
//
// +kubebuilder:validation:XValidation:rule="!has(self.encoder) || size(self.encoder) == 0 || !(self.kind in ['rnn-attention', 'idcnn'])",message="this kind learns its own embeddings and takes no encoder; remove this field",fieldPath=".encoder"
// +kubebuilder:validation:XValidation:rule="!has(self.grid) || !has(self.grid.encoder) || !(self.kind in ['rnn-attention', 'idcnn'])",message="this kind learns its own embeddings and takes no encoder; remove this field",fieldPath=".grid.encoder"
// +kubebuilder:validation:XValidation:rule="!has(self.training) || !has(self.training.recipe) || self.kind == 'odee'",message="only odee has recipes; remove this field",fieldPath=".training.recipe"
// +kubebuilder:validation:XValidation:rule="!has(self.training) || !has(self.training.without) || self.kind == 'odee'",message="only odee has ablations; remove this field",fieldPath=".training.without"
// +kubebuilder:validation:XValidation:rule="!has(self.training) || !has(self.training.metric) || self.training.metric == 'ETI' || !(self.kind in ['rnn-attention', 'bert-rcnn', 'ernie-dpcnn'])",message="this kind finds event types only, so its metric is always ETI",fieldPath=".training.metric"
type Model struct {
	// Kind is the architecture: odee, rnn-attention, bert-rcnn, ernie-dpcnn, bert-bilstm-crf, idcnn,
	// bert-globalpointer, bert-softmax, bert-crf or bert-crf-joint.
	// +kubebuilder:validation:Enum=odee;rnn-attention;bert-rcnn;ernie-dpcnn;bert-bilstm-crf;idcnn;bert-globalpointer;bert-softmax;bert-crf;bert-crf-joint
	Kind string `json:"kind"`
	// Name labels the model in the report and names its folders. The default is its kind.
	// +optional
	// +kubebuilder:validation:MaxLength=63
	// +kubebuilder:validation:XValidation:rule="self.matches('^([a-z0-9]([a-z0-9._-]*[a-z0-9])?)?$')",message="names a folder: use up to 63 lower-case letters, digits, '-', '_' and '.', starting and ending with a letter or digit"
	// +kubebuilder:validation:XValidation:rule="!(self in ['mfhee', 'ensemble', 'mfee', 'hee', 'combined'])",message="is the name of a fused model; choose another"
	Name string `json:"name,omitempty"`
	// Encoder replaces the experiment's encoder.
	// +optional
	Encoder string `json:"encoder,omitempty"`
	// Training overrides the experiment's settings, field by field.
	// +optional
	Training Training `json:"training,omitzero"`
	// Grid lists values to try in place of encoder and training. The combination with the highest mean
	// dev score over the seeds becomes the model.
	// +optional
	Grid Grid `json:"grid,omitzero"`
	// Fuse says whether the model joins the fusions. By default the first model of each kind does, and
	// later ones, its variants, do not.
	// +optional
	Fuse *bool `json:"fuse,omitempty"`
	// Resources overrides the experiment's resources, name by name.
	// +optional
	Resources Resources `json:"resources,omitzero"`
}

// Training overrides training settings. A field left out keeps its default, which may depend on
// the model and its encoder; an explicit 0 is 0.
type Training struct {
	// Epochs is the most passes over the training data; 0 picks it from the data's size.
	// +optional
	// +kubebuilder:validation:Minimum=0
	Epochs *int `json:"epochs,omitempty"`
	// BatchSize is the number of windows in one optimiser step.
	// +optional
	// +kubebuilder:validation:Minimum=1
	BatchSize *int `json:"batchSize,omitempty"`
	// EncoderRate is the learning rate of pretrained weights.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1
	EncoderRate *float64 `json:"encoderRate,omitempty"`
	// HeadRate is the learning rate of all other weights.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:ExclusiveMinimum=true
	// +kubebuilder:validation:Maximum=1
	HeadRate *float64 `json:"headRate,omitempty"`
	// Warmup is the share of all steps over which the rates rise, from 0 to 1.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1
	Warmup *float64 `json:"warmup,omitempty"`
	// WeightDecay is AdamW's decoupled weight decay.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1
	WeightDecay *float64 `json:"weightDecay,omitempty"`
	// ClipNorm caps the norm of all gradients together; 0 turns clipping off.
	// +optional
	// +kubebuilder:validation:Minimum=0
	ClipNorm *float64 `json:"clipNorm,omitempty"`
	// Dropout is the share of activations dropped in training, from 0 to below 1.
	// +optional
	// +kubebuilder:validation:Minimum=0
	// +kubebuilder:validation:Maximum=1
	// +kubebuilder:validation:ExclusiveMaximum=true
	Dropout *float64 `json:"dropout,omitempty"`
	// Patience is how many epochs without a better dev score end training; 0 never stops early.
	// +optional
	// +kubebuilder:validation:Minimum=0
	Patience *int `json:"patience,omitempty"`
	// WindowTokens is the most tokens of text that a model sees at once, context included.
	// +optional
	// +kubebuilder:validation:Minimum=16
	WindowTokens *int `json:"windowTokens,omitempty"`
	// Device is auto, cpu or cuda. Auto means cuda where resources ask for a GPU, and otherwise
	// takes a GPU if there is one.
	// +optional
	// +kubebuilder:validation:Enum=auto;cpu;cuda
	Device *string `json:"device,omitempty"`
	// Precision is auto, fp32 or bf16.
	// +optional
	// +kubebuilder:validation:Enum=auto;fp32;bf16
	Precision *string `json:"precision,omitempty"`
	// Recipe is default, verbalised to put the types' words before every text as ODEE's paper does, or
	// printed for ODEE exactly as the paper gives it. Only odee has recipes.
	// +optional
	// +kubebuilder:validation:Enum=default;verbalised;printed
	Recipe *string `json:"recipe,omitempty"`
	// Without leaves one part of ODEE out, to show what it adds: trigger-task, argument-task, sampling
	// or links. The default is nothing. Only odee has ablations.
	// +optional
	// +kubebuilder:validation:Enum=nothing;trigger-task;argument-task;sampling;links
	Without *string `json:"without,omitempty"`
	// Metric is the dev score that picks the best epoch and the thresholds, in place of the
	// experiment's. Classifiers always use ETI.
	// +optional
	// +kubebuilder:validation:Enum=best;TI;TC;AI;AC;"AI+";"AC+";Event;ETI
	Metric *string `json:"metric,omitempty"`
	// CheckpointEvery is the time between checkpoints, such as 90s or 10m. The default is 5m.
	// +optional
	// +kubebuilder:validation:XValidation:rule="duration(self) > duration('0s')",message="must be a time above 0 with its unit, such as 90s or 10m"
	CheckpointEvery *metav1.Duration `json:"checkpointEvery,omitempty"`
}

// Resources is what a training step needs, as in a pod. A local run heeds only nvidia.com/gpu.
type Resources struct {
	// Limits is the most that a step may use.
	// +optional
	// +kubebuilder:validation:XValidation:rule="!('nvidia.com/gpu' in self) || self['nvidia.com/gpu'] in [0, 1] || self['nvidia.com/gpu'] in ['0', '1']",message="nvidia.com/gpu must be 0 or 1: each model runs on one GPU, and further GPUs run other pods at the same time"
	Limits corev1.ResourceList `json:"limits,omitempty"`
	// Requests is what a step is guaranteed.
	// +optional
	// +kubebuilder:validation:XValidation:rule="!('nvidia.com/gpu' in self) || self['nvidia.com/gpu'] in [0, 1] || self['nvidia.com/gpu'] in ['0', '1']",message="nvidia.com/gpu must be 0 or 1: each model runs on one GPU, and further GPUs run other pods at the same time"
	Requests corev1.ResourceList `json:"requests,omitempty"`
}

// WantsGPU reports whether the resources ask for a GPU.
func (r Resources) WantsGPU() bool {
	limit, request := r.Limits[GPU], r.Requests[GPU]
	return limit.Sign() > 0 || request.Sign() > 0
}
