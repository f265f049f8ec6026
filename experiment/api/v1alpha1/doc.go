// Package v1alpha1 defines the Experiment, and reads, defaults and validates it for every engine.
//
// +kubebuilder:object:generate=true
// +groupName=eventsmith.dev
package v1alpha1

//go:generate go run sigs.k8s.io/controller-tools/cmd/controller-gen@v0.23.0 object paths=.
