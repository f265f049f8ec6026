package v1alpha1

import (
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"eventsmith.dev/eventsmith/experiment/api/strict"
)

// DataDir is where pods mount Pod.Volume, and so where relative paths start in a cluster.
const DataDir = "/data"

const mostVariables = 64

// Pod holds the settings of every pod, on top of the chart's defaults. A local run ignores them.
type Pod struct {
	// NodeSelector keeps pods on the nodes with these labels.
	// +optional
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// Tolerations let pods run on tainted nodes, such as spot instances.
	// +optional
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
	// Affinity holds scheduling rules, as in a pod.
	// +optional
	Affinity *corev1.Affinity `json:"affinity,omitempty"`
	// PriorityClassName names the pods' PriorityClass.
	// +optional
	PriorityClassName string `json:"priorityClassName,omitempty"`
	// RuntimeClassName names the pods' RuntimeClass, such as nvidia.
	// +optional
	RuntimeClassName string `json:"runtimeClassName,omitempty"`
	// ServiceAccountName gives pods a cloud identity, but no API token. The chart must allow it.
	// +optional
	ServiceAccountName string `json:"serviceAccountName,omitempty"`
	// Env sets environment variables, such as HF_TOKEN. The chart must allow their names and Secrets.
	// +optional
	// +listType=map
	// +listMapKey=name
	// +kubebuilder:validation:MaxItems=64
	Env []Variable `json:"env,omitempty"`
	// Labels are added to pods. The chart must allow those with a prefix, such as example.com/team.
	// +optional
	Labels map[string]string `json:"labels,omitempty"`
	// Annotations are added to pods. The chart must allow those with a prefix.
	// +optional
	Annotations map[string]string `json:"annotations,omitempty"`
	// ImagePullSecrets name Secrets for pulling the worker's image. The chart must allow them.
	// +optional
	ImagePullSecrets []Reference `json:"imagePullSecrets,omitempty"`
	// Volume holds data and encoders. It is mounted read-only at /data, where relative paths start.
	// +optional
	Volume *Volume `json:"volume,omitempty"`
	// QueueName submits each Job to this LocalQueue of Kueue.
	// +optional
	QueueName string `json:"queueName,omitempty"`
}

// Variable is an environment variable.
//
// +kubebuilder:validation:XValidation:rule="!has(self.valueFrom) || !has(self.value) || size(self.value) == 0",message="give either value or valueFrom, not both"
type Variable struct {
	// Name is the variable's name.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
	// Value is taken literally: $(NAME) is not expanded.
	// +optional
	Value string `json:"value,omitempty"`
	// ValueFrom takes the value from a Secret.
	// +optional
	ValueFrom *VariableSource `json:"valueFrom,omitempty"`
}

// VariableSource says where a value comes from.
type VariableSource struct {
	// SecretKeyRef picks one key of a Secret in the same namespace.
	SecretKeyRef SecretKey `json:"secretKeyRef"`
}

// SecretKey is one key of a Secret.
type SecretKey struct {
	// Name is the Secret's name.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
	// Key is the key within it.
	// +kubebuilder:validation:MinLength=1
	Key string `json:"key"`
}

// Reference names an object in the same namespace.
type Reference struct {
	// Name is the object's name.
	// +kubebuilder:validation:MinLength=1
	Name string `json:"name"`
}

// Volume is a PersistentVolumeClaim that holds inputs.
type Volume struct {
	// ClaimName names the claim. The chart must allow it.
	// +kubebuilder:validation:MinLength=1
	ClaimName string `json:"claimName"`
	// SubPath mounts this folder of the volume instead of its root.
	// +optional
	SubPath string `json:"subPath,omitempty"`
}

// Validate adds the faults of the pod settings at path.
func (p *Pod) Validate(f *strict.Faults, path string) {
	f.AtMost(path+".env", "variables", len(p.Env), mostVariables)
	for i, v := range p.Env {
		at := fmt.Sprintf("%s.env[%d]", path, i)
		f.Required(at+".name", v.Name)
		if slices.ContainsFunc(p.Env[:i], func(other Variable) bool { return other.Name == v.Name }) {
			f.Add(at+".name", "%s is set twice", v.Name)
		}
		if v.ValueFrom == nil {
			continue
		}
		f.Required(at+".valueFrom.secretKeyRef.name", v.ValueFrom.SecretKeyRef.Name)
		f.Required(at+".valueFrom.secretKeyRef.key", v.ValueFrom.SecretKeyRef.Key)
		if v.Value != "" {
			f.Add(at, "give either value or valueFrom, not both")
		}
	}
	for i, secret := range p.ImagePullSecrets {
		f.Required(fmt.Sprintf("%s.imagePullSecrets[%d].name", path, i), secret.Name)
	}
	if v := p.Volume; v != nil {
		f.Required(path+".volume.claimName", v.ClaimName)
		if v.SubPath != "" && !fs.ValidPath(strings.TrimSuffix(v.SubPath, "/")) {
			f.Add(path+".volume.subPath", "must be a folder inside the volume, with no leading / and no ..")
		}
	}
	validateLabels(f, path+".labels", p.Labels)
	validateLabels(f, path+".nodeSelector", p.NodeSelector)
}

func validateLabels(f *strict.Faults, path string, labels map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		if problems := append(content.IsLabelKey(key), content.IsLabelValue(labels[key])...); len(problems) > 0 {
			f.Add(path+"."+key, "is not a Kubernetes label: %s", problems[0])
		}
	}
}
