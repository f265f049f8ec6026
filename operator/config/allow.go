package config

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"eventsmith.dev/eventsmith/experiment/api/strict"
	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
)

// Allow lists what a spec may name. An entry is a whole name, or a prefix followed by *.
//
// These are lists of what is allowed because no list of what is dangerous could be whole: a variable
// can load code or send credentials elsewhere, and a label or annotation can have a webhook hand a
// pod an identity, a secret or a volume.
type Allow struct {
	Secrets         []string `json:"secrets"`
	ServiceAccounts []string `json:"serviceAccounts"`
	VolumeClaims    []string `json:"volumeClaims"`
	// Env lists names of variables.
	Env []string `json:"env"`
	// Metadata lists keys of labels and annotations. Those without a prefix need no entry, as
	// Kubernetes leaves them to users.
	Metadata []string `json:"metadata"`
}

// reservedKeys tell Services, NetworkPolicies and controllers whose pod it is. No list can allow them.
var reservedKeys = []string{
	"eventsmith.dev/*", "app.kubernetes.io/name", "app.kubernetes.io/instance", "app.kubernetes.io/component",
	"batch.kubernetes.io/*", "job-name", "controller-uid",
}

var (
	remote = regexp.MustCompile(`^(s3|https?|synthetic)://`)
	// A location may end in #sha256=.
	climbing = regexp.MustCompile(`(^|/)\.\.($|[/#])`)
)

func listed(list []string, name string) bool {
	return slices.ContainsFunc(list, func(entry string) bool {
		prefix, open := strings.CutSuffix(entry, "*")
		return entry == name || open && strings.HasPrefix(name, prefix)
	})
}

// CheckExperiment lists what an experiment's spec reaches for and may not have.
func (c *Config) CheckExperiment(spec *v1alpha1.Spec) strict.Faults {
	f := c.CheckPod(&spec.Pod)
	mounted := c.DataDir(&spec.Pod) != ""
	for _, l := range spec.Data.Locations() {
		checkLocation(&f, "spec.data."+l.Split, l.Path, mounted)
	}
	for i, system := range spec.External {
		for _, l := range system.Locations() {
			checkLocation(&f, fmt.Sprintf("spec.external[%d].%s", i, l.Split), l.Path, mounted)
		}
	}
	for _, field := range spec.EncoderFields() {
		// A hub id looks like a relative path, and needs no volume.
		checkLocation(&f, field.Path, *field.Location, mounted || !path.IsAbs(*field.Location))
	}
	return f
}

// DataDir is where relative paths start in a pod with these settings, or "" if it has no data volume.
func (c *Config) DataDir(pod *v1alpha1.Pod) string {
	if pod.Volume == nil && c.Worker.Pod.Volume == nil {
		return ""
	}
	return v1alpha1.DataDir
}

// checkLocation keeps a spec from the rest of a pod's files, such as /proc and mounted tokens. It
// never repeats the location, which may be a signed URL.
func checkLocation(f *strict.Faults, field, location string, mounted bool) {
	switch {
	case location == "":
	case climbing.MatchString(location):
		f.Add(field, "may not hold .. in a cluster; name the place itself, or upload it with `eventsmith submit`")
	case remote.MatchString(location):
	case !mounted:
		f.Add(field, "is a path, and pods cannot see your files; upload them with `eventsmith submit FILE`, give an s3:// or https:// location, or set spec.pod.volume")
	case path.IsAbs(location) && !strings.HasPrefix(location+"/", v1alpha1.DataDir+"/"):
		f.Add(field, "lies outside %s, where spec.pod.volume is mounted", v1alpha1.DataDir)
	}
}

// CheckPod lists what a spec's pod settings reach for and may not have.
func (c *Config) CheckPod(pod *v1alpha1.Pod) strict.Faults {
	var f strict.Faults
	check := func(field, name, value string, list []string) {
		if name != "" && !listed(list, name) {
			f.Add("spec.pod."+field, "%s is not allowed; ask for it to be added to the chart's value allow.%s", name, value)
		}
	}
	check("serviceAccountName", pod.ServiceAccountName, "serviceAccounts", c.Allow.ServiceAccounts)
	if pod.Volume != nil {
		check("volume.claimName", pod.Volume.ClaimName, "volumeClaims", c.Allow.VolumeClaims)
	}
	for i, secret := range pod.ImagePullSecrets {
		check(fmt.Sprintf("imagePullSecrets[%d]", i), secret.Name, "secrets", c.Allow.Secrets)
	}
	for i, v := range pod.Env {
		field := fmt.Sprintf("env[%d]", i)
		if slices.ContainsFunc(c.Worker.Env, func(own corev1.EnvVar) bool { return strings.EqualFold(own.Name, v.Name) }) {
			f.Add("spec.pod."+field, "%s is set by the chart, and cannot be changed", v.Name)
		} else {
			check(field, v.Name, "env", c.Allow.Env)
		}
		if v.ValueFrom != nil {
			check(field+".valueFrom", v.ValueFrom.SecretKeyRef.Name, "secrets", c.Allow.Secrets)
		}
	}
	checkKeys := func(field string, given, own map[string]string) {
		for _, key := range slices.Sorted(maps.Keys(given)) {
			if _, taken := own[key]; taken || listed(reservedKeys, key) {
				f.Add("spec.pod."+field, "%s is set by the chart or the operator, and cannot be changed", key)
			} else if strings.ContainsAny(key, "/.") { // some webhooks use a domain with no slash
				check(field, key, "metadata", c.Allow.Metadata)
			}
		}
	}
	checkKeys("labels", pod.Labels, c.Worker.Pod.Labels)
	checkKeys("annotations", pod.Annotations, c.Worker.Pod.Annotations)
	return f
}
