package charts

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apiextensionsv1 "k8s.io/apiextensions-api/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"eventsmith.dev/eventsmith/internal/servertest"
	"eventsmith.dev/eventsmith/internal/servertest/kubetest"
)

func TestOnARealAPIServer(t *testing.T) {
	server := kubetest.Start(t)
	api, err := client.New(server.Config, client.Options{FieldValidation: metav1.FieldValidationStrict})
	check(t, err)
	api = client.NewNamespacedClient(api, "team")
	restricted := map[string]string{"pod-security.kubernetes.io/enforce": "restricted"}
	check(t, api.Create(t.Context(), &corev1.Namespace{Name: "team", Labels: restricted}))
	install := func(t *testing.T, chart, values string) {
		t.Helper()
		_, err := helm(t, values, "upgrade", "--install", "test", chart, "--namespace=team", "--kubeconfig="+server.Kubeconfig)
		check(t, err)
	}
	install(t, "eventsmith", "")

	t.Run("an upgrade keeps the credentials and changes the CRDs", func(t *testing.T) {
		before := credentials(t, api)
		install(t, withShortName(t, "newer"), "")
		if after := credentials(t, api); len(before) != 4 || !maps.Equal(before, after) {
			t.Errorf("the credentials were %v and are %v", before, after)
		}
		crd := unstructured.Unstructured{}
		crd.SetGroupVersionKind(apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition"))
		check(t, api.Get(t.Context(), client.ObjectKey{Name: "experiments.eventsmith.dev"}, &crd))
		if names, _, _ := unstructured.NestedStringSlice(crd.Object, "spec", "names", "shortNames"); len(names) != 1 || names[0] != "newer" {
			t.Errorf("the short names are %v", names)
		}
	})

	t.Run("a release that is installed again lets in the workers of the last", func(t *testing.T) {
		const key = "eventsmith-store/AWS_SECRET_ACCESS_KEY"
		before := credentials(t, api)[key]
		uninstall := exec.CommandContext(t.Context(), servertest.Program(t, "helm"), "uninstall", "test", "--namespace=team", "--kubeconfig="+server.Kubeconfig)
		if out, err := uninstall.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, out)
		}
		// No controller runs here to let the claim of NATS go.
		claim := &corev1.PersistentVolumeClaim{Name: "eventsmith-nats"}
		check(t, client.IgnoreNotFound(api.Patch(t.Context(), claim, client.RawPatch(types.MergePatchType, []byte(`{"metadata": {"finalizers": null}}`)))))
		if install(t, "eventsmith", ""); credentials(t, api)[key] != before {
			t.Error("the store has new credentials")
		}
	})

	t.Run("every pod passes the restricted level", func(t *testing.T) {
		for _, values := range []string{"serve: {model: demo}", everything} {
			install(t, "eventsmith", values)
			for part, template := range render(t, values).pods(t) {
				pod := corev1.Pod{Name: part, Spec: template.Spec}
				if err := api.Create(t.Context(), pod.DeepCopy(), client.DryRunAll); err != nil {
					t.Errorf("%s: %v", part, err)
				}
				pod.Spec.HostNetwork = true
				if err := api.Create(t.Context(), &pod, client.DryRunAll); !apierrors.IsForbidden(err) {
					t.Errorf("the level is not enforced: %v", err)
				}
			}
		}
	})

	t.Run("every manifest is accepted", func(t *testing.T) {
		files, err := filepath.Glob("../manifests/*.yaml")
		if len(files) == 0 {
			t.Fatal("no manifests", err)
		}
		for _, file := range files {
			if err := api.Create(t.Context(), load[unstructured.Unstructured](t, file), client.DryRunAll); err != nil {
				t.Errorf("%s: %v", file, err)
			}
		}
	})
}

// credentials gives the generated values, by SECRET/KEY.
func credentials(t *testing.T, api client.Client) map[string]string {
	var secrets corev1.SecretList
	check(t, api.List(t.Context(), &secrets, client.MatchingLabels{"app.kubernetes.io/name": "eventsmith"}))
	values := map[string]string{}
	for _, secret := range secrets.Items {
		for key, value := range secret.Data {
			values[secret.Name+"/"+key] = string(value)
		}
	}
	return values
}

// withShortName gives a copy of the chart whose Experiment CRD differs.
func withShortName(t *testing.T, name string) string {
	chart := t.TempDir()
	check(t, os.CopyFS(chart, os.DirFS("eventsmith")))
	file := filepath.Join(chart, "definitions", "eventsmith.dev_experiments.yaml")
	crd := load[apiextensionsv1.CustomResourceDefinition](t, file)
	crd.Spec.Names.ShortNames = []string{name}
	text, err := yaml.Marshal(crd)
	check(t, err)
	check(t, os.WriteFile(file, text, 0o666))
	return chart
}

func load[T any](t *testing.T, file string) *T {
	text, err := os.ReadFile(file)
	check(t, err)
	object := new(T)
	check(t, yaml.Unmarshal(text, object))
	return object
}
