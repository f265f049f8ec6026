// Package cluster reaches a release of the chart with nothing but a kubeconfig.
//
// It uses the dynamic client alone. The typed ones register every API group when the program starts,
// which each command and each step would pay for.
package cluster

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/pflag"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// ConfigMap is the name under which the chart describes the release that serves a namespace.
const ConfigMap = "eventsmith-release"

// Options choose a cluster and a namespace, as kubectl's flags do.
type Options struct{ Kubeconfig, Context, Namespace string }

// AddFlags adds --kubeconfig, --context and --namespace.
func (o *Options) AddFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.Kubeconfig, "kubeconfig", "", "the kubeconfig file (default $KUBECONFIG, or ~/.kube/config)")
	flags.StringVar(&o.Context, "context", "", "the kubeconfig's context (default its current one)")
	flags.StringVarP(&o.Namespace, "namespace", "n", "", "the release's namespace (default the context's)")
}

func (o Options) load() clientcmd.ClientConfig {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = o.Kubeconfig
	overrides := &clientcmd.ConfigOverrides{CurrentContext: o.Context}
	overrides.Context.Namespace = o.Namespace
	return clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, overrides)
}

// Contexts names those of the kubeconfig, and none if that cannot be read.
func (o Options) Contexts() []string {
	config, _ := o.load().RawConfig()
	return slices.Sorted(maps.Keys(config.Contexts))
}

// Release is the installation that serves one namespace.
type Release struct {
	Namespace string
	// Config is the data of the release's ConfigMap.
	Config map[string]string

	rest   *rest.Config
	client dynamic.Interface
	// open ends at Close, and all tunnels with it.
	open  context.Context
	close context.CancelFunc
}

// Open finds the release.
func Open(ctx context.Context, o Options) (*Release, error) {
	loaded := o.load()
	config, err := loaded.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("no cluster is configured; set KUBECONFIG, or name a file with --kubeconfig")
	}
	if err != nil {
		return nil, fmt.Errorf("kubeconfig: %w", err)
	}
	// Each connection to a Service asks for its pods, and the default of 5 requests a second would stall that.
	config.QPS, config.Burst = 50, 100
	r := &Release{rest: config}
	if r.Namespace, _, err = loaded.Namespace(); err != nil {
		return nil, fmt.Errorf("kubeconfig: %w", err)
	}
	if r.client, err = dynamic.NewForConfig(config); err != nil {
		return nil, fmt.Errorf("kubeconfig: %w", err)
	}
	described, err := get[corev1.ConfigMap](ctx, r.core("configmaps", r.Namespace), ConfigMap)
	if apierrors.IsNotFound(err) {
		return nil, fmt.Errorf("no release of Eventsmith serves the namespace %s; name another with --namespace, or install the chart there", r.Namespace)
	}
	if err != nil {
		return nil, fmt.Errorf("find the release in the namespace %s: %w", r.Namespace, err)
	}
	r.Config = described.Data
	r.open, r.close = context.WithCancel(context.Background())
	return r, nil
}

// Close ends the connections that the release's dialers have made.
func (r *Release) Close() { r.close() }

// Secret gives the data of a Secret in the release's namespace.
func (r *Release) Secret(ctx context.Context, name string) (map[string][]byte, error) {
	secret, err := get[corev1.Secret](ctx, r.core("secrets", r.Namespace), name)
	return secret.Data, err
}

func (r *Release) core(resource, namespace string) dynamic.ResourceInterface {
	return r.client.Resource(corev1.SchemeGroupVersion.WithResource(resource)).Namespace(namespace)
}

func get[T any](ctx context.Context, from dynamic.ResourceInterface, name string) (T, error) {
	object, err := from.Get(ctx, name, metav1.GetOptions{})
	return typed[T](object, err)
}

// typed converts what the dynamic client has answered.
func typed[T any](object runtime.Unstructured, err error) (value T, _ error) {
	if err != nil {
		return value, advise(err)
	}
	err = runtime.DefaultUnstructuredConverter.FromUnstructured(object.UnstructuredContent(), &value)
	return value, err
}

func advise(err error) error {
	if apierrors.IsForbidden(err) {
		return fmt.Errorf("%w; check --namespace, or ask to be bound to the release's Role for users", err)
	}
	return err
}
