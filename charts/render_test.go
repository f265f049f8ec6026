package charts

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/yaml"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
	"eventsmith.dev/eventsmith/internal/servertest"
	"eventsmith.dev/eventsmith/operator/config"
	"eventsmith.dev/eventsmith/operator/jobs"
)

// everything sets each value that has a branch of its own in the templates.
const everything = `
image: {registry: registry.example.com/team/, tag: "7", pullSecrets: [registry]}
store: {location: s3://corpora/prefix, existingSecret: s3}
privateCA: {configMap: corporate, key: roots.pem}
proxy: {https: "http://proxy.example.com:3128", noProxy: [.example.com]}
podSecurityContext: {runAsUser: null, runAsGroup: null, fsGroup: null}
operator: {replicas: 2, nodeSelector: {pool: steady}, podAnnotations: {team: nlp}}
minio: {volume: {existingClaim: old}, tolerations: [{operator: Exists}]}
nats: {existingSecret: bus, volume: {storageClass: fast}, priorityClassName: system-cluster-critical}
dashboard: {auth: false}
serve: {model: demo/odee, args: [--min-confidence=0.8], resources: {limits: {nvidia.com/gpu: 1}}}
worker:
  env: [{name: HF_ENDPOINT, value: "https://hub.example.com"}]
  pod: {labels: {team: nlp}, imagePullSecrets: [{name: more}]}
networkPolicy: {clients: [{namespaceSelector: {}}], storeClients: [{podSelector: {matchLabels: {app: backup}}}]}
users: [{kind: Group, name: researchers}]
`

const external = `
minio: {enabled: false}
nats: {enabled: false, url: "tls://nats.example.com:4222"}
operator: {serviceAccountAnnotations: {example.com/role: reader}}
worker: {serviceAccountAnnotations: {example.com/role: writer}}
`

func helm(t *testing.T, values string, args ...string) (string, error) {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(t.Context(), servertest.Program(t, "helm"), append(args, "--values=-")...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(values), &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("helm %s: %w\n%s%s", args[0], err, out, &stderr)
	}
	return string(out), nil
}

// rendered holds a release's objects by KIND/NAME, without the eventsmith- that starts each name.
type rendered map[string]*unstructured.Unstructured

func render(t *testing.T, values string) rendered {
	t.Helper()
	text, err := helm(t, values, "template", "test", "eventsmith", "--namespace=team")
	check(t, err)
	objects := rendered{}
	for documents := yaml.NewYAMLToJSONDecoder(strings.NewReader(text)); ; {
		var object unstructured.Unstructured
		if err := documents.Decode(&object.Object); errors.Is(err, io.EOF) {
			return objects
		} else if check(t, err); object.Object != nil {
			objects[object.GetKind()+"/"+strings.TrimPrefix(object.GetName(), "eventsmith-")] = &object
		}
	}
}

func get[T any](t *testing.T, objects rendered, name string) (object T) {
	t.Helper()
	if objects[name] == nil {
		t.Fatalf("there is no %s", name)
	}
	text, err := objects[name].MarshalJSON()
	check(t, err)
	check(t, json.Unmarshal(text, &object))
	return object
}

// pods gives the pod of each part, and as "worker" the one that the operator makes from the chart's configuration.
func (objects rendered) pods(t *testing.T) map[string]corev1.PodTemplateSpec {
	t.Helper()
	c, err := config.Parse("config.yaml", []byte(get[corev1.ConfigMap](t, objects, "ConfigMap/operator").Data["config.yaml"]))
	check(t, err)
	task := jobs.Task{Owner: jobs.Owner{Object: &v1alpha1.Experiment{}, Kind: v1alpha1.Kind}, Pod: &v1alpha1.Pod{}}
	pods := map[string]corev1.PodTemplateSpec{"worker": jobs.Build(c, task).Spec.Template}
	for name := range objects {
		if kind, part, _ := strings.Cut(name, "/"); kind == "Deployment" || kind == "StatefulSet" {
			pods[part] = get[appsv1.Deployment](t, objects, name).Spec.Template
		}
	}
	return pods
}

// env gives a pod's variables, with those from a Secret as SECRET/KEY.
func env(pod corev1.PodTemplateSpec) map[string]string {
	values := map[string]string{}
	for _, v := range pod.Spec.Containers[0].Env {
		if values[v.Name] = v.Value; v.ValueFrom != nil && v.ValueFrom.SecretKeyRef != nil {
			values[v.Name] = v.ValueFrom.SecretKeyRef.Name + "/" + v.ValueFrom.SecretKeyRef.Key
		}
	}
	return values
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
