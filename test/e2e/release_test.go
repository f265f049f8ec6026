//go:build e2e

package e2e

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	chart = "../../charts/eventsmith"
	// patience is for any one wait. Every test shares the node's cores with the others.
	patience = 20 * time.Minute
)

// A release is an installation of the chart, as one person sees it.
type release struct {
	namespace string
	values    []string
	// kubeconfig is that person's; empty means the cluster's administrator.
	kubeconfig string
}

// another makes a namespace for a release of the test's own, which is still to be installed.
func another(t *testing.T, suffix string, values ...string) *release {
	t.Helper()
	r := &release{namespace: first.namespace + "-" + suffix, values: append(values, "crds.install=false")}
	check(t, r.freshNamespace(t.Context()))
	t.Cleanup(func() { check(t, r.remove(context.Background())) })
	return r.usedBy(t)
}

// usedBy has the release described if the test fails.
func (r *release) usedBy(t *testing.T) *release {
	t.Cleanup(func() {
		if t.Failed() {
			t.Log(r.describe())
		}
	})
	return r
}

// freshNamespace drops what an earlier run has left, since its results would be reused.
func (r *release) freshNamespace(ctx context.Context) error {
	if _, err := output(ctx, "", "kubectl", "delete", "namespace", r.namespace, "--ignore-not-found"); err != nil {
		return err
	}
	return api.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{
		Name: r.namespace, Labels: map[string]string{"pod-security.kubernetes.io/enforce": "restricted"},
	}})
}

func (r *release) remove(ctx context.Context) error {
	if *keep {
		return nil
	}
	return api.Delete(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: r.namespace}})
}

// install installs or upgrades the chart, and waits until its pods are ready.
func (r *release) install(ctx context.Context, values ...string) error {
	args := []string{"upgrade", "--install", "eventsmith", chart, "--wait", "--timeout", patience.String(),
		"--values", "testdata/values.yaml", "--set-string", "image.tag=" + *tag}
	if *registry != "" {
		args = append(args, "--set", "image.registry="+*registry)
	}
	_, err := r.output(ctx, "", "helm", append(args, "--set", strings.Join(append(values, r.values...), ","))...)
	return err
}

// output runs helm, kubectl or eventsmith against the release.
func (r *release) output(ctx context.Context, input, program string, args ...string) (string, error) {
	return output(ctx, input, program, append(args, r.flags()...)...)
}

func (r *release) flags() []string {
	return []string{"--namespace=" + r.namespace, "--kubeconfig=" + r.kubeconfig}
}

func (r *release) run(t *testing.T, program string, args ...string) string {
	t.Helper()
	out, err := r.output(t.Context(), "", program, args...)
	check(t, err)
	return out
}

func (r *release) apply(t *testing.T, manifest string) {
	t.Helper()
	_, err := r.output(t.Context(), manifest, "kubectl", "apply", "--filename=-")
	check(t, err)
}

func (r *release) describe() string {
	var text strings.Builder
	for _, command := range []string{
		"get pods,jobs,experiments,extractions --output=wide",
		"get events --field-selector=type=Warning",
		"logs --selector=app.kubernetes.io/component=operator --tail=10",
	} {
		out, err := output(context.Background(), "", "kubectl", append(strings.Fields(command), "--namespace="+r.namespace)...)
		if err != nil {
			out = err.Error()
		}
		fmt.Fprintf(&text, "\n$ kubectl %s\n%s", command, out)
	}
	return text.String()
}

func output(ctx context.Context, input, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdin, cmd.Stderr = strings.NewReader(input), &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s %s: %w\n%s%s", program, strings.Join(args, " "), err, out, &stderr)
	}
	return string(out), nil
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func mustContain(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%s", part, text)
		}
	}
}

func needOwnNode(t *testing.T) {
	t.Helper()
	if !*ownNode {
		t.Skip("this changes the node, and so runs only on the tests' own")
	}
}
