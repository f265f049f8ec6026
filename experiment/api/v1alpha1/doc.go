// Package v1alpha1 defines the Experiment and the Extraction, and reads, defaults and validates them
// for every engine. The markers on the types say to the API server what Validate says to a local run.
//
// +kubebuilder:object:generate=true
// +groupName=eventsmith.dev
package v1alpha1

//go:generate go run sigs.k8s.io/controller-tools/cmd/controller-gen@v0.23.0 object crd:allowDangerousTypes=true,maxDescLen=190 paths=. output:crd:dir=../../../crds
//go:generate go run ./finishcrds ../../../crds ../../../charts/eventsmith/definitions
