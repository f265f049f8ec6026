package config

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"eventsmith.dev/eventsmith/experiment/api/v1alpha1"
)

const chart = `
store: s3://bucket
worker:
  image: worker
  env: [{name: AWS_ENDPOINT_URL, value: "http://minio"}, {name: HTTPS_PROXY, value: "http://proxy"}]
  pod: {labels: {egress: store}}
allow:
  secrets: [hub, team-*]
  serviceAccounts: [trainer]
  volumeClaims: [corpora]
  env: [HF_TOKEN, AWS_*, https_proxy]
  metadata: [example.com/*, app.kubernetes.io/*]
`

func TestASpecReachesOnlyWhatTheChartAllows(t *testing.T) {
	c, err := Parse("config.yaml", []byte(chart))
	if err != nil {
		t.Fatal(err)
	}
	const (
		remote  = "data: {train: 's3://b/t'}, encoder: owner/bert, "
		mounted = "pod: {volume: {claimName: corpora}}, "
	)
	secret := func(name string) string {
		return remote + "pod: {env: [{name: HF_TOKEN, valueFrom: {secretKeyRef: {name: " + name + ", key: k}}}]}"
	}
	for spec, want := range map[string]string{
		secret("hub"):              "",
		secret("team-a"):           "",
		secret("hub2"):             "spec.pod.env[0].valueFrom: hub2 is not allowed; ask for it to be added to the chart's value allow.secrets",
		secret("eventsmith-store"): "allow.secrets",

		remote + "pod: {serviceAccountName: trainer, imagePullSecrets: [{name: hub}]}":   "",
		remote + "pod: {labels: {team: nlp}, annotations: {example.com/cost: research}}": "",
		remote + "pod: {imagePullSecrets: [{name: registry}]}":                           "allow.secrets",
		remote + "pod: {serviceAccountName: eventsmith-operator}":                        "allow.serviceAccounts",
		remote + "pod: {volume: {claimName: data-eventsmith-minio-0}}":                   "allow.volumeClaims",
		remote + "pod: {env: [{name: LD_PRELOAD, value: /data/x.so}]}":                   "allow.env",
		remote + "pod: {env: [{name: HF_ENDPOINT, value: elsewhere}]}":                   "allow.env",
		remote + "pod: {env: [{name: AWS_ENDPOINT_URL, value: elsewhere}]}":              "is set by the chart",
		remote + "pod: {env: [{name: https_proxy, value: elsewhere}]}":                   "is set by the chart",
		remote + "pod: {labels: {app.kubernetes.io/component: minio}}":                   "cannot be changed",
		remote + "pod: {labels: {eventsmith.dev/owner: other}}":                          "cannot be changed",
		remote + "pod: {labels: {job-name: other}}":                                      "cannot be changed",
		remote + "pod: {labels: {egress: all}}":                                          "cannot be changed",
		remote + "pod: {labels: {azure.workload.identity/use: 'true'}}":                  "allow.metadata",
		remote + "pod: {annotations: {vault.hashicorp.com/agent-inject: 'true'}}":        "allow.metadata",

		"encoder: scratch, data: {train: 'synthetic://train', dev: 'https://host/dev?sig=1'}": "",
		mounted + "encoder: /data/bert, data: {train: 'a/*.json', dev: /data/dev}":            "",
		"encoder: scratch, data: {train: train.json}":                                         "upload them with `eventsmith submit FILE`",
		"encoder: scratch, data: {train: /data/train.json}":                                   "is a path",
		"encoder: /etc, data: {train: 's3://b/t'}":                                            "spec.encoder: is a path",
		mounted + "encoder: scratch, data: {train: a, test: /proc/self/environ}":              "spec.data.test: lies outside /data",
		mounted + "encoder: scratch, data: {train: /database}":                                "lies outside /data",
		mounted + "encoder: scratch, data: {train: /data/../var/run/secrets}":                 "may not hold ..",
		mounted + "encoder: scratch, data: {train: '..#sha256=0'}":                            "may not hold ..",
		remote + "models: [{kind: odee, grid: {encoder: [a/b, /etc]}}]":                       "spec.models[0].grid.encoder[1]: is a path",
		remote + "external: [{name: a, dev: 's3://b/d', test: t.jsonl}]":                      "spec.external[0].test: is a path",
		remote + "models: [{kind: odee, encoder: ../etc}]":                                    "spec.models[0].encoder: may not hold ..",
	} {
		e, err := v1alpha1.Parse("spec", []byte("{apiVersion: eventsmith.dev/v1alpha1, kind: Experiment, metadata: {name: x}, spec: {"+spec+"}}"))
		if err != nil {
			t.Fatal(err)
		}
		got := ""
		for _, fault := range c.CheckExperiment(&e.Spec) {
			got += fault.Path + ": " + fault.Message + "\n"
		}
		if !strings.Contains(got, want) || want == "" && got != "" {
			t.Errorf("%s\ngot  %s\nwant %s", spec, got, want)
		}
	}
}

func TestEveryPodSettingIsCheckedOrOnlyPlacesThePod(t *testing.T) {
	const considered = "NodeSelector Tolerations Affinity PriorityClassName RuntimeClassName QueueName " + // placement
		"ServiceAccountName Env Labels Annotations ImagePullSecrets Volume " // CheckPod
	for field := range reflect.TypeFor[v1alpha1.Pod]().Fields() {
		if !slices.Contains(strings.Fields(considered), field.Name) {
			t.Errorf("decide whether CheckPod must look at %s", field.Name)
		}
	}
}
