package charts

import (
	"maps"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
)

func TestHelmFindsNothingToLint(t *testing.T) {
	for _, values := range []string{"", everything, external} {
		_, err := helm(t, values, "lint", "--strict", "eventsmith")
		check(t, err)
	}
}

func TestWrongValuesAreRefusedByName(t *testing.T) {
	for values, want := range map[string]string{
		"minio: {enable: false}":                               "enable",
		"store: {location: /data}":                             "store/location",
		"worker: {scratchSize: 20GB}":                          "worker/scratchSize",
		"podSecurityContext: {runAsUser: 0}":                   "runAsUser",
		"nats: {enabled: false, url: 'nats://secret@host'}":    "nats/url",
		"nats: {enabled: false}":                               "set nats.url or nats.existingSecret",
		"nats: {url: 'nats://nats.example.com'}":               "set nats.enabled=false",
		"store: {endpoint: 'https://s3.example.com'}":          "set minio.enabled=false",
		"users: [{kind: Team, name: researchers}]":             "users/0/kind",
		"serve: {model: 'https://example.com/model.tar.gz/x'}": "serve/model",
	} {
		if _, err := helm(t, values, "template", "eventsmith"); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gave %v, want %q", values, err, want)
		}
	}
}

func TestPodsHaveAReadOnlyRootASizedScratchAndOnlyTheOperatorAToken(t *testing.T) {
	pods := render(t, everything).pods(t)
	if parts := slices.Sorted(maps.Keys(pods)); !slices.Equal(parts, []string{"minio", "nats", "operator", "serve", "worker"}) {
		t.Fatalf("the parts are %v", parts)
	}
	for part, pod := range pods {
		if !*pod.Spec.Containers[0].SecurityContext.ReadOnlyRootFilesystem {
			t.Errorf("%s can write to its root", part)
		}
		if token := *pod.Spec.AutomountServiceAccountToken; token != (part == "operator") {
			t.Errorf("%s has an API token: %v", part, token)
		}
		if user := pod.Spec.SecurityContext.RunAsUser; user != nil {
			t.Errorf("%s insists on the user %d", part, *user)
		}
		if !slices.ContainsFunc(pod.Spec.Volumes, func(v corev1.Volume) bool { return v.EmptyDir != nil && v.EmptyDir.SizeLimit.Sign() > 0 }) {
			t.Errorf("%s has no sized scratch volume", part)
		}
		if pod.Spec.ImagePullSecrets[0].Name != "registry" {
			t.Errorf("%s has the pull secrets %v", part, pod.Spec.ImagePullSecrets)
		}
	}
}

func TestOnlyTheOperatorAndTheServersKeepOffSpotNodes(t *testing.T) {
	for values, want := range map[string][]string{
		"serve: {model: demo}":  {"minio", "nats", "operator"},
		"avoidSpotNodes: false": nil,
		"nats: {affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: []}}}": {"minio", "operator"},
	} {
		var got []string
		for part, pod := range render(t, values).pods(t) {
			if strings.Contains(pod.Spec.Affinity.String(), "karpenter.sh/capacity-type") {
				got = append(got, part)
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("with %s they are %v", values, got)
		}
	}
}

func TestTheCAAndTheProxyReachEveryPodThatCallsOut(t *testing.T) {
	pods := render(t, everything).pods(t)
	for _, part := range []string{"operator", "worker", "serve"} {
		variables := env(pods[part])
		if variables["HTTPS_PROXY"] != "http://proxy.example.com:3128" || variables["AWS_ACCESS_KEY_ID"] != "s3/AWS_ACCESS_KEY_ID" {
			t.Errorf("%s has %v", part, variables)
		}
		if direct := strings.Split(variables["NO_PROXY"], ","); !slices.Contains(direct, ".svc") || !slices.Contains(direct, ".svc.cluster.local") || !slices.Contains(direct, ".example.com") {
			t.Errorf("%s goes directly to %v", part, direct)
		}
		trusted := strings.Split(variables["SSL_CERT_DIR"], ":")
		if !slices.ContainsFunc(pods[part].Spec.Containers[0].VolumeMounts, func(m corev1.VolumeMount) bool { return slices.Contains(trusted, m.MountPath) }) {
			t.Errorf("%s mounts nothing in %v", part, trusted)
		}
	}
}

func TestServeTakesTheCUDAImageOnlyWithAGPU(t *testing.T) {
	for values, want := range map[string][2]string{
		everything:                        {"registry.example.com/team/eventsmith-worker-cuda:7", "--model=experiment:demo/odee"},
		"serve: {model: 's3://models/a'}": {"localhost/eventsmith-worker:", "--model=s3://models/a"},
	} {
		serve := render(t, values).pods(t)["serve"].Spec.Containers[0]
		if !strings.HasPrefix(serve.Image, want[0]) || !slices.Contains(serve.Args, want[1]) {
			t.Errorf("got %s %v, want %v", serve.Image, serve.Args, want)
		}
	}
}

func TestExternalServersWithWorkloadIdentityNeedNoCredentialsOrVolumes(t *testing.T) {
	objects := render(t, external)
	for name := range objects {
		if strings.HasSuffix(name, "/minio") || strings.HasSuffix(name, "/nats") || name == "Secret/store" {
			t.Errorf("there is a %s", name)
		}
	}
	for part, pod := range objects.pods(t) {
		if variables := env(pod); variables["AWS_ACCESS_KEY_ID"] != "" || variables["EVENTSMITH_NATS_URL"] != "tls://nats.example.com:4222" {
			t.Errorf("%s has %v", part, variables)
		}
		account := objects["ServiceAccount/"+strings.TrimPrefix(pod.Spec.ServiceAccountName, "eventsmith-")]
		if account.GetAnnotations()["example.com/role"] == "" {
			t.Errorf("%s has no identity", part)
		}
	}
}

func TestNetworkPoliciesLetInOnlyThePartsThatNeedIt(t *testing.T) {
	objects := render(t, "serve: {model: demo}")
	pods := objects.pods(t)
	pods["stranger"] = corev1.PodTemplateSpec{}
	selected := func(selector *metav1.LabelSelector) (parts []string) {
		s, err := metav1.LabelSelectorAsSelector(selector)
		check(t, err)
		return slices.DeleteFunc(slices.Sorted(maps.Keys(pods)), func(part string) bool { return !s.Matches(labels.Set(pods[part].Labels)) })
	}
	anyone := slices.Sorted(maps.Keys(pods))
	for part, want := range map[string][]string{
		"minio": {"operator", "worker", "serve"}, "nats": {"operator", "worker"}, "worker": nil, "operator": anyone, "serve": anyone,
	} {
		policy := get[networkingv1.NetworkPolicy](t, objects, "NetworkPolicy/"+part).Spec
		var admitted []string
		for _, rule := range policy.Ingress {
			for _, peer := range rule.From {
				admitted = append(admitted, selected(peer.PodSelector)...)
			}
			for _, port := range rule.Ports {
				if !slices.ContainsFunc(pods[part].Spec.Containers[0].Ports, func(p corev1.ContainerPort) bool { return p.Name == port.Port.StrVal }) {
					t.Errorf("%s has no port %s", part, port.Port)
				}
			}
		}
		if guarded := selected(&policy.PodSelector); !slices.Equal(guarded, []string{part}) || !slices.Equal(admitted, want) {
			t.Errorf("the policy of %s guards %v and admits %v", part, guarded, admitted)
		}
	}
}

func TestOnlyTheCRDsAndTheirRolesLieOutsideTheNamespace(t *testing.T) {
	for values, want := range map[string]int{"": 4, "crds: {install: false}": 0} {
		outside := 0
		for name, object := range render(t, values) {
			if object.GetNamespace() == "team" {
				continue
			}
			if outside++; object.GetAnnotations()["helm.sh/resource-policy"] != "keep" {
				t.Errorf("uninstalling would remove %s", name)
			}
		}
		if outside != want {
			t.Errorf("with %q, %d objects lie outside", values, outside)
		}
	}
}
